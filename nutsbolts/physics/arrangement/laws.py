"""The equations of an arrangement: its forces and torques, its constraints, and the text's givens."""

import math
from collections import defaultdict
from collections.abc import Iterator

from nutsbolts.physics.arrangement.drawing import UP, cos
from nutsbolts.physics.arrangement.equations import Equation, Product, Sum
from nutsbolts.physics.arrangement.forces import Arrangement, Force, inertia
from nutsbolts.physics.arrangement.labels import is_in, is_mass, read_symbol
from nutsbolts.physics.language.statements import Quantity, Statement, Symbol
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.scene import BODIES, Element

Freedom = tuple[Element, str]
"""A way to move: `x`, along the body's surface or level; `y`, across that; or `turn`."""

GRAVITY = 9.8
ARM = "l"
"""The lever arm that a question asks for."""
ROLES = {
    "tension": ("tension", "spring"),
    "normal_force": ("normal",),
    "resistance": ("friction",),
    "applied_force": ("applied",),
}
_DISK = 0.5
"""A pulley's moment of inertia, over its mass and its radius squared."""
SPRING_LETTERS = {"spring_constant": "k", "stretch": "x"}


class Laws:
    """What holds however the surfaces slip.

    Where no mass or force is given, but only their ratios, `scale_free` is set and one mass is taken as 1.
    `sought` are the forces on a body whose lever arm is asked.
    """

    def __init__(self, arrangement: Arrangement, asked: Statement) -> None:
        self.arrangement, self.drawing, self.asked = arrangement, arrangement.drawing, asked
        self.known = {"g": self.drawing.stated("gravity") or GRAVITY}
        self.assumptions: list[str] = []
        placed = arrangement.depicting(asked.body) if asked.predicate == "lever_arm" else None
        self.sought = [f for f in arrangement.forces if f.on(placed) and placed not in arrangement.levers]
        self.pulls = {force: self._pulls(force) for force in arrangement.forces}
        self.known |= {force.name: force.size for force in arrangement.forces if force.size is not None}
        self._weigh()
        self._place_givens()
        self.scale_free = self.known.keys() == {"g"} and self._weigh_by_ratio()
        self.equations = [*self._balances(), *self._magnitudes()]
        self.constraints = list(self._constraints())

    def mass(self, body: Element) -> str:
        return f"m[{self.arrangement.name(body)}]"

    def acceleration(self, freedom: Freedom) -> str:
        return f"{'α' if freedom[1] == 'turn' else 'a' + freedom[1]}[{self.arrangement.name(freedom[0])}]"

    def forces(self, predicate: str, body: str) -> list[Force]:
        """The forces that a predicate may mean: those on its body, if the text tells bodies apart."""
        forces, names = self.arrangement.with_role(*ROLES[predicate]), self.arrangement.names
        own = [e for e in self.arrangement.bodies if names.get(e) == body]
        if predicate in ("normal_force", "resistance"):
            return [force for force in forces if not own or force.pushes[0].body in own]
        if self.arrangement.levers and predicate == "tension":
            return [force for force in forces if all(p.body in self.arrangement.levers for p in force.pushes)]
        return [force for force in forces if own and len(names) > 1 and force.on(own[0])] or forces

    def coefficient(self, friction: Force, kind: str) -> float | None:
        """The body's own, or else the only one that the text gives."""
        drawing, name = self.drawing, self.arrangement.name(friction.pushes[0].body)
        if drawing.says("frictionless", name) and not drawing.stated(f"{kind}_coefficient", name):
            return None
        own = any(drawing.stated(f"{each}_coefficient", name) for each in ("static", "kinetic"))
        return drawing.stated(f"{kind}_coefficient", name if own else "")

    def _pulls(self, force: Force) -> dict[Freedom, float]:
        """The part of a unit force that drives each freedom."""
        arrangement = self.arrangement
        pulls: dict[Freedom, float] = defaultdict(float)
        for push in force.pushes:
            if push.body in arrangement.heavy and push.rim:
                pulls[push.body, "turn"] += push.rim * self._radius(push.body)
                continue
            tilt = 0 if push.body in arrangement.levers else arrangement.seats[push.body] or 0
            pulls[push.body, "x"] += cos(push.heading - tilt)
            pulls[push.body, "y"] += cos(push.heading - tilt - UP)
            if push.body in arrangement.levers and not (force.role == "weight" and self._light(push.body)):
                pulls[push.body, "turn"] += arrangement.arm(push, 1 if force in self.sought else None)
        return {freedom: part for freedom, part in pulls.items() if round(part, 12)}

    def _radius(self, pulley: Element) -> float:
        drawing = self.drawing
        radius = (
            drawing.amount(pulley, "m") or drawing.stated("radius") or (drawing.stated("diameter") or 0) / 2
        )
        if len(self.arrangement.heavy) > 1 or pulley in self.arrangement.bodies:
            raise Unsolved("only one fixed pulley may have a moment of inertia")
        if not radius and not drawing.amount(pulley, "kg"):
            raise Unsolved("the pulley's radius is not given")
        return radius or 1.0

    def _light(self, body: Element) -> bool:
        """Knots, pulleys and rods weigh nothing, unless that is given, drawn, asked or the only load."""
        drawing, name = self.drawing, self.arrangement.name(body)
        weights = [force for force in self.arrangement.with_role("weight") if force.on(body)]
        unloaded = self.arrangement.bodies == [body] and not self.arrangement.with_role("applied")
        return not (
            body.kind in BODIES - {"rod"}
            or (body.kind == "rod" and unloaded)
            or any(force.symbols or force.size for force in weights)
            or any(drawing.says(predicate, name) for predicate in ("mass", "weight"))
            or is_mass(drawing.symbol(body))
            or drawing.quantity(body, "kg")
        )

    def _weigh(self) -> None:
        drawing = self.drawing
        for body in self.arrangement.bodies:
            mass = drawing.amount(body, "kg") or ("equal_masses" in drawing.facts and drawing.stated("mass"))
            if mass:
                self.known[self.mass(body)] = mass + (
                    drawing.stated("load_mass", self.arrangement.name(body)) or 0
                )
            elif body.kind == "rod" and self._light(body):
                self.assumptions.append(f"{self.arrangement.name(body)} weighs nothing")
        for pulley in self.arrangement.heavy:
            disk = _DISK * (drawing.amount(pulley, "kg") or 0) * self._radius(pulley) ** 2
            self.known["I"] = inertia(drawing, pulley) or disk
            if not inertia(drawing, pulley):
                self.assumptions.append("the pulley is a uniform disk")

    def _weigh_by_ratio(self) -> bool:
        bodies = [body for body in self.arrangement.bodies if not self._light(body)]
        said = {
            s.body: s.amount
            for s in self.drawing.text
            if s.predicate == "mass" and isinstance(s.amount, Symbol)
        }
        masses = {
            b: said.get(self.arrangement.name(b)) or read_symbol(self.drawing.symbol(b)) for b in bodies
        }
        names = {mass.name for mass in masses.values()}
        if len(bodies) > 1 and names not in ({"m"}, {"M"}) and "equal_masses" not in self.drawing.facts:
            return False
        self.known |= {self.mass(body): mass.times for body, mass in masses.items()}
        return True

    def _place_givens(self) -> None:
        """Give each of the text's forces to the one force that it can mean."""
        springs = self.arrangement.with_role("spring")
        for said in self.drawing.text:
            if not isinstance(said.amount, Quantity):
                continue
            size = abs(said.amount.si)
            if letter := SPRING_LETTERS.get(said.predicate):
                if self.drawing.stated(said.predicate):
                    self.known |= {f"{letter}[{spring.name}]": size for spring in springs}
            elif said.predicate in ROLES and not self.uses(said.amount):
                forces = self.unknown_pulls(said.body, said.predicate)
                self.known |= {force.name: size for force in forces if len(forces) == 1}

    def uses(self, amount: Quantity) -> bool:
        """Whether some mass or force of the arrangement has this size."""
        arrangement, drawing = self.arrangement, self.drawing
        if is_in(amount, "N"):
            sizes = [self.known.get(force.name) for force in arrangement.forces]
        else:
            sizes = [drawing.amount(thing, "kg") for thing in (*arrangement.bodies, *arrangement.heavy)]
            sizes += [drawing.stated("load_mass", arrangement.name(body)) for body in arrangement.bodies]
            sizes += [self.known.get(self.mass(body)) for body in arrangement.bodies]
        return any(size is not None and math.isclose(abs(amount.si), size) for size in sizes)

    def unknown_pulls(self, body: str, predicate: str = "applied_force") -> list[Force]:
        """An applied force may also be the pull on a rope's loose end."""
        loose = [
            f for f in self.arrangement.with_role("tension") if not f.binding and predicate == "applied_force"
        ]
        return [force for force in self.forces(predicate, body) or loose if force.name not in self.known]

    def _balances(self) -> Iterator[Equation]:
        arrangement = self.arrangement
        for freedom in dict.fromkeys(freedom for pulls in self.pulls.values() for freedom in pulls):
            body, way = freedom
            forces: Sum = {
                (f.name, ARM) if way == "turn" and f in self.sought else (f.name,): pulls[freedom]
                for f, pulls in self.pulls.items()
                if freedom in pulls
            }
            name = arrangement.name(body)
            if way == "turn":
                turning: Sum = {("I", self.acceleration(freedom)): 1} if body in arrangement.heavy else {}
                yield Equation(
                    f"The torques on {name}",
                    forces,
                    {("τ",): 1} if self.asked.predicate == "torque" else turning,
                )
            else:
                tilted = arrangement.seats[body] and body not in arrangement.levers
                words = (
                    ("along its surface", "across its surface") if tilted else ("horizontally", "vertically")
                )
                mass: Sum = {} if self._light(body) else {(self.mass(body), self.acceleration(freedom)): 1}
                yield Equation(f"Newton's second law for {name}, {words[way == 'y']}", forces, mass)
        for body in arrangement.bodies:
            for way in "xy":
                if not self._light(body) and all((body, way) not in pulls for pulls in self.pulls.values()):
                    yield Equation(
                        f"No {way} force acts on {arrangement.name(body)}",
                        {(self.acceleration((body, way)),): 1},
                    )

    def _magnitudes(self) -> Iterator[Equation]:
        firsts: dict[str, str] = {}
        for force in self.arrangement.forces:
            size: Sum = {(force.name,): 1}
            if force.role == "weight":
                weight: Sum = {} if self._light(force.source) else {(self.mass(force.source), "g"): 1}
                yield Equation(f"The weight of {self.arrangement.name(force.source)}", size, weight)
            if force.role == "spring":
                if stiffness := self.drawing.amount(force.source, "N/m"):
                    self.known[f"k[{force.name}]"] = stiffness
                yield Equation("Hooke's law", size, {(f"k[{force.name}]", f"x[{force.name}]"): 1})
            if force.role == "applied" and force.symbols and force.size is None:
                first = firsts.setdefault(force.symbols[0], force.name)
                if first != force.name:
                    yield Equation("Forces with one symbol are equal", size, {(first,): 1})

    def motion(self, force: Force) -> dict[Product, float]:
        """The acceleration along a force, summed over everywhere that it acts."""
        return {(self.acceleration(freedom),): part for freedom, part in self.pulls[force].items()}

    def _constraints(self) -> Iterator[Equation]:
        for force in self.arrangement.forces:
            if force.binding:
                rope = force.role == "tension"
                law = "rope keeps its length" if rope else "contact holds"
                yield Equation(f"The {law} ({force.name})", self.motion(force))
