"""Answers from the equations of a reconciled figure."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from nutsbolts.physics.arrangement.drawing import Drawing
from nutsbolts.physics.arrangement.equations import Product, Solved
from nutsbolts.physics.arrangement.forces import Arrangement, Force
from nutsbolts.physics.arrangement.labels import likeness
from nutsbolts.physics.arrangement.laws import ROLES, Laws, has_heavy_pulley
from nutsbolts.physics.arrangement.motion import HEADINGS, SMALL, Motion
from nutsbolts.physics.language.predicates import FACTS, MEASURES
from nutsbolts.physics.language.statements import Quantity, Statement, Unknown
from nutsbolts.physics.language.units import size
from nutsbolts.physics.mechanics.solution import Solution, Step, Unsolved
from nutsbolts.physics.reconcile import Reconciled
from nutsbolts.physics.scene import BODIES, Element

_MODELLED = {
    *("from_rest", "to_rest", "constant_velocity", "frictionless", "lifted", "lowered", "uphill", "downhill"),
    *("pushed_down", "about_to_slip", "on_two_ropes", "equal_masses", "atwood", "hangs_over_pulley", "tows"),
    *("balanced", "shape", "material", "surfaces"),
}
_WORKERS = {
    "work": ("applied",),
    "gravity_work": ("weight",),
    "normal_work": ("normal",),
    "energy_lost": ("friction",),
    "net_work": ("applied", "weight", "friction", "tension", "spring", "normal"),
}
_RATIOS = {"acceleration", "deceleration", "static_coefficient", "kinetic_coefficient"}
_MOVING = {
    "speed",
    "time",
    "distance",
    "drop",
    "rise",
    "from_rest",
    "to_rest",
    "acceleration",
    "deceleration",
}
_CONSEQUENCES = "acceleration", "net_force", "tension"


@dataclass(frozen=True)
class _Answer:
    """A value in SI units, how it follows from the solved `parts`, and those parts."""

    value: float
    formula: str
    parts: Sequence[Product]


def solve_arrangement(
    reconciled: Reconciled, asked: Statement, symbol: str = "", moves: str = ""
) -> Solution:
    """Find the unknown of `asked`. Raises Unsolved, saying what is missing.

    `symbol` is the question's name for it, such as `T_1`. `moves` is where its body goes: left, right, up or
    down. Forces and accelerations are magnitudes; work has its sign.
    """
    if not isinstance(asked.amount, Unknown) or asked.predicate not in MEASURES:
        raise Unsolved(f"{asked} does not ask for a measure")
    if moves and moves not in HEADINGS:
        raise ValueError(f"moves must be one of {', '.join(HEADINGS)}, not {moves!r}")
    question = _Question(reconciled, asked, symbol, HEADINGS.get(moves))
    try:
        return question.solution(question.motion.states())
    except Unsolved:
        if not question.may_rest():
            raise
    question.laws.assumptions.append("everything is at rest")
    return question.solution(question.motion.states(steady=True))


def consequences(reconciled: Reconciled, moves: str = "") -> list[tuple[Statement, Solution]]:
    """The acceleration, net force and tension of the text's bodies, where the figure determines them."""
    found = []
    given = {(said.predicate, said.body) for said in reconciled.text}
    for body in dict.fromkeys([*(said.body for said in reconciled.text), *reconciled.bodies]):
        for predicate in (each for each in _CONSEQUENCES if (each, body) not in given):
            with suppress(Unsolved):
                asked = Statement(predicate, (body, Unknown()))
                question = _Question(reconciled, asked, "", HEADINGS.get(moves))
                solution = question.solution(states := question.motion.states())
                if predicate == "acceleration" and question.slows(states[0]):
                    predicate = "deceleration"
                if solution.quantity:
                    found.append((Statement(predicate, (body, solution.quantity)), solution))
    return found


