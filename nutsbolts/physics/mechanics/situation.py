"""What holds in one part of a problem, and the derivation of what it asks."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from nutsbolts.physics.language.predicates import FACTS, MEASURES, STATES
from nutsbolts.physics.language.statements import Quantity, Statement, Symbol, Unknown
from nutsbolts.physics.mechanics.lawbook import MOST_BODIES, Lawbook
from nutsbolts.physics.mechanics.network import Network, Slot, network
from nutsbolts.physics.mechanics.search import Derivation, derive
from nutsbolts.physics.mechanics.solution import Unsolved

_LASTING = {"spring_constant", "moment_of_inertia", "young_modulus", "kinetic_coefficient", "static_coefficient"}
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
    scalings: tuple[Statement, ...] = field(default=())

    @property
    def network(self) -> Network:
        return network(self.book, len(self.bodies))

    @property
    def symbolic(self) -> bool:
        return any(isinstance(statement.amount, Symbol) for statement in self.statements.values())

    def slot(self, statement: Statement) -> Slot:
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
        """The givens whose values it uses, and the facts that its laws could need."""
        index, conditions = self.network.index, derivation.conditions
        return [
            statement
            for slot, statement in self.statements.items()
            if (index(slot) in derivation.givens if statement.amount else conditions >> index(slot) & 1)
        ]

    def _derived(self, thorough: bool) -> Derivation | None:
        facts = [slot for slot, statement in self.statements.items() if statement.amount is None]
        for draw in range(_SYMBOL_DRAWS if self.symbolic else 1):
            givens = {
                slot: _value(statement.amount, MEASURES[slot.name].unit, draw)
                for slot, statement in self.statements.items()
                if isinstance(statement.amount, Quantity | Symbol)
            }
            if found := derive(self.network, givens, [*facts, *self.also_asked], self.slot(self.asked), thorough):
                return found
        return None


def situations(statements: Sequence[Statement], book: Lawbook) -> Iterator[Situation]:
    """One for each statement that asks. A part's statements hold from there on, until one is restated."""
    parts = sorted(dict.fromkeys(statement.part for statement in statements), key=bool)
    for number, part in enumerate(parts):
        so_far = [statement for earlier in parts[: number + 1] for statement in statements if statement.part == earlier]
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
            held = {s: old for s, old in held.items() if old.part == statement.part or not _withdraws(slot, s)}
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
    if statement.predicate in ("scaled", "factor"):
        name = str(statement.arguments[1])
        return Slot(body, name, STATES[-1] if MEASURES[name].changes else "")
    choice = statement.arguments[1] if statement.predicate in FACTS and statement.arguments[1:] else ""
    return Slot(body, statement.predicate, statement.state or str(choice))


def _withdraws(new: Slot, old: Slot) -> bool:
    if new.body != old.body:
        return False
    if new.name == old.name:
        return new.name in FACTS
    same_speed = {new.name, old.name} == {"speed", "reverse_speed"} and new.detail == old.detail
    stops = {new[1:], old[1:]} in ({("to_rest", ""), ("speed", "final")}, {("from_rest", ""), ("speed", "initial")})
    return same_speed or stops or any({new.name, old.name} <= rivals for rivals in _RIVALS)


def _earlier_answer(statements: Sequence[Statement], asked: Statement, book: Lawbook) -> Statement | None:
    last = max(i for i, statement in enumerate(statements) if statement.part == asked.part)
    earlier = situation(statements[: last + 1], asked, book)
    if earlier.symbolic or not (found := earlier.derive(thorough=False)):
        return None
    answer = Quantity(found.value, MEASURES[asked.predicate].unit)
    return replace(asked, arguments=(*asked.arguments[:-1], answer))


def _value(amount: Quantity | Symbol, unit: str, draw: int) -> float:
    """A symbol stands for a number of no special size, the same wherever it occurs."""
    if isinstance(amount, Quantity):
        return amount.si
    low, high = _SYMBOL_RANGES.get(unit, (1.0, math.e**2))
    return amount.times * random.Random(f"{amount.name}/{draw}").uniform(low, high)
