"""Answers from the equations of a reconciled figure."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from nutsbolts.physics.arrangement.answers import WORKERS, Answer, answers
from nutsbolts.physics.arrangement.drawing import Drawing
from nutsbolts.physics.arrangement.equations import Solved
from nutsbolts.physics.arrangement.fit import check_fit, check_text
from nutsbolts.physics.arrangement.forces import Arrangement
from nutsbolts.physics.arrangement.laws import ROLES, SPRING_LETTERS, Laws
from nutsbolts.physics.arrangement.motion import HEADINGS, SMALL, Motion
from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.statements import Quantity, Statement, Unknown
from nutsbolts.physics.language.units import size
from nutsbolts.physics.mechanics.solution import Solution, Step, Unsolved
from nutsbolts.physics.reconcile import Reconciled
from nutsbolts.physics.scene import BODIES

_RATIOS = {"acceleration", "deceleration", "static_coefficient", "kinetic_coefficient", "lever_arm"}
"""What the ratios of the masses are enough for."""
_OF_REST = {*ROLES, *SPRING_LETTERS, "mass", "weight", "static_coefficient"}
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
_ONLY_AS_STATEMENTS = {"static_coefficient", "kinetic_coefficient", "distance"}
"""What a figure may say that belongs to none of its bodies, arrows or ropes."""


def solve_arrangement(
    reconciled: Reconciled, asked: Statement, symbol: str = "", moves: str = ""
) -> Solution:
    """Find the unknown of `asked`. Raises Unsolved, saying what is missing.

    `symbol` is the question's name for it, such as `T_1`. `moves` is where its body goes: left, right, up or
    down. Forces and accelerations are magnitudes; work has its sign.
    """
    if not isinstance(asked.amount, Unknown) or asked.predicate not in MEASURES:
        raise Unsolved(f"{asked} does not ask for a measure")
    motion = _motion(reconciled, asked, moves)
    try:
        return _solution(motion, motion.states(), asked, symbol)
    except Unsolved:
        if _may_rest(motion.laws):
            with suppress(Unsolved):
                solution = _solution(motion, motion.states(steady=True), asked, symbol)
                return replace(solution, assumptions=(*solution.assumptions, "everything is at rest"))
        raise


def consequences(reconciled: Reconciled, moves: str = "") -> list[tuple[Statement, Solution]]:
    """The accelerations, net forces and tensions that the figure determines, as givens for other laws.

    `moves` is where the body that the text asks about goes, or else its first body. There are none for a
    question about one force, which laws that know less of the figure would take for the net force.
    """
    questions = [said for said in reconciled.text if isinstance(said.amount, Unknown)]
    questions += [Statement("acceleration", (said.body, Unknown())) for said in reconciled.text]
    if not questions or questions[0].predicate in (*ROLES, "contact_force"):
        return []
    try:
        return list(_consequences(_motion(reconciled, questions[0], moves)))
    except Unsolved:
        return []


def _consequences(motion: Motion) -> Iterator[tuple[Statement, Solution]]:
    drawing, arrangement, states = motion.drawing, motion.arrangement, motion.states()
    given = {(said.predicate, said.body) for said in drawing.text if not isinstance(said.amount, Unknown)}
    predicates = [] if arrangement.with_role("applied") else ["tension"]  # Laws take it for the only pull.
    if kind := motion.speed_change(states):
        predicates = [kind, *["net_force"] * (kind == "acceleration"), *predicates]
    bodies = dict.fromkeys(said.body for said in drawing.text)
    for body in (each for each in bodies if len(bodies) == 1 or arrangement.depicting(each)):
        for predicate in (each for each in predicates if (each, body) not in given):
            with suppress(Unsolved):
                solution = _solution(motion, states, Statement(predicate, (body, Unknown())), "")
                if solution.quantity and solution.quantity.value:
                    yield Statement(predicate, (body, solution.quantity)), solution


def _motion(reconciled: Reconciled, asked: Statement, moves: str) -> Motion:
    if moves and moves not in HEADINGS:
        raise ValueError(f"moves must be one of {', '.join(HEADINGS)}, not {moves!r}")
    given = [said for said in reconciled.text if not isinstance(said.amount, Unknown)]
    given += [said for said in reconciled.statements if said.predicate in _ONLY_AS_STATEMENTS]
    drawing = Drawing(reconciled.scene, (*given, asked))
    check_text(drawing)
    names = {element: body for body, element in reconciled.bodies.items()}
    own = [e for e in drawing.all(*BODIES, "point") if names.get(e) == asked.body]
    valued = [e for e in drawing.all(*BODIES) if e in names or drawing.words("value", e)]
    arrangement = Arrangement(drawing, names, own or valued or drawing.all(*BODIES) or drawing.all("point"))
    laws = Laws(arrangement, asked)
    check_fit(laws, reconciled.symbols)
    return Motion(laws, arrangement.depicting(asked.body), HEADINGS.get(moves))


def _may_rest(laws: Laws) -> bool:
    """Whether rest can be taken for granted: nothing is said to move, and no other given is lacking."""
    predicate, arrangement = laws.asked.predicate, laws.arrangement
    changes = any(said.state in ("initial", "final") for said in laws.drawing.text)
    if predicate not in _OF_REST or changes or laws.drawing.facts & _MOVING:
        return False
    lacking = [force for force in arrangement.with_role("applied") if force.name not in laws.known]
    weights = [f for f in arrangement.with_role("weight") if f.size is None and f.source.kind != "rod"]
    lacking += [force for force in weights if laws.mass(force.source) not in laws.known]
    asked = {"applied_force": "applied", "mass": "weight", "weight": "weight"}.get(predicate)
    return all(force.role == asked for force in lacking)


def _solution(motion: Motion, states: Sequence[Solved], asked: Statement, symbol: str) -> Solution:
    """The one answer on which every state, and every meaning of the question, agrees."""
    drawing, name, measure = motion.drawing, asked.predicate.replace("_", " "), MEASURES[asked.predicate]
    if motion.laws.scale_free and asked.predicate not in _RATIOS:
        raise Unsolved("no mass or force is given")
    found = [(state, answer) for state in states for answer in answers(motion, state, asked, symbol)]
    if not found:
        raise Unsolved(f"the figure shows no {name}")
    state, answer = found[0]
    if not all(math.isclose(other.value, answer.value, rel_tol=1e-6, abs_tol=SMALL) for _, other in found):
        raise Unsolved(
            f"it is not clear {'which way things move' if states[1:] else f'which {name} is meant'}"
        )
    if abs(answer.value) < SMALL and asked.predicate not in WORKERS and not motion.rough:
        raise Unsolved(f"nothing in the figure causes any {name}")
    unit = getattr(asked.amount, "unit", "") or measure.unit
    quantity = Quantity(answer.value / size(unit), unit)
    if not math.isfinite(quantity.value):
        raise Unsolved(f"the {name} is too large to work out")
    steps = (*_steps(state, answer), _last_step(state, answer, name, symbol or measure.symbol, quantity))
    givens = [said for said in drawing.text if said != asked and not isinstance(said.amount, Unknown)]
    for element, label in drawing.ids.items():
        givens += [Statement("value", (label, value)) for value in drawing.words("value", element)]
    return Solution(asked, quantity, tuple(givens), steps, (*motion.laws.assumptions, *answer.assumptions))


def _steps(state: Solved, answer: Answer) -> Iterator[Step]:
    """The equations that are solved together, each with the unknowns that it is the first to name."""
    shown = set(state.known)
    for equation in state.support(answer.parts):
        found = {n: value for n in equation.names if n not in shown and (value := state.value(n)) is not None}
        shown |= found.keys()
        result = ", ".join(f"{name} = {value:.4g}" for name, value in found.items())
        yield Step(equation.law, equation.written({}), equation.written(state.known), result)


def _last_step(state: Solved, answer: Answer, name: str, letter: str, quantity: Quantity) -> Step:
    formula = answer.formula.format(*("·".join(part) for part in answer.parts))
    numbers = answer.formula.format(*(f"{state.value(*part):.4g}" for part in answer.parts))
    result = f"{letter} = {quantity.value:.4g} {quantity.unit}".rstrip()
    return Step(f"The {name}", f"{letter} = {formula}", f"{letter} = {numbers}", result)
