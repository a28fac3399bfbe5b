"""A scene as a physicist reads it: drawn angles and lengths count only where they are plain or labelled."""

import math
from collections.abc import Sequence
from functools import cached_property

from nutsbolts.physics.arrangement.labels import is_in, is_mass, read_quantity, read_symbol, role
from nutsbolts.physics.contact import distance, edges
from nutsbolts.physics.geometry import heading, project, turn
from nutsbolts.physics.language.statements import Quantity, Statement
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.scene import BODIES, MOTIONS, SEGMENTS, Element, Scene
from nutsbolts.physics.scene_file import element_ids

UP, DOWN = 90.0, 270.0
PARALLEL = 7
"""Degrees within which two lines are drawn parallel."""
_ALONG_RAY = 20
_REACH = 0.035
"""The share of the figure's diagonal within which two places are one."""
_TILTS = {"ground": "slope", "rope": "rope_angle", "arrow": "force_angle"}


def cos(degrees: float) -> float:
    """Exactly 0 at a right angle."""
    return round(math.cos(math.radians(degrees)), 14)


def slanted(line: Element) -> bool:
    return turn(line.heading, 0, 90) > PARALLEL / 2


class Drawing:
    """A scene, with the statements of its text. Headings are degrees anticlockwise from right."""

    def __init__(self, scene: Scene, text: Sequence[Statement] = ()) -> None:
        self.scene, self.text, self.ids = scene, text, element_ids(scene)
        self.reach = _REACH * math.hypot(*scene.size)
        self.facts = {statement.predicate for statement in text}
        self._said: dict[tuple[str, Element | str], list[Element | str]] = {}
        for literal in scene.literals:
            first, *rest = literal.arguments
            self._said.setdefault((literal.predicate, first), []).extend(rest)
            if literal.predicate == "touches":
                self._said.setdefault(("touches", rest[0]), []).append(first)

    def says(self, predicate: str, body: str) -> bool:
        return any(said.predicate == predicate and said.body == body for said in self.text)

    def all(self, *kinds: str) -> list[Element]:
        return [element for element in self.scene.elements if element.kind in kinds]

    def holds(self, predicate: str, element: Element) -> bool:
        return (predicate, element) in self._said

    def related(self, predicate: str, element: Element) -> list[Element]:
        others = self._said.get((predicate, element), ())
        return list(dict.fromkeys(other for other in others if isinstance(other, Element)))

    def words(self, predicate: str, element: Element) -> list[str]:
        return [word for word in self._said.get((predicate, element), ()) if isinstance(word, str)]

    def symbol(self, element: Element) -> str:
        return min(self.words("symbol", element), key=len, default="")

    def quantity(self, element: Element, *units: str) -> Quantity | None:
        """The one value of this dimension that the element is labelled with."""
        found = {q for q in map(read_quantity, self.words("value", element)) if q and is_in(q, *units)}
        return found.pop() if len(found) == 1 else None

    def amount(self, element: Element, unit: str) -> float | None:
        quantity = self.quantity(element, unit)
        return quantity.si if quantity else None

    def stated(self, predicate: str, body: str = "") -> float | None:
        """The one amount that the text gives for this body, or else for any, in SI units."""
        said = [s for s in self.text if s.predicate == predicate and body in ("", s.body)]
        found = {s.amount.si for s in said if isinstance(s.amount, Quantity)}
        return found.pop() if len(found) == 1 else None

    def owner(self, arrow: Element) -> Element | None:
        """What an arrow acts on, or shows the motion of: the nearest thing, if no literal says."""
        said = self.related("acts_on", arrow) + self.related("motion_of", arrow)
        things = said or self.all(*BODIES, "point")
        return min(things, key=lambda thing: min(distance(thing, end) for end in arrow.points), default=None)

    def forces(self, body: Element | None = None) -> list[Element]:
        """The force arrows on a body, or on any, less sums, parts and repeats of others."""
        found: list[Element] = []
        for arrow in self.all("arrow"):
            symbol = self.symbol(arrow)
            if self.holds("force", arrow) and role(symbol) != "derived" and body in (None, self.owner(arrow)):
                twins = [a for a in found if symbol and self.symbol(a) == symbol]
                on_rod = body is not None and body.kind == "rod"
                if on_rod or all(turn(twin.heading, arrow.heading) > PARALLEL for twin in twins):
                    found.append(arrow)
        return found

    def motions(self, body: Element, kinds: Sequence[str] = MOTIONS) -> list[Element]:
        return [
            a for kind in kinds for a in self.all("arrow") if self.holds(kind, a) and self.owner(a) == body
        ]

    def face(self, support: Element, body: Element) -> Element:
        """The surface of a ground, wedge or rod that a body is on."""
        faces = self._slopes(support) if support.kind == "wedge" else []
        return min(faces, key=lambda face: distance(face, body.center), default=support)

    def seat(self, body: Element) -> Element | None:
        """The fixed surface under a body, or under the pile that it is in."""
        pile = [body]
        for each in pile:
            pile += [below for below in self.related("rests_on", each) if below not in pile]
        fixed = [each for each in pile if each.kind in ("wedge", "ground")]
        return self.face(max(fixed, key=lambda each: each.kind == "wedge"), body) if fixed else None

    @cached_property
    def slopes(self) -> list[Element]:
        """Every slanted surface."""
        return [face for each in self.all("wedge", "ground") for face in self._slopes(each)]

    def known_heading(self, line: Element) -> float | None:
        """Where a line truly points, from its first point to its last."""
        if line in self._labelled:
            return self._labelled[line]
        for other, true in self._labelled.items():
            beside = min(distance(other, line.center), distance(line, other.center)) < self.reach
            if beside and turn(line.heading, other.heading, 180) <= PARALLEL:
                return _nearest(true, line.heading, 180)
        error, plain = self._plain(line.heading, self._labelled)
        return plain if error <= (PARALLEL / 2 if line in self.slopes else PARALLEL) else self._told(line)

    def heading(self, line: Element) -> float:
        """Raises Unsolved where `known_heading` is None."""
        if (found := self.known_heading(line)) is None:
            raise Unsolved(f"the angle of {self.ids.get(line, 'the slope')} is not given")
        return found

    def _slopes(self, support: Element) -> list[Element]:
        return [face for edge in edges(support) if slanted(face := Element("ground", edge))]

    @cached_property
    def _labelled(self) -> dict[Element, float]:
        """Headings that follow from labelled angles, each measured from a side that is already known."""
        known = {face: told for face in self.slopes if (told := self._told(face)) is not None}
        marks = {mark: size for mark in self.all("angle") if (size := self.amount(mark, "rad"))}
        for mark in [*marks] * len(marks):
            rays = [heading(mark.points[1], end) for end in mark.points[::2]]
            sides = [self._sides(mark, ray, other) for ray, other in (rays, rays[::-1])]
            bases = [
                min(
                    [
                        self._plain(ray, known),
                        *((0, _nearest(known[s], ray, 180)) for s in lines if s in known),
                    ]
                )
                for ray, lines in zip(rays, sides, strict=True)
            ]
            first = bases.index(min(bases))
            if bases[first][0] <= (_ALONG_RAY if self.words("between", mark) else PARALLEL):
                size = math.copysign(math.degrees(marks[mark]), cos(rays[1 - first] - rays[first] - 90))
                known = {
                    s: _nearest(bases[first][1] + size, s.heading, 180) for s in sides[1 - first]
                } | known
        return known

    def _sides(self, mark: Element, ray: float, other: float) -> list[Element]:
        """The lines that lie along one ray of an angle."""
        vertex, named = mark.points[1], self.related("between", mark)
        near = [
            line
            for line in (*self.all(*SEGMENTS), *self.slopes)
            if distance(line, vertex) < self.reach and cos(heading(vertex, line.center) - ray) > 0
        ]
        lines = [e for each in named for e in (self._slopes(each) if each.kind == "wedge" else [each])]
        lines = [line for line in lines if line.kind in SEGMENTS] or near
        return [e for e in lines if turn(e.heading, ray, 180) < min(_ALONG_RAY, turn(e.heading, other, 180))]

    def _plain(self, drawn: float, known: dict[Element, float]) -> tuple[float, float]:
        """The nearest heading that is level, upright, or along or across a known slope, after its error."""
        frames = [(0.0, 0.0), *((face.heading, known[face]) for face in self.slopes if face in known)]
        return min((turn(drawn, seen, 90), true + 90 * round((drawn - seen) / 90)) for seen, true in frames)

    def _told(self, line: Element) -> float | None:
        """A heading from the text's angle, or from two sides of the right triangle that a line spans."""
        tilt = self.stated(_TILTS.get(line.kind, ""))
        rivals = self.slopes if line.kind == "ground" else [e for e in self.all(line.kind) if slanted(e)]
        if (len(rivals) > 1 and "on_two_ropes" not in self.facts) or (line.kind == "arrow" and self.slopes):
            tilt = None
        if tilt is None:
            run, rise, length = (self._span(line, way) for way in (0, 90, line.heading))
            if run and rise:
                tilt = math.atan2(rise, run)
            elif length and 0 < (side := run or rise or 0) < length:
                tilt = (math.acos if run else math.asin)(side / length)
            else:
                return None
        ways = (start + sign * math.degrees(tilt) for start in (0, 180) for sign in (1, -1))
        return min(ways, key=lambda way: turn(way, line.heading))

    def _span(self, line: Element, way: float) -> float | None:
        """The labelled extent of a line in some direction."""
        axis = (0.0, 0.0), (cos(way), -cos(way - 90))
        ends = sorted(project(end, *axis)[0] for end in line.points)
        for marker, length in self.lengths(way).items():
            if math.dist(ends, sorted(project(end, *axis)[0] for end in marker.points)) < self.reach:
                return length
        return None

    def lengths(self, way: float) -> dict[Element, float]:
        """The labelled length of each straight thing that is drawn in this direction."""
        lines = [e for e in self.all(*SEGMENTS - {"spring"}) if turn(e.heading, way, 180) <= PARALLEL]
        return {line: length for line in lines if (length := self.amount(line, "m"))}

    def shares(self, way: float) -> dict[Element, float]:
        """The like, for labels such as `L/4` that are all multiples of one length."""
        lines = [e for e in self.all("dimension", "rod") if turn(e.heading, way, 180) <= PARALLEL]
        labels = {line: read_symbol(self.symbol(line)) for line in lines if self.symbol(line)}
        labels = {line: label for line, label in labels.items() if not is_mass(label.name)}
        one = len({label.name for label in labels.values()}) == 1
        return {line: label.times for line, label in labels.items()} if one else {}


def _nearest(true: float, drawn: float, period: float) -> float:
    return true + period * round((drawn - true) / period)
