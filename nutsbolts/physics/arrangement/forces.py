"""The things that can move, and every force on them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from nutsbolts.physics.arrangement.bodies import joined, lever_axis, seat_heading
from nutsbolts.physics.arrangement.drawing import DOWN, PARALLEL, UP, Drawing, cos, slanted
from nutsbolts.physics.arrangement.labels import role
from nutsbolts.physics.arrangement.rigging import End, rope_ends, ropes
from nutsbolts.physics.arrangement.ruler import Ruler, under
from nutsbolts.physics.contact import distance, nearest_on_outline
from nutsbolts.physics.geometry import Point, heading, project, turn
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.scene import BODIES, Element

_FIXED = "ground", "wedge"
_LETTERS = {"tension": "T", "normal": "N", "friction": "f", "weight": "w", "pivot": "R"}
_CENTRES = "CG", "CM", "COM", "G"
_ALIAS = 25
"""An arrow within these degrees of a force of its own kind is a picture of that force."""


@dataclass(frozen=True)
class Push:
    """A unit force on a body. `rim` is the sense in which it turns a pulley."""

    body: Element
    heading: float
    point: Point
    rim: int = 0


@dataclass(eq=False)
class Force:
    """One magnitude, and everywhere that it acts.

    A `binding` force keeps a length or a contact, and so allows no motion along its pushes. `source` is its
    rope, spring, arrow or support, `symbols` are its labels, and `normal` is what presses a friction's faces.
    """

    name: str
    role: str
    pushes: list[Push]
    source: Element
    binding: bool = False
    size: float | None = None
    symbols: list[str] = field(default_factory=list)
    normal: "Force | None" = None

    def on(self, body: Element | None) -> bool:
        return any(push.body == body for push in self.pushes)


def inertia(drawing: Drawing, pulley: Element) -> float | None:
    return drawing.amount(pulley, "kg*m^2") or drawing.stated("moment_of_inertia")


class Arrangement:
    """The bodies that are joined to one of `seeds`, and the forces on them. Raises Unsolved.

    `names` has the text's name for each element that depicts a body. `heavy` pulleys resist turning.
    """

    def __init__(self, drawing: Drawing, names: dict[Element, str], seeds: list[Element]) -> None:
        self.drawing, self.names, self._ends = drawing, names, rope_ends(drawing)
        self.bodies = joined(drawing, self._ends, names, seeds)
        tied = [
            end for rope in ropes(self._ends) if any(e.holder in self.bodies for e in rope) for end in rope
        ]
        self.pulleys = list(dict.fromkeys(end.holder for end in tied if end.rim and end.holder))
        self.heavy = [
            pulley for pulley in self.pulleys if inertia(drawing, pulley) or drawing.amount(pulley, "kg")
        ]
        self.levers = {body: axis for body in self.bodies if (axis := lever_axis(drawing, body))}
        self.seats = {body: seat_heading(drawing, body) for body in self.bodies}
        self.forces: list[Force] = []
        self._pictured: set[Element] = set()
        for rope in ropes(self._ends, self.heavy):
            if rope[0] in tied:
                self._add_rope(rope)
        for body in self.bodies:
            self._add_contacts(body)
        for body in self.bodies:
            self._add_drawn(body)
        self.rulers = {lever: self._ruler(lever) for lever in self.levers}

    def name(self, body: Element) -> str:
        return self.names.get(body) or self.drawing.ids.get(body) or f"knot{self.bodies.index(body) + 1}"

    def depicting(self, name: str) -> Element | None:
        return next((body for body in self.bodies if self.names.get(body) == name), None)

    def with_role(self, *roles: str) -> list[Force]:
        return [force for force in self.forces if force.role in roles]

    def supports(self, lever: Element) -> list[tuple[Force, Push]]:
        """What holds a lever up, from left to right."""
        forces = [f for f in self.forces if f.size is None and f.role not in ("weight", "friction")]
        found = [(f, p) for f in forces for p in f.pushes if p.body == lever and cos(p.heading - UP) > 0]
        return sorted(found, key=lambda each: each[1].point)

    def pivot(self, lever: Element) -> Point:
        """The hinge or first support, about which torques are taken."""
        supports = sorted(self.supports(lever), key=lambda each: each[0].role not in ("pivot", "normal"))
        return supports[0][1].point if supports else self.levers[lever].points[0]

    def arm(self, push: Push, length: float | None = None) -> float:
        """The anticlockwise torque of a push on a lever. A `length` stands in for its distance out."""
        lever, across = push.body, cos(push.heading - self.drawing.heading(self.levers[push.body]) - UP)
        if length is not None:
            origin, here = (
                project(p, *self.levers[lever].points)[0] for p in (self.pivot(lever), push.point)
            )
            return math.copysign(length, here - origin) * across
        run = across and self.rulers[lever].measure(self.pivot(lever), push.point)
        if run is None:
            raise Unsolved(f"it is not given how far along {self.name(lever)} each force acts")
        return run * across

    def _add(self, role: str, source: Element, pushes: list[Push], binding: bool = False) -> Force:
        letter = _LETTERS.get(role, "F")
        name = f"{letter}{chr(ord('₁') + sum(force.name[0] == letter for force in self.forces))}"
        self.forces.append(Force(name, role, pushes, source, binding))
        return self.forces[-1]

    def _label(self, force: Force, element: Element) -> None:
        symbol = self.drawing.symbol(element)
        force.symbols += self.drawing.words("symbol", element)
        force.size = self.drawing.amount(element, "N") or force.size
        if symbol[:1] == force.name[0] and all(symbol != other.name for other in self.forces):
            force.name = symbol
        self._pictured.add(element)

    def _add_rope(self, rope: list[End]) -> None:
        drawing, run = self.drawing, rope[0].run
        for pulley in {end.holder for end in rope if end.rim and end.holder}:
            far = [end.run.points[1 - end.index] for end in self._ends if end.holder == pulley and end.rim]
            slung = pulley not in self.bodies and all(y < pulley.box[1] for _, y in far)
            if slung or len(far) > 2 or (len(far) == 1 and not self.heavy):
                raise Unsolved(f"it is not clear how {drawing.ids[pulley]} is rigged")
        pushes = [
            Push(end.holder, drawing.heading(end.run) + 180 * end.index, end.point, end.rim)
            for end in rope
            if end.holder and end.holder in self.bodies
        ]
        pushes += [Push(e.holder, 0, e.point, e.rim) for e in rope if e.holder in self.heavy and e.holder]
        loose = [
            e for e in rope if e.holder not in self.bodies and (e.holder or run).kind in (*BODIES, run.kind)
        ]
        force = self._add("spring" if run.kind == "spring" else "tension", run, pushes)
        force.binding = run.kind == "rope" and not loose
        for end in rope:
            self._label(force, end.run)
        for end in loose:
            for arrow in drawing.all("arrow"):
                near = distance(arrow, end.point) < 2 * drawing.reach and drawing.holds("force", arrow)
                if near and turn(arrow.heading, end.run.heading + 180 * (1 - end.index)) < _ALIAS:
                    self._label(force, arrow)

    def _add_contacts(self, body: Element) -> None:
        drawing = self.drawing
        if body in self.levers and body.kind != "rod":
            return
        pins = drawing.related("attached", body)
        pins = [e for e in pins if e.kind in BODIES | {"point"}] + [e for e in pins if e.kind in _FIXED]
        hinges = [pin for pin in pins if pin not in self.bodies][:1]
        for pin in hinges + [pin for pin in pins if pin in self.bodies]:
            for way in (0, UP):
                self._add("pivot", pin, self._pair(body, pin, way, self._meeting(body, pin)), True)
        below = drawing.related("rests_on", body)
        if body.kind != "rod":
            below = sorted(below, key=lambda e: (e not in self.bodies, e.kind != "wedge"))[:1]
        beside = [e for e in drawing.related("touches", body) if e.kind in _FIXED or e in self._after(body)]
        for other in (each for each in below + beside if each not in pins):
            point = self._meeting(body, other)
            if other.kind == "rod":
                way, point = UP, under(other, body.center)
            elif body.kind == "rod" and other.kind != "ground":
                way = UP if other in below else self._away(0, other.center, body.center)
            elif other.kind in _FIXED:
                face = drawing.face(other, body)
                way = self._away(
                    drawing.heading(face) + UP, nearest_on_outline(face, body.center), body.center
                )
            else:
                way = self._away((self.seats[body] or 0) + UP * (other in below), other.center, body.center)
            normal = self._add("normal", other, self._pair(body, other, way, point), True)
            flat = other.kind == "rod" or (body.kind == "rod" and not slanted(body))
            if not flat and (other in below or (not below and other.kind in _FIXED)):
                self._add("friction", other, self._pair(body, other, way - UP, point)).normal = normal

    def _after(self, body: Element) -> list[Element]:
        return self.bodies[self.bodies.index(body) + 1 :]

    def _away(self, way: float, start: Point, end: Point) -> float:
        return way if cos(way - heading(start, end)) > 0 else way + 180

    def _pair(self, body: Element, other: Element, way: float, point: Point) -> list[Push]:
        return [Push(body, way, point), *[Push(other, way + 180, point)] * (other in self.bodies)]

    def _meeting(self, body: Element, other: Element) -> Point:
        """Where along a rod something else bears on it. A plank on a surface tips about its edge."""
        if body.kind != "rod" or other.kind != "ground":
            return other.center
        if turn(body.heading, other.heading, 180) <= PARALLEL:
            return min(other.points, key=lambda end: math.dist(end, body.center))
        return min(body.points, key=lambda end: distance(other, end))

    def _add_drawn(self, body: Element) -> None:
        drawing = self.drawing
        arrows = [arrow for arrow in drawing.forces(body) if arrow not in self._pictured]
        held = any(force.on(body) for force in self.forces) or drawing.facts & {"lifted", "lowered"}
        weights = [
            a for a in arrows if role(drawing.symbol(a)) == "weight" and turn(a.heading, DOWN) < _ALIAS
        ]
        marked = [p for p in drawing.all("point") if drawing.symbol(p).upper() in _CENTRES]
        centre = next((p.center for p in marked if distance(body, p.center) < drawing.reach), body.center)
        weights = sorted(weights, key=lambda arrow: abs(arrow.center[0] - centre[0]))[:1]
        if body.kind == "rod":
            weights = [arrow for arrow in weights if abs(arrow.center[0] - centre[0]) < drawing.reach]
        elif weights:
            centre = weights[0].center
        if weights or (held and (body.kind in BODIES or drawing.quantity(body, "kg", "N"))):
            weight = self._add("weight", body, [Push(body, DOWN, centre)])
            weight.size = drawing.amount(body, "N")
            for arrow in weights:
                self._label(weight, arrow)
        for arrow in (arrow for arrow in arrows if arrow not in weights):
            point = min(arrow.points, key=lambda end: distance(body, end))
            force = next(self._shown(arrow, body, point), None)
            self._label(
                force or self._add("applied", arrow, [Push(body, drawing.heading(arrow), point)]), arrow
            )

    def _shown(self, arrow: Element, body: Element, point: Point) -> Iterator[Force]:
        """The forces of ropes and supports that an arrow is a picture of."""
        meant = role(self.drawing.symbol(arrow))
        for force in self.with_role("tension", "spring", "normal", "friction", "pivot"):
            for push in (push for push in force.pushes if push.body == body):
                here = math.dist(push.point, point) < 2 * self.drawing.reach
                period = 180 if force.role in ("friction", "pivot") else 360
                same = here if body in self.levers else meant == force.role
                if same and turn(arrow.heading, push.heading, period) < _ALIAS:
                    yield force

    def _ruler(self, lever: Element) -> Ruler:
        """The figure's lengths along a lever, and the text's."""
        drawing, axis = self.drawing, self.levers[lever]
        ruler, supports = Ruler(drawing, axis), [push.point for _, push in self.supports(lever)]
        if lever.kind == "rod" and not drawing.amount(lever, "m") and (length := drawing.stated("length")):
            ruler.mark(axis.points[0], axis.points[1], length)
        if len(supports) == 2 and (span := drawing.stated("span")):
            ruler.mark(supports[0], supports[1], span)
        for body, name in self.names.items():
            arm = drawing.stated("lever_arm", name)
            if arm and body != lever and ruler.measure(self.pivot(lever), under(axis, body.center)) is None:
                ruler.mark(self.pivot(lever), under(axis, body.center), arm)
        if ruler.blank and not drawing.facts & {"lever_arm", "torque"}:
            for line, share in (drawing.shares(axis.heading) or {axis: 1.0}).items():
                ruler.mark(line.points[0], line.points[1], share)  # Torques balance at any scale.
        return ruler
