"""What holds in one part of a problem, and the derivation of what it asks."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from nutsbolts.physics.language.predicates import FACTS, MEASURES
from nutsbolts.physics.language.statements import Quantity, Statement, Symbol, Unknown
from nutsbolts.physics.mechanics.lawbook import MOST_BODIES, Lawbook
from nutsbolts.physics.mechanics.network import Network, Slot, network
from nutsbolts.physics.mechanics.scaling import changes, moment, proportion, rescaled
from nutsbolts.physics.mechanics.search import Derivation, derive
from nutsbolts.physics.mechanics.solution import Unsolved

_LASTING = {
    "spring_constant",
    "moment_of_inertia",
    "young_modulus",
    "kinetic_coefficient",
    "static_coefficient",
}
"""Properties that a later part may use, once an earlier one has found them."""
_RIVALS = (
    {"dropped", "thrown_up", "thrown_down", "launched_level", "launched_at_angle"},
    {"lifted", "lowered"},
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
_SYMBOL_RANGES = {"rad": (0.4, 0.7), "": (0.05, 0.2)}
_SYMBOL_DRAWS = 4


@dataclass(frozen=True)
class Situation:
    """`statements` are the givens and facts in force. `also_asked` are the questions of earlier parts."""

    book: Lawbook
    bodies: tuple[str, ...]
    asked: Statement
    statements: Mapping[Slot, Statement]
    also_asked: tuple[Slot, ...] = ()
    scalings: tuple[Statement, ...] = ()

    @property
    def network(self) -> Network:
        return network(self.book, len(self.bodies))

    @property
    def symbolic(self) -> bool:
        return any(isinstance(statement.amount, Symbol) for statement in self.statements.values())

    def slot(self, statement: Statement) -> Slot:
        if statement.predicate in ("scaled", "factor"):
            return moment(self.bodies.index(statement.body), str(statement.arguments[1]), self.statements)
        return slot_of(statement, self.bodies)

    def derive(self, thorough: bool = True) -> Derivation | None:
        """Where a part brings a new given, an older one that would overdetermine the answer gives way."""
        best = self._derived(thorough)
        fresh = {
            self.network.index(slot)
            for slot, statement in self.statements.items()
            if statement.part == self.asked.part != "" and statement.amount
        }
        if best and fresh - best.givens:
            for old in sorted(best.givens - fresh):
                rest = {s: each for s, each in self.statements.items() if s != self.network.slots[old]}
                other = replace(self, statements=rest)._derived(thorough=False)
                if other and len(fresh & other.givens) > len(fresh & best.givens):
                    best = other
        return best

    def used(self, derivation: Derivation) -> list[Statement]:
        """The givens whose values it uses, the facts that its laws could need, and the scalings."""
        index, conditions = self.network.index, derivation.conditions
        return [
            statement
            for slot, statement in self.statements.items()
            if (index(slot) in derivation.givens if statement.amount else conditions >> index(slot) & 1)
        ] + list(self.scalings)

    def symbol_values(self, derivation: Derivation) -> dict[str, float]:
        """The numbers that stood for the problem's symbols, and for g and G."""
        return {"G": self.book.constant("G"), "g": self.book.constant("gravity"), **derivation.symbols}

    def _derived(self, thorough: bool) -> Derivation | None:
        if self.asked.predicate not in MEASURES and self.asked.predicate != "factor":
            return None
        amounts = {slot: statement.amount for slot, statement in self.statements.items()}
        facts = [slot for slot, amount in amounts.items() if amount is None]
        givens = {slot: amount.si for slot, amount in amounts.items() if isinstance(amount, Quantity)}
        lettered = {slot: amount for slot, amount in amounts.items() if isinstance(amount, Symbol)}
        if not lettered:
            return self._changed(givens, facts, thorough)
        for draw in range(_SYMBOL_DRAWS):
            symbols = {
                each.name: _stand_in(each.name, MEASURES[s.name].unit, draw) for s, each in lettered.items()
            }
            symbols["g"] = self.book.constant("gravity")
            givens |= {slot: each.times * symbols[each.name] for slot, each in lettered.items()}
            if found := self._changed(givens, facts, thorough):
                return replace(found, symbols=symbols)
        return None

    def _changed(self, givens: Mapping[Slot, float], facts: list[Slot], thorough: bool) -> Derivation | None:
        """The answer after any scalings."""
        network, wanted = self.network, self.slot(self.asked)
        factors = {self.slot(s): s.amount.si for s in self.scalings if isinstance(s.amount, Quantity)}
        if len(factors) != len(self.scalings) or min(factors.values(), default=1) <= 0:
            return None
        if self.asked.predicate == "factor":
            if not factors:
                factors, givens = changes(givens, facts)
            return proportion(network, givens, facts, wanted, factors) if factors else None
        base = derive(network, givens, [*facts, *self.also_asked], wanted, thorough)
        if not base or not factors:
            return base
        if found := rescaled(base, {network.index(slot): factor for slot, factor in factors.items()}):
            return found
        growth = proportion(network, givens, facts, wanted, factors)
        return replace(growth, base=base) if growth else None