class _Question:
    def __init__(self, reconciled: Reconciled, asked: Statement, symbol: str, moves: float | None) -> None:
        self.asked, self.symbol = asked, symbol
        read = [
            said for said in reconciled.statements if said.predicate.endswith(("coefficient", "distance"))
        ]
        self.drawing = drawing = Drawing(reconciled.scene, (*reconciled.text, *read))
        if foreign := drawing.facts & FACTS.keys() - _MODELLED:
            raise Unsolved(f"the figure's equations don't cover {min(foreign)}")
        names = {element: body for body, element in reconciled.bodies.items()}
        own = reconciled.bodies.get(asked.body)
        valued = [e for e in drawing.all(*BODIES) if e in names or drawing.words("value", e)]
        seeds = (
            [own] if own and own.kind in BODIES else valued or drawing.all(*BODIES) or drawing.all("point")
        )
        self.arrangement = Arrangement(drawing, names, seeds, has_heavy_pulley(drawing))
        self.subject = own if own in self.arrangement.bodies else None
        self.laws = Laws(self.arrangement, asked)
        if self.laws.scale_free and asked.predicate not in _RATIOS:
            raise Unsolved("no mass or force is given")
        self.motion = Motion(self.laws, self.subject, moves)

    def may_rest(self) -> bool:
        """Whether rest can be taken for granted: nothing is said to move, and no other given is lacking."""
        predicate, laws = self.asked.predicate, self.laws
        if predicate not in {*ROLES, "mass", "weight", "stretch", "spring_constant", "static_coefficient"}:
            return False
        lacking = [f for f in self.arrangement.with_role("applied") if f.name not in laws.known]
        weights = [
            f for f in self.arrangement.with_role("weight") if f.size is None and f.source.kind != "rod"
        ]
        lacking += [f for f in weights if laws.mass(f.source) not in laws.known]
        asked = {"applied_force": "applied", "mass": "weight", "weight": "weight"}.get(predicate)
        return not self.drawing.facts & _MOVING and all(force.role == asked for force in lacking)

    def slows(self, state: Solved) -> bool:
        rate = state.value(self.laws.acceleration(self.motion.lead)) or 0
        return rate * self.motion.sense < 0 and "from_rest" not in self.drawing.facts

    def solution(self, states: Sequence[Solved]) -> Solution:
        answers = [answer for state in states for answer in self._answers(state)]
        name, measure = self.asked.predicate.replace("_", " "), MEASURES[self.asked.predicate]
        if not answers:
            raise Unsolved(f"the figure shows no {name}")
        if any(not math.isclose(a.value, answers[0].value, rel_tol=1e-6, abs_tol=SMALL) for a in answers):
            doubt = "which way things move" if len(states) > 1 else f"which {name} is meant"
            raise Unsolved(f"it is not clear {doubt}")
        state, answer = states[0], answers[0]
        unit = getattr(self.asked.amount, "unit", "") or measure.unit
        quantity, letter = Quantity(answer.value / size(unit), unit), self.symbol or measure.symbol
        steps = []
        for equation in state.support(answer.parts):
            found = {
                n: v for n in equation.names if n not in state.known and (v := state.value(n)) is not None
            }
            result = ", ".join(f"{n} = {value:.4g}" for n, value in found.items())
            steps.append(Step(equation.law, equation.written({}), equation.written(state.known), result))
        numbers = answer.formula.format(*(f"{state.value(*part):.4g}" for part in answer.parts))
        formula = answer.formula.format(*("·".join(part) for part in answer.parts))
        result = f"{letter} = {quantity.value:.4g} {unit}".rstrip()
        steps.append(Step(f"The {name}", f"{letter} = {formula}", f"{letter} = {numbers}", result))
        labels = [
            Statement("value", (self.drawing.ids[element], value))
            for element in self.drawing.scene.elements
            for value in self.drawing.words("value", element)
        ]
        givens = (*self.drawing.text, *labels)
        return Solution(self.asked, quantity, givens, tuple(steps), tuple(self.laws.assumptions))

    def _answers(self, state: Solved) -> Iterator[_Answer]:
        """One for each thing that the question may mean."""
        laws, predicate = self.laws, self.asked.predicate
        bodies = [self.subject] if self.subject else [b for b in self.arrangement.bodies if b.kind in BODIES]
        if predicate in ("acceleration", "deceleration", "net_force"):
            for body in bodies:
                mass = [laws.mass(body)] * (predicate == "net_force")
                yield _size(state, *((*mass, laws.acceleration((body, way))) for way in "xy"))
        elif predicate in ("mass", "weight"):
            gravity = ["g"] * (predicate == "weight")
            yield from (
                _size(state, (laws.mass(b), *gravity)) for b in bodies if laws.mass(b) not in laws.known
            )
        elif predicate in ("stretch", "spring_constant"):
            letter = "x" if predicate == "stretch" else "k"
            yield from (
                _size(state, (f"{letter}[{f.name}]",))
                for f in self._named(self.arrangement.with_role("spring"))
            )
        elif predicate.endswith("_coefficient"):
            for force in laws.forces("resistance", self.asked.body):
                parts = [(force.name,), (force.normal.name if force.normal else "",)]
                if normal := _size(state, parts[1]).value:
                    yield _Answer(_size(state, parts[0]).value / normal, "|{}| / {}", parts)
        elif predicate == "torque" and len(self.arrangement.levers) == 1:
            yield _size(state, ("τ",))
        elif predicate in _WORKERS:
            yield from (self._work(state, body) for body in bodies)
        else:
            yield from (_size(state, *((force.name,) for force in parts)) for parts in self._forces())

    def _forces(self) -> list[list[Force]]:
        """Each force that may be meant, as its parts at right angles."""
        arrangement, predicate = self.arrangement, self.asked.predicate
        if self.symbol and (named := [f for f in arrangement.forces if self.symbol in f.symbols]):
            return [named[:1]]
        if predicate in ROLES:
            forces = self.laws.forces(predicate, self.asked.body)
            if predicate == "applied_force":
                forces = self.laws.unknown_pulls(self.asked.body)
            return [[force] for force in self._named(forces) if force.name not in self.laws.known]
        if predicate == "contact_force":
            shared = [force for force in arrangement.with_role("normal") if len(force.pushes) == 2]
            return [[force] for force in self._named([f for f in shared if f.on(self.subject)] or shared)]
        if len(arrangement.levers) != 1:
            return []
        supports = [force for force, _ in arrangement.supports(next(iter(arrangement.levers)))]
        if predicate == "pivot_force":
            hinge = [
                force for force in arrangement.with_role("pivot") if force.source not in arrangement.bodies
            ]
            props = [force for force in supports if force.role == "normal"] or supports
            return [hinge] if len(hinge) == 2 else [[force] for force in props if len(supports) == 1]
        ends = {"near_support": 0, "far_support": 1}
        return [[supports[ends[predicate]]]] if predicate in ends and len(supports) == 2 else []

    def _named(self, forces: list[Force]) -> list[Force]:
        """Those that bear the question's symbol, or all if none does."""
        return [
            f for f in forces if self.symbol and any(likeness(s, self.symbol) for s in f.symbols)
        ] or forces

    def _work(self, state: Solved, body: Element) -> _Answer:
        laws, drawing, predicate = self.laws, self.drawing, self.asked.predicate
        distance = drawing.stated("distance") or drawing.stated("displacement")
        (lead, way), sense = self.motion.lead, self.motion.sense
        if distance is None or lead != body:
            raise Unsolved(f"it is not given how far {self.arrangement.name(body)} moves")
        if not sense:
            push = state.value(laws.mass(body), laws.acceleration((body, way)))
            if not push or drawing.facts & {"speed", "to_rest"}:
                raise Unsolved(f"it is not given which way {self.arrangement.name(body)} moves")
            sense = 1 if push > 0 else -1
            laws.assumptions.append(f"{self.arrangement.name(body)} moves the way that it accelerates")
        forces = [force for force in self.arrangement.with_role(*_WORKERS[predicate]) if force.on(body)]
        if predicate == "work":
            forces = self._named(forces or [f for f in self.arrangement.with_role("tension") if f.on(body)])
            if len(forces) != 1:
                raise Unsolved("it is not clear which force's work is meant")
        sense *= -1 if predicate == "energy_lost" else 1
        parts = {(f.name,): sense * part for f in forces if (part := laws.pulls[f].get((body, way)))}
        total = sum(part * _value(state, name) for name, part in parts.items())
        formula = " + ".join(f"({part:.4g})·{{}}" for part in parts.values()) or "0"
        return _Answer(total * distance + 0.0, f"({formula})·{distance:.4g}", [*parts])


def _value(state: Solved, product: Product) -> float:
    if (value := state.value(*product)) is None:
        names = dict.fromkeys(name for equation in state.equations for name in equation.names)
        lacking = [name for name in names if name[0] in "mFμkx" and state.value(name) is None]
        raise Unsolved(
            f"{'·'.join(product)} is not determined" + f" without {', '.join(lacking)}" * bool(lacking)
        )
    return value


def _size(state: Solved, *parts: Product) -> _Answer:
    """The magnitude of a vector, from its parts at right angles."""
    shown = [part for part in parts if _value(state, part)] or parts[:1]
    formula = "|{}|" if len(shown) == 1 else "√(({})² + ({})²)"
    return _Answer(math.hypot(*(_value(state, part) for part in shown)), formula, shown)
