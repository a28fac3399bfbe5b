"""What holds in one part of a problem, and the derivation of what it asks."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from nutsbolts.physics.language.predicates import FACTS, MEASURES
from nutsbolts.physics.language.statements import Amount, Quantity, Statement, Symbol, Unknown
from nutsbolts.physics.mechanics.lawbook import MOST_BODIES, Lawbook
from nutsbolts.physics.mechanics.network import Network, Slot, network
from nutsbolts.physics.mechanics.parts import LASTING, in_force, slot_of, without_answer
from nutsbolts.physics.mechanics.scaling import changes, moment, proportion, rescaled
from nutsbolts.physics.mechanics.search import Derivation, derive
from nutsbolts.physics.mechanics.solution import Unsolved

_SYMBOL_RANGES = {"rad": (0.4, 0.7), "": (0.05, 0.2)}
_SYMBOL_DRAWS = 4
_BRISKER = 10
"""Every other draw has greater speeds and forces, which may be needed to overcome gravity."""

Recalled = dict[Slot, tuple[float, list[Statement]]]
"""Values that earlier parts found, each with the statements that it rests on."""


@dataclass(frozen=True)
class Situation:
    """`statements` are the givens and facts in force, and `earlier` all those of the parts before.

    `also_asked` are the questions of those parts.
    """

    book: Lawbook
    bodies: tuple[str, ...]
    asked: Statement
    statements: Mapping[Slot, Statement]
    also_asked: tuple[Slot, ...] = ()
    scalings: tuple[Statement, ...] = ()
    earlier: tuple[Statement, ...] = ()

    @property
    def network(self) -> Network:
        return network(self.book, len(self.bodies))

    @property
    def symbolic(self) -> bool:
        return any(isinstance(statement.amount, Symbol) for statement in self.statements.values())

    def slot(self, statement: Statement) -> Slot:
        if statement.predicate in ("scaled", "factor"):
            measure = MEASURES[str(statement.arguments[1])]
            return moment(self.bodies.index(statement.body), measure, self.statements)
        return slot_of(statement, self.bodies)

    def stating(self, slot: Slot, amount: Amount, part: str = "") -> Statement:
        """The statement that gives a slot this amount."""
        state = (slot.detail,) if slot.detail else ()
        return Statement(slot.name, (self.bodies[slot.body], *state, amount), part)

    def derive(self, thorough: bool = True) -> Derivation | None:
        """None if the answer isn't determined. A quick search tries no numeric roots.

        What earlier parts found may be used. Where a part brings a new given, an older one that would
        overdetermine the answer gives way.
        """
        if self.asked.predicate not in MEASURES and self.asked.predicate != "factor":
            return None
        lasting = self._recalled(
            [slot for slot in self.also_asked if slot.name in LASTING and slot.detail != "final"]
        )
        best = self._freshest(lasting, thorough)
        if (not best or best.supposed) and any(s not in self.statements.values() for s in self._once_given()):
            masses = [Slot(body, name) for body in range(len(self.bodies)) for name in LASTING[:2]]
            for slots in (masses, reversed(self.also_asked)):
                more = self._recalled(list(slots)) | lasting
                if len(more) > len(lasting) and (other := self._freshest(more, False)) and not other.supposed:
                    return other
        return best

    def used(self, derivation: Derivation) -> list[Statement]:
        """The givens whose values it uses, the facts that let its laws in, and the scalings."""
        index, conditions = self.network.index, derivation.conditions
        own = [
            statement
            for slot, statement in self.statements.items()
            if (index(slot) in derivation.givens if statement.amount else conditions >> index(slot) & 1)
        ]
        behind = [each for grounds in derivation.recalled.values() for each in grounds]
        return list(dict.fromkeys([*behind, *own, *self.scalings])) if behind else [*own, *self.scalings]

    def symbol_values(self, derivation: Derivation) -> dict[str, float]:
        """The numbers that stood for the problem's symbols, and for g and G."""
        return {"G": self.book.constant("G"), "g": self.book.constant("gravity"), **derivation.symbols}

    def _once_given(self) -> Iterator[Statement]:
        return (each for each in self.earlier if not isinstance(each.amount, Unknown))

    def _recalled(self, slots: list[Slot]) -> Recalled:
        """Each as the last part that asked for it left it, or else as it was before this part."""
        recalled: Recalled = {}
        for slot in slots if not self.symbolic else ():
            if slot in self.statements or slot == self.slot(self.asked):
                continue
            questions = [s for s in self.earlier if isinstance(s.amount, Unknown) and self.slot(s) == slot]
            asked = questions[-1] if questions else self.stating(slot, Unknown(), self.earlier[-1].part)
            end = max(i for i, each in enumerate(self.earlier) if each.part == asked.part) + 1
            if found := _answer(self.earlier[:end], asked, self.book):
                recalled[slot] = found
        return recalled

    def _freshest(self, recalled: Recalled, thorough: bool) -> Derivation | None:
        best = self._derived(recalled, thorough)
        index, part = self.network.index, self.asked.part
        fresh = {
            index(slot) for slot, each in self.statements.items() if each.part == part != "" and each.amount
        }
        for old in sorted(best.givens - fresh) if best and fresh - best.givens else ():
            slot = self.network.slots[old]
            rest = replace(self, statements={s: each for s, each in self.statements.items() if s != slot})
            other = rest._derived({s: found for s, found in recalled.items() if s != slot}, thorough=False)
            if best and other and len(fresh & other.givens) > len(fresh & best.givens):
                best = other
        return best

    def _derived(self, recalled: Recalled, thorough: bool) -> Derivation | None:
        amounts = {slot: statement.amount for slot, statement in self.statements.items()}
        facts = [slot for slot, amount in amounts.items() if amount is None]
        givens = {slot: amount.si for slot, amount in amounts.items() if isinstance(amount, Quantity)}
        lettered = {slot: amount for slot, amount in amounts.items() if isinstance(amount, Symbol)}
        if not lettered:
            found = self._changed(givens | {s: value for s, (value, _) in recalled.items()}, facts, thorough)
            if not found or not recalled:
                return found
            grounds = {self.network.index(slot): behind for slot, (_, behind) in recalled.items()}
            return replace(found, recalled={v: behind for v, behind in grounds.items() if v in found.givens})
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
    so_far: list[Statement] = []
    for part in sorted(dict.fromkeys(statement.part for statement in statements), key=bool):
        own = [statement for statement in statements if statement.part == part]
        so_far += own
        yield from (situation(so_far, asked, book) for asked in own if isinstance(asked.amount, Unknown))