def situations(statements: Sequence[Statement], book: Lawbook) -> Iterator[Situation]:
    """One for each statement that asks. A part's statements hold from there on, until one is restated."""
    parts = sorted(dict.fromkeys(statement.part for statement in statements), key=bool)
    for number, part in enumerate(parts):
        so_far = [
            statement
            for earlier in parts[: number + 1]
            for statement in statements
            if statement.part == earlier
        ]
        for asked in so_far:
            if asked.part == part and isinstance(asked.amount, Unknown):
                yield situation(so_far, asked, book)


def situation(statements: Sequence[Statement], asked: Statement, book: Lawbook) -> Situation:
    """`statements` are those up to the end of the part that asks, in the order of their parts."""
    about = [s for s in statements if s.predicate in FACTS or (s.predicate in MEASURES and s.amount)]
    bodies = tuple(dict.fromkeys(statement.body for statement in (*about, asked)))
    if len(bodies) > MOST_BODIES:
        raise Unsolved(f"there are {len(bodies)} bodies, and the laws take {MOST_BODIES} at most")
    held: dict[Slot, Statement] = {}
    also_asked = []
    for statement in about:
        slot = slot_of(statement, bodies)
        if isinstance(statement.amount, Unknown):
            if statement.part == asked.part:
                continue
            also_asked.append(slot)
            if slot.name in _LASTING and (found := _earlier_answer(statements, statement, book)):
                held[slot] = found
        else:
            held = {
                s: old for s, old in held.items() if old.part == statement.part or not _withdraws(slot, s)
            }
            held[slot] = statement
    wanted = slot_of(asked, bodies)
    if wanted in held and held[wanted].part != asked.part:
        rest = {slot: statement for slot, statement in held.items() if slot != wanted}
        held = rest if any(statement.part == asked.part for statement in rest.values()) else held
    scalings = [s for s in statements if s.predicate == "scaled" and s.body in bodies]
    own = [s for s in scalings if s.part == asked.part] or [s for s in scalings if not s.part]
    return Situation(book, bodies, asked, held, tuple(also_asked), tuple(own))


def slot_of(statement: Statement, bodies: Sequence[str]) -> Slot:
    body = bodies.index(statement.body)
    choice = statement.arguments[1] if statement.predicate in FACTS and statement.arguments[1:] else ""
    return Slot(body, statement.predicate, statement.state or str(choice))


def _withdraws(new: Slot, old: Slot) -> bool:
    if new.body != old.body:
        return False
    if new.name == old.name:
        return new.name in FACTS
    same_speed = {new.name, old.name} == {"speed", "reverse_speed"} and new.detail == old.detail
    stops = {new[1:], old[1:]} in (
        {("to_rest", ""), ("speed", "final")},
        {("from_rest", ""), ("speed", "initial")},
    )
    return same_speed or stops or any({new.name, old.name} <= rivals for rivals in _RIVALS)


def _earlier_answer(statements: Sequence[Statement], asked: Statement, book: Lawbook) -> Statement | None:
    last = max(i for i, statement in enumerate(statements) if statement.part == asked.part)
    earlier = situation(statements[: last + 1], asked, book)
    if earlier.symbolic or not (found := earlier.derive(thorough=False)):
        return None
    answer = Quantity(found.value, MEASURES[asked.predicate].unit)
    return replace(asked, arguments=(*asked.arguments[:-1], answer))


@lru_cache(maxsize=1024)
def _stand_in(symbol: str, unit: str, draw: int) -> float:
    """A symbol stands for a number of no special size, the same wherever it occurs."""
    return random.Random(f"{symbol}/{draw}").uniform(*_SYMBOL_RANGES.get(unit, (1.0, math.e**2)))
