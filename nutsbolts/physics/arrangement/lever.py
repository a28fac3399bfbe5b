"""A limb, a tool or a beam that is held still by two unknown forces, parallel to its known loads."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from nutsbolts.physics.arrangement.drawing import DOWN, Drawing, cos
from nutsbolts.physics.arrangement.labels import is_in, read_quantity, role, same
from nutsbolts.physics.arrangement.stations import Stations, find_stations, force_arrows
from nutsbolts.physics.geometry import box_center
from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.statements import Quantity, Statement
from nutsbolts.physics.language.units import size
from nutsbolts.physics.mechanics.display import number
from nutsbolts.physics.mechanics.lawbook import standard_laws
from nutsbolts.physics.mechanics.solution import Solution, Step, Unsolved
from nutsbolts.physics.reconcile import Reconciled
from nutsbolts.physics.scene import Element

_FORCES = {"applied_force", "tension", "normal_force", "pivot_force", "near_support", "far_support"}
_UNSTEADY = {"acceleration", "deceleration", "angular_acceleration", "angular_deceleration", "circling"}
_AT_PIVOT = re.compile(
    r"\b(?:by|at|on|in|does) the (?:\w+ )?(?:pivot|joint|fulcrum|hinge|axle)\b|\b(?:pivot|joint) force"
)
_SIDE = re.compile(r"\b(left|right)(?:most|-hand)? (?!of\b)")
_PAIRED = re.compile(r"\beach (?:hand|arm|foot|leg)\b")
_EQUALS_WEIGHT = re.compile(r"= ?-?(?:w|W|mg)$")
_BESIDE = 2
"""How many times farther from its station a label may be than an arrow."""
_WRITTEN_MASS = re.compile(r"[mM](?:_\w+)? ?= ?(.+)")


@dataclass(frozen=True)
class _Load:
    """`force` is in newtons, and positive downwards. `amounts` are those that it was worked out from."""

    place: float
    force: float
    amounts: tuple[Quantity, ...]


def solve_lever(reconciled: Reconciled, asked: Statement, words: str) -> Solution:
    """Find the force that the question's `words` name. Raises Unsolved, saying what is missing."""
    drawing = Drawing(reconciled.scene, reconciled.text)
    if asked.predicate not in _FORCES or drawing.facts & _UNSTEADY:
        raise Unsolved("the question is not about a force on something that is held still")
    stations = find_stations(drawing)
    loads = list(_drawn_loads(drawing, stations))
    free = [i for i, place in enumerate(stations.true) if all(load.place != place for load in loads)]
    if not loads or len(free) != 2:
        raise Unsolved("the figure does not show known loads and two unknown forces")
    loads += _told_loads(drawing, stations, loads)
    amounts = [*stations.spans.values(), *(amount for load in loads for amount in load.amounts)]
    told = [said for said in drawing.text if isinstance(said.amount, Quantity)]
    if idle := [said for said in told if _matters(said.amount) and not _is_among(said.amount, amounts)]:
        raise Unsolved(f"{idle[0]} has no place in the figure")

    wanted = _station_asked(drawing, stations, free, words)
    if asked.predicate == "pivot_force" and wanted != stations.origin:
        asked = replace(asked, predicate="applied_force")
    (about,) = (stations.true[i] for i in free if i != wanted)
    arm, count = stations.true[wanted] - about, 2 if _PAIRED.search(words) else 1
    force = sum(load.force * (load.place - about) for load in loads) / arm
    unit = getattr(asked.amount, "unit", "") or MEASURES[asked.predicate].unit
    drawn = [
        Statement("value", ("label", str(a))) for a in amounts if not _is_among(a, [s.amount for s in told])
    ]
    steps = _steps(loads, about, arm, force, count)
    givens = (*(said for said in told if _is_among(said.amount, amounts)), *drawn)
    assumptions = ("it is held still by parallel forces", *["both sides bear alike"] * (count - 1))
    return Solution(asked, Quantity(abs(force) / count / size(unit), unit), givens, steps, assumptions)


def _drawn_loads(drawing: Drawing, stations: Stations) -> Iterator[_Load]:
    """Arrows of a known size, and bare weights, such as `5 kg`, written by a station that has no arrow."""
    arrows = {stations.at(arrow.center): arrow for arrow in force_arrows(drawing)}
    for station, arrow in arrows.items():
        if station is not None and (amount := _size(drawing, arrow)):
            sign = 1 if cos(arrow.heading - stations.way - DOWN) > 0 else -1
            yield _Load(stations.true[station], sign * _newtons(drawing, amount), (amount,))
    on_arrows = {label.text for label in drawing.scene.labels if label.element.kind == "arrow"}
    for text in (text for text in drawing.scene.texts if text not in on_arrows):
        station, amount = stations.at(box_center(text.box), _BESIDE), read_quantity(text.text)
        if station is not None and station not in arrows and amount and is_in(amount, "kg", "N"):
            yield _Load(stations.true[station], _newtons(drawing, amount), (amount,))


