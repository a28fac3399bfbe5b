"""Solving statements, or saying what they lack."""

from collections.abc import Iterable

from nutsbolts.physics.language.predicates import MEASURES, STATES
from nutsbolts.physics.language.statements import Statement, parse_statement
from nutsbolts.physics.mechanics.lawbook import Lawbook, standard_laws
from nutsbolts.physics.mechanics.network import Slot
from nutsbolts.physics.mechanics.situation import Situation, situations
from nutsbolts.physics.mechanics.solution import Solution, Unsolved
from nutsbolts.physics.mechanics.working import solution

_MOST_SUGGESTIONS = 4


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
    network, wanted = situation.network, situation.slot(situation.asked)
    mentioned, target = [*situation.statements, *situation.also_asked], network.index(wanted)
    known = {network.index(slot): 1.0 for slot, each in situation.statements.items() if each.amount}
    if network.chain(known, network.mask(mentioned, wanted), target, checked=False):
        return "has no physical value with these givens"
    ranked = []
    for slot in _unstated(situation):
        added = network.index(slot)
        chain = (
            network.chain(
                known | {added: 1.0}, network.mask([*mentioned, slot], wanted), target, checked=False
            )
            or []
        )
        used = {variable for link in chain for variable in link.instance.variables}
        cost = sum(link.instance.law.cost for link in chain)
        if (
            added in used
            and (used & known.keys() or not known)
            and not any(k.instance.law.supposed for k in chain)
        ):
            ranked.append((-len(used & known.keys()), cost, _named(slot, situation.bodies)))
    names = [name for lack, _, name in sorted(ranked) if lack == min(ranked)[0]][:_MOST_SUGGESTIONS]
    if not names:
        return "needs at least two more quantities, or a law that is not in the book"
    return f"needs {'one of: ' if names[1:] else ''}{', '.join(names)}"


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
    owner = f" of the {bodies[slot.body]}" if bodies[1:] else ""
    return f"the {state}{slot.name}{owner}".replace("_", " ")
