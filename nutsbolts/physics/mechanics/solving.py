"""Solving statements, or saying what they lack."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from nutsbolts.physics.language.predicates import MEASURES, STATES
from nutsbolts.physics.language.statements import Quantity, Statement, parse_statement
from nutsbolts.physics.mechanics.lawbook import Lawbook, standard_laws
from nutsbolts.physics.mechanics.network import Slot
from nutsbolts.physics.mechanics.search import Derivation
from nutsbolts.physics.mechanics.situation import Situation, situations
from nutsbolts.physics.mechanics.solution import Solution, Unsolved
from nutsbolts.physics.mechanics.working import solution

_MOST_SUGGESTIONS = 3
_TRIED = 0.7, 700.0
"""A small and a large value for a further given, since the laws may admit only one."""


def solve_statements(statements: Iterable[Statement | str], laws: Lawbook | None = None) -> list[Solution]:
    """One solution for each statement that asks. Raises Unsolved, saying what is missing, if one has none.

    >>> solve_statements(["mass(cart, 3 kg)", "net_force(cart, 12 N)", "acceleration(cart, ?)"])[0].quantity
    Quantity(value=4.0, unit='m/s^2')
    """
    if isinstance(statements, str):
        raise TypeError("statements must be a list, with one statement in each string")
    parsed = [parse_statement(each) if isinstance(each, str) else each for each in statements]
    solutions = []
    for each in situations(parsed, laws or standard_laws()):
        if not (derivation := each.derive()):
            raise Unsolved(f"{each.asked} {missing(each)}")
        solutions.append(solution(each, derivation))
    if not solutions:
        raise Unsolved("nothing is asked: write ? for the amount that you want")
    return solutions


def missing(situation: Situation) -> str:
    """What would determine the answer, as in `needs one of: the mass, the time`."""
    if situation.asked.predicate == "factor":
        return "changes by no fixed factor under the stated changes"
    if situation.asked.predicate not in MEASURES:
        return "is a quantity that no law names"
    if _is_impossible(situation):
        return "has no physical value with these givens"
    used = {
        slot: len(found.givens) for slot in _unstated(situation) if (found := _with_given(situation, slot))
    }
    familiar = Counter(
        name.base.removeprefix("total_") for law in situation.book.laws for name in law.variables
    )
    best = sorted(
        (slot for slot in used if used[slot] == max(used.values())), key=lambda s: -familiar[s.name]
    )
    names = [_named(slot, situation.bodies) for slot in best[:_MOST_SUGGESTIONS]]
    if not names:
        return "needs at least two more quantities, or a law that is not in the book"
    return f"needs {'one of: ' if names[1:] else ''}{', '.join(names)}"


def _is_impossible(situation: Situation) -> bool:
    """The laws lead from all the givens to the answer, and only the numbers fail."""
    network, wanted = situation.network, situation.slot(situation.asked)
    known = {network.index(slot): 1.0 for slot, each in situation.statements.items() if each.amount}
    mask = network.mask([*situation.statements, *situation.also_asked], wanted)
    chain = network.chain(known, mask, network.index(wanted), checked=False) or []
    used = {variable for link in chain for variable in link.instance.variables}
    return bool(chain) and known.keys() <= used and not any(link.instance.law.assumed for link in chain)


def _with_given(situation: Situation, slot: Slot) -> Derivation | None:
    """A derivation from this further given and some of the others."""
    for value in _TRIED:
        given = situation.stating(slot, Quantity(value, MEASURES[slot.name].unit))
        found = replace(situation, statements={**situation.statements, slot: given}).derive(thorough=False)
        if found and found.value and not found.supposed and situation.network.index(slot) in found.givens:
            return found if len(found.givens) > any(s.amount for s in situation.statements.values()) else None
    return None


def _unstated(situation: Situation) -> list[Slot]:
    stated = {*situation.statements, situation.slot(situation.asked)}
    slots = (
        Slot(body, measure.name, state)
        for body in range(len(situation.bodies))
        for measure in MEASURES.values()
        for state in (STATES if measure.changes else [""])
    )
    return [slot for slot in slots if slot not in stated]


def _named(slot: Slot, bodies: tuple[str, ...]) -> str:
    state = f"{slot.detail} " if slot.detail not in ("", "now") else ""
    owner = f" of {bodies[slot.body]}" if bodies[1:] else ""
    return f"the {state}{slot.name}{owner}".replace("_", " ")