def _size(drawing: Drawing, thing: Element) -> Quantity | None:
    """Its label's amount or, if that calls it the weight, the only mass or weight that there is."""
    labels = [label.text.text for label in drawing.scene.labels if label.element == thing]
    is_weight = role(drawing.symbol(thing)) == "weight" or any(map(_EQUALS_WEIGHT.search, labels))
    if (own := drawing.quantity(thing, "N", "kg")) or not is_weight:
        return own
    written = (_WRITTEN_MASS.fullmatch(text.text) for text in drawing.scene.texts)
    amounts = [read_quantity(found[1]) for found in written if found]
    amounts += [said.amount for said in _weights(drawing) if isinstance(said.amount, Quantity)]
    heavy = {round(_newtons(drawing, a), 6): a for a in amounts if a and is_in(a, "N", "kg")}
    return heavy.popitem()[1] if len(heavy) == 1 else None


def _told_loads(drawing: Drawing, stations: Stations, drawn: Sequence[_Load]) -> list[_Load]:
    """A further weight of the text, at its one lever arm, on the same side as the drawn load."""
    used = [amount for load in drawn for amount in load.amounts] + [*stations.spans.values()]
    arms = [said for said in drawing.text if said.predicate in ("lever_arm", "centre_of_mass")]
    further = [s.amount for s in (*_weights(drawing), *arms) if not _is_among(s.amount, used)]
    match further:
        case [Quantity() as weight, Quantity() as arm] if is_in(arm, "m") and not is_in(weight, "m"):
            if stations.origin is not None and len(drawn) == 1:
                pivot = stations.true[stations.origin]
                place = pivot + (arm.si if drawn[0].place > pivot else -arm.si)
                return [_Load(place, _newtons(drawing, weight), (weight, arm))]
    return []


def _station_asked(drawing: Drawing, stations: Stations, free: Sequence[int], words: str) -> int:
    """By its arrow's symbol, or its side, or whether it is the pivot from which the lengths are measured."""
    symbols = {drawing.symbol(arrow): stations.at(arrow.center) for arrow in force_arrows(drawing)}
    named = {symbols.get(word) for word in re.findall(r"\w_\w+", words)}.intersection(free)
    if len(named) == 1:
        return free[free[1] in named]
    if len(sides := set(_SIDE.findall(words))) == 1 and not re.search(r"\b(?:his|her|their) [lr]", words):
        return free["right" in sides]
    if stations.origin not in free:
        raise Unsolved("it is not clear which force is meant")
    at_pivot = bool(_AT_PIVOT.search(words))
    return next(station for station in free if (station == stations.origin) == at_pivot)


def _steps(loads: Sequence[_Load], about: float, arm: float, force: float, count: int) -> tuple[Step, ...]:
    weighed = [
        Step(
            "Weight",
            "w = m·g",
            f"w = {number(mass)}·{number(abs(load.force) / mass)}",
            _in_newtons("w", load.force),
        )
        for load in loads
        for mass in (amount.si for amount in load.amounts if is_in(amount, "kg"))
    ]
    moments = [(load.force * (load.place - about) * force * arm > 0, load) for load in loads]
    terms = " ".join(
        f"{'+' if adds else '-'} {number(abs(load.force))}·{number(abs(load.place - about))}"
        for adds, load in moments
    )
    balance = f"F·{number(abs(arm))} = {terms.removeprefix('+ ')}"
    torques = Step(
        "Balance of torques about the other unknown force",
        "F·r = Σ F_i·r_i",
        balance,
        _in_newtons("F", force),
    )
    shared = [Step("Each of the two bears half", "", "", _in_newtons("F/2", force / count))] * (count - 1)
    return (*weighed, torques, *shared)


def _in_newtons(symbol: str, force: float) -> str:
    return f"{symbol} = {number(abs(force))} N"


def _weights(drawing: Drawing) -> list[Statement]:
    return [said for said in drawing.text if said.predicate in ("mass", "load_mass", "weight")]


def _newtons(drawing: Drawing, amount: Quantity) -> float:
    gravity = drawing.stated("gravity") or standard_laws().constant("gravity")
    return amount.si * gravity if is_in(amount, "kg") else amount.si


def _matters(amount: object) -> bool:
    return isinstance(amount, Quantity) and is_in(amount, "m", "kg", "N")


def _is_among(amount: object, others: Sequence[object]) -> bool:
    return isinstance(amount, Quantity) and any(isinstance(o, Quantity) and same(amount, o) for o in others)
