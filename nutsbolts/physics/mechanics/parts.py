"""Which statements hold in each part of a problem: a later one withdraws those that it contradicts."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from nutsbolts.physics.language.predicates import FACTS
from nutsbolts.physics.language.statements import Statement, Unknown
from nutsbolts.physics.mechanics.network import Slot

LASTING = (
    "mass", "spring_constant", "moment_of_inertia", "young_modulus", "kinetic_coefficient",
    "static_coefficient",
)  # fmt: skip
"""Properties that stay with a body from part to part."""
_RIVALS = (
    {"dropped", "thrown_up", "thrown_down", "launched_level", "launched_at_angle"},
    {"lifted", "lowered", "dropped"},
    {"uphill", "downhill"},
    {"at_top", "at_bottom"},
    {"upstream", "downstream", "across_stream"},
    {"elastic", "sticks", "recoils"},
    {"constant_velocity", "acceleration", "deceleration"},
    {"frictionless", "resistance", "kinetic_coefficient", "surfaces"},
    {"radius", "diameter"},
    {"rise", "drop"},
    {"near", "gravity"},
)
"""Where a later part states one of a set, it withdraws the others."""
_SAME_STATE = (
    {("to_rest", ""), ("speed", "final")},
    {("to_rest", ""), ("angular_speed", "final")},
    {("from_rest", ""), ("speed", "initial")},
    {("from_rest", ""), ("angular_speed", "initial")},
    {("dropped", ""), ("speed", "initial")},
    {("at_bottom", ""), ("swing_angle", "final")},
)
_OF_A_PHASE = {
    "from_rest", "speed", "angular_speed", "time", "distance", "turn_angle", "acceleration",
    "angular_acceleration", "applied_force", "net_force", "torque",
}  # fmt: skip
_ENDS = {
    "about_to_slip": {"acceleration", "deceleration", "kinetic_coefficient", "constant_velocity"},
    "constant_velocity": {"acceleration", "deceleration"},
    "to_rest": {"height"},
    "spins_freely": {"torque"},
}
"""A part's fact ends where a later part brings up one of these, unless the fact's own part did so too."""


def slot_of(statement: Statement, bodies: Sequence[str]) -> Slot:
    choice = statement.arguments[1] if statement.predicate in FACTS and statement.arguments[1:] else ""
    return Slot(bodies.index(statement.body), statement.predicate, statement.state or str(choice))


def in_force(statements: Sequence[Statement], bodies: Sequence[str]) -> dict[Slot, Statement]:
    """The givens and facts that hold after these statements, which are in the order of their parts."""
    held: dict[Slot, Statement] = {}
    for statement in statements:
        slot, given = slot_of(statement, bodies), not isinstance(statement.amount, Unknown)
        if statement.part and statement.predicate == "to_rest":
            held = _next_phase(held, slot.body, statement.part)
        if statement.part:
            held = {
                other: old
                for other, old in held.items()
                if old.part == statement.part
                or not ((given and _withdraws(slot, other)) or _ends(statement, old, statements))
            }
        if given:
            held[slot] = statement
    return held


def clashes(statements: Sequence[Statement]) -> int:
    """How many pairs of one part's givens and facts can't both hold."""
    bodies = list(dict.fromkeys(each.body for each in statements))
    given = [s for s in statements if s.predicate != "scaled" and not isinstance(s.amount, Unknown)]
    slots = [(each.part, slot_of(each, bodies)) for each in given]
    pairs = ((one, other) for (part, one), (same, other) in combinations(slots, 2) if part == same)
    return sum(one == other or _withdraws(one, other) for one, other in pairs)


def without_answer(held: Mapping[Slot, Statement], wanted: Slot, part: str) -> dict[Slot, Statement]:
    """An earlier value of what is asked no longer holds, if the part changes what it could rest on."""
    fresh = [
        each for each in held.values() if each.part == part and (each.amount or wanted.name not in LASTING)
    ]
    stale = (
        wanted in held
        and held[wanted].part != part
        and (fresh or (held[wanted].part and wanted.name not in LASTING))
    )
    return {slot: statement for slot, statement in held.items() if not (stale and slot == wanted)}


def _next_phase(held: Mapping[Slot, Statement], body: int, part: str) -> dict[Slot, Statement]:
    """A body that was brought up to speed, and now stops, starts from where it ended."""
    old = {slot: each for slot, each in held.items() if slot.body == body and each.part != part}
    reached = {
        slot: each for slot, each in old.items() if slot.name.endswith("speed") and slot.detail == "final"
    }
    if Slot(body, "from_rest") not in old or not reached or any(slot.name == "stretch" for slot in old):
        return dict(held)
    kept = {slot: each for slot, each in held.items() if not (slot in old and slot.name in _OF_A_PHASE)}
    return {slot._replace(detail="initial"): each for slot, each in reached.items()} | kept


def _withdraws(new: Slot, old: Slot) -> bool:
    if new.body != old.body:
        return False
    if new.name == old.name:
        return new.name in FACTS
    names = {new.name, old.name}
    turned = names == {"speed", "reverse_speed"} and new.detail == old.detail
    return turned or {new[1:], old[1:]} in _SAME_STATE or any(names <= rivals for rivals in _RIVALS)


def _ends(new: Statement, old: Statement, statements: Sequence[Statement]) -> bool:
    if not old.part or new.predicate not in _ENDS.get(old.predicate, ()) or new.body != old.body:
        return False
    asks = isinstance(new.amount, Unknown)
    earlier = (each for each in statements if each.part == old.part and each.predicate == new.predicate)
    return not any(isinstance(each.amount, Unknown) == asks for each in earlier)