def situation(statements: Sequence[Statement], asked: Statement, book: Lawbook) -> Situation:
    """`statements` are those up to the end of the part that asks, in the order of their parts."""
    about = [s for s in statements if s.predicate in FACTS or (s.predicate in MEASURES and s.amount)]
    bodies = tuple(dict.fromkeys(statement.body for statement in (*about, asked)))
    if len(bodies) > MOST_BODIES:
        raise Unsolved(f"there are {len(bodies)} bodies, and the laws take {MOST_BODIES} at most")
    held = without_answer(in_force(about, bodies), slot_of(asked, bodies), asked.part)
    earlier = tuple(statement for statement in about if statement.part != asked.part)
    also_asked = tuple(slot_of(each, bodies) for each in earlier if isinstance(each.amount, Unknown))
    scalings = [s for s in statements if s.predicate == "scaled" and s.body in bodies]
    own = [s for s in scalings if s.part == asked.part] or [s for s in scalings if not s.part]
    return Situation(book, bodies, asked, held, also_asked, tuple(own), earlier)


@lru_cache(maxsize=1024)
def _answer(
    statements: tuple[Statement, ...], asked: Statement, book: Lawbook
) -> tuple[float, list[Statement]] | None:
    part = situation(statements, asked, book)
    found = None if part.symbolic else part.derive(thorough=False)
    return (found.value, part.used(found)) if found and not found.supposed else None


@lru_cache(maxsize=1024)
def _stand_in(symbol: str, unit: str, draw: int) -> float:
    """A symbol stands for a number of no special size, the same wherever it occurs."""
    drawn = random.Random(f"{symbol}/{draw}").uniform(*_SYMBOL_RANGES.get(unit, (1.0, math.e**2)))
    return drawn * _BRISKER if draw % 2 and unit in ("m/s", "N") else drawn
