"""A trip of several legs, each at a steady speed or a steady acceleration."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.statements import Quantity, Statement, Unknown
from nutsbolts.physics.language.units import size
from nutsbolts.physics.mechanics.display import number, spelled
from nutsbolts.physics.mechanics.lawbook import Lawbook
from nutsbolts.physics.mechanics.solution import Solution, Step, Unsolved
from nutsbolts.physics.mechanics.solving import solve_statements


@dataclass(frozen=True)
class Leg:
    """Its `statements` are all about `name`. `way` is a unit vector. A `steady` leg keeps its speed."""

    name: str
    statements: tuple[Statement, ...]
    steady: bool
    way: complex = 1


def solve_trip(legs: Sequence[Leg], asked: Statement, directed: bool, book: Lawbook) -> Solution:
    """Find the whole `time`, `total_distance`, `displacement` or `average_speed`. Raises Unsolved.

    If `directed`, the average is the velocity's. Along one line, the first leg's way is positive.
    """
    joined, steps = _joined(legs, book)
    measure = MEASURES[asked.predicate]

    def total(predicate: str, name: str, letter: str, ways: Sequence[complex]) -> float:
        found = [_found(leg, predicate, book) for leg in joined]
        steps.extend(step for leg, each in zip(joined, found, strict=True) for step in _named(leg, each))
        value, step = _sum(name, letter, MEASURES[predicate].unit, [*map(_size, found)], ways)
        steps.append(step)
        return value

    onwards, value = [1 + 0j] * len(legs), 0.0
    if asked.predicate == "displacement" or (asked.predicate == "average_speed" and directed):
        value = total("distance", "The displacements add", "Δx", [leg.way / legs[0].way for leg in legs])
    elif asked.predicate != "time":
        value = total("distance", "The distances add", "d", onwards)
    if asked.predicate == "time":
        value = total("time", "The times add", "t", onwards)
    elif asked.predicate == "average_speed":
        if not (time := total("time", "The times add", "t", onwards)):
            raise Unsolved("the trip takes no time")
        law, letter = ("Average velocity", "Δx") if directed else ("Average speed", "d")
        filled, value = f"v_avg = {number(value)}/{number(time)}", value / time
        steps.append(Step(law, f"v_avg = {letter}/t", filled, f"v_avg = {number(value)} m/s"))
    unit = getattr(asked.amount, "unit", "") or measure.unit
    answer = Quantity(value / size(unit) + 0.0, unit)
    if size(unit) != 1:
        steps.append(Step("In the unit asked for", "", "", f"{number(answer.value)} {spelled(unit)}"))
    givens = tuple(said for leg in legs for said in leg.statements)
    return Solution(asked, answer, givens, tuple(dict.fromkeys(steps)))


def closed_trip(asked: Statement) -> Solution:
    """The displacement, or the average velocity, of a trip that ends where it started."""
    measure = MEASURES[asked.predicate]
    unit = getattr(asked.amount, "unit", "") or measure.unit
    step = Step("It ends where it started", "", "", f"{measure.symbol} = 0 {spelled(unit)}")
    return Solution(asked, Quantity(0.0, unit), (), (step,))


def _joined(legs: Sequence[Leg], book: Lawbook) -> tuple[list[Leg], list[Step]]:
    """A leg that lacks its speed starts at that with which the last one ended, if either accelerates."""
    joined, steps = [legs[0]], list[Step]()
    for leg in legs[1:]:
        last, state = joined[-1], "now" if leg.steady else "initial"
        told = {(said.predicate, said.state) for said in leg.statements}
        is_whole = (
            told & {("speed", state), ("from_rest", "")}
            or {("time", ""), ("distance", "")} <= told
            and leg.steady
        )
        if not is_whole and not (leg.steady and last.steady):
            with suppress(Unsolved):
                ended = _found(last, "speed", book, "now" if last.steady else "final")
                steps += _named(last, ended)
                start = Statement("speed", (leg.name, state, Quantity(_size(ended), "m/s")))
                leg = replace(leg, statements=(*leg.statements, start))
        joined.append(leg)
    return joined, steps


def _found(leg: Leg, predicate: str, book: Lawbook, *state: str) -> Solution:
    asked = Statement(predicate, (leg.name, *state, Unknown()))
    for said in leg.statements:
        if (said.predicate, said.state) == (predicate, asked.state) and isinstance(said.amount, Quantity):
            return Solution(asked, said.amount, (said,), ())
    (found,) = solve_statements([*leg.statements, asked], book)
    if found.assumptions:
        raise Unsolved(f"the {predicate} of {leg.name} is not determined")
    return found


def _size(found: Solution) -> float:
    if not found.quantity:
        raise Unsolved("a leg has no number")
    return abs(found.quantity.si)


def _named(leg: Leg, found: Solution) -> Iterator[Step]:
    return (replace(step, law=f"{step.law}, on {leg.name.replace('_', ' ')}") for step in found.steps)


def _sum(
    name: str, letter: str, unit: str, sizes: Sequence[float], ways: Sequence[complex]
) -> tuple[float, Step]:
    """Signed if all lie along one line, and else the length of the sum."""
    parts = [each * way for each, way in zip(sizes, ways, strict=True)]
    along, across = (
        " + ".join(number(term) for term in terms if term).replace("+ -", "- ") or "0"
        for terms in ([part.real for part in parts], [part.imag for part in parts])
    )
    whole = sum(parts)
    value = whole.real if across == "0" else math.hypot(whole.real, whole.imag)
    filled = along if across == "0" else f"√(({along})^2 + ({across})^2)"
    return value, Step(name, "", f"{letter} = {filled}", f"{letter} = {number(value)} {unit}")
