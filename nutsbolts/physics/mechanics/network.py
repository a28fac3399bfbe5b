"""The laws, instantiated for some number of bodies, and the cheapest chain of them to a wanted value."""

import heapq
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations, product
from typing import NamedTuple

from nutsbolts.physics.language.predicates import STATES, Measure
from nutsbolts.physics.mechanics.lawbook import ASKED, COMPANIES, COSTS, Guard, Law, Lawbook, Name

_ROUNDING = 1e-9
_SPARE_COST = COSTS["suppose"] - 1


class Slot(NamedTuple):
    """A variable or a condition of one body. `detail` is a state, a fact's choice, or empty."""

    body: int
    name: str
    detail: str = ""


class Gate(NamedTuple):
    """A guard of particular bodies, as masks of the bits of `Network.index`."""

    needs: tuple[int, ...]
    unless: int

    def opens(self, mask: int) -> bool:
        return not self.unless & mask and all(map(mask.__and__, self.needs))


@dataclass(frozen=True, eq=False)
class Instance:
    """A law of particular bodies."""

    law: Law
    variables: tuple[int, ...]
    gate: Gate


class Link(NamedTuple):
    """An instance, solved for the variable at this position."""

    instance: Instance
    position: int

    @property
    def target(self) -> int:
        return self.instance.variables[self.position]


class Network:
    """Variables and conditions are numbered: `slots` says what each number is."""

    def __init__(self, book: Lawbook, bodies: int) -> None:
        self.book, self.bodies = book, bodies
        self.slots: list[Slot] = []
        self._indices: dict[Slot, int] = {}
        self._cases = [(1 << self.index(slot), gate) for slot, gate in self._gated(book.cases)]
        self._steady, self._opposed = self._gated(book.steady), self._gated(book.opposed)
        self._company = 1 << self.index(Slot(0, COMPANIES[bodies])) if bodies in COMPANIES else 0
        self._instances = [instance for law in book.laws for instance in self._instantiated(law)]
        self._sizes = [len(instance.variables) for instance in self._instances]
        self._users: dict[int, list[int]] = {}
        self._constants: dict[int, list[Instance]] = {}
        for number, instance in enumerate(self._instances):
            if len(instance.variables) == 1:  # Filed under the first thing that it needs.
                self._constants.setdefault((*instance.gate.needs, -1)[0], []).append(instance)
            for variable in instance.variables:
                self._users.setdefault(variable, []).append(number)

    def index(self, slot: Slot) -> int:
        if slot not in self._indices:
            self._indices[slot] = len(self.slots)
            self.slots.append(slot)
        return self._indices[slot]

    def measure(self, variable: int) -> Measure:
        return self.book.measure(self.slots[variable].name)

    def mask(self, stated: Iterable[Slot], wanted: Slot) -> int:
        """The conditions that hold where these are stated, and that is asked for."""
        mask = self._company
        asked = (Slot(wanted.body, wanted.name, detail + ASKED) for detail in ("", wanted.detail))
        for slot in (*stated, wanted, *asked):
            mask |= 1 << self.index(slot) | 1 << self.index(Slot(slot.body, slot.name))
        for case, gate in self._cases:
            if gate.opens(mask):
                mask |= case
        return mask

    def grounds(self, chain: Iterable[Link], mask: int) -> int:
        """The conditions that let these laws in, and those that made their cases hold."""
        found = 0
        for need in (need for link in chain for need in link.instance.gate.needs):
            found |= need & mask
        for case, gate in reversed(self._cases):
            if case & found and all(map(mask.__and__, gate.needs)):
                for need in gate.needs:
                    found |= need & mask
        return found

    def steady(self, mask: int) -> list[Slot]:
        """What is taken to stay the same as other things are scaled. The states are left empty."""
        return [slot for slot, gate in self._steady if gate.opens(mask)]

    def opposed(self, mask: int) -> list[Slot]:
        """What acts against the motion, though the problem may give only its size."""
        return [slot for slot, gate in self._opposed if gate.opens(mask)]

    def chain(
        self,
        known: Mapping[int, float],
        mask: int,
        wanted: int,
        spare: Mapping[int, float] | None = None,
        checked: bool = True,
    ) -> list[Link] | None:
        """Knuth's generalisation of Dijkstra's search. If `checked`, each step must give a physical value.

        Before it supposes anything, it takes in turn each of the `spare` values that it hasn't found.
        """
        start = {**known, **(spare or {})}
        values: dict[int, float] = {}
        costs: dict[int, int] = {}
        links: dict[int, Link | None] = {}
        lacking = self._sizes.copy()
        agenda: list[tuple[int, int, int, Link | None]]
        agenda = [(0 if v in known else _SPARE_COST, turn, v, None) for turn, v in enumerate(start)]
        for need, constants in self._constants.items():
            for instance in constants if need & mask else ():
                if instance.gate.opens(mask):
                    agenda.append((instance.law.cost, len(agenda), instance.variables[0], Link(instance, 0)))
        heapq.heapify(agenda)
        turn = len(agenda)
        while agenda:
            cost, _, variable, link = heapq.heappop(agenda)
            if variable in values:
                continue
            value = start[variable] if link is None else self.step(link, values) if checked else 1.0
            if value is None:
                continue
            values[variable], costs[variable], links[variable] = value, cost if link else 0, link
            if variable == wanted:
                chain = list(_ancestry(links, wanted, set()))
                if value or not any(each.instance.law.assumed for each in chain):
                    return chain
                del values[wanted], costs[wanted]  # Nothing but the defaults speaks for this 0.
                continue
            for number in self._users.get(variable, ()):
                lacking[number] -= 1
                if lacking[number] == 1 and (instance := self._instances[number]).gate.opens(mask):
                    for position in instance.law.gives:
                        if (target := instance.variables[position]) not in values:
                            total = instance.law.cost + sum(
                                [costs.get(other, 0) for other in instance.variables]
                            )
                            heapq.heappush(
                                agenda, (total, turn := turn + 1, target, Link(instance, position))
                            )
        return None

    def step(self, link: Link, values: Mapping[int, float]) -> float | None:
        """None where the law gives no real value, or one that the quantity can't have."""
        instance, position = link
        try:
            value = instance.law.equation.solver(position)(*map(values.get, instance.variables))
            if not math.isfinite(value):
                return None
        except (ArithmeticError, ValueError, TypeError):  # The last, from a complex root.
            return None
        if value <= 0:
            name = self.slots[link.target].name
            if name in self.book.nonzero:
                return None
            if value < 0 and name in self.book.positive:
                scale = max((abs(values.get(other, 0)) for other in instance.variables), default=0)
                return 0.0 if value > -_ROUNDING * min(scale, 1) else None
        return float(value)

    def follow(
        self, chain: Iterable[Link], known: Mapping[int, float], factors: Mapping[int, float] | None = None
    ) -> dict[int, float] | None:
        """Every value along a chain. One that has a factor is multiplied by it as soon as it is known."""
        values = {v: value * factors.get(v, 1) for v, value in known.items()} if factors else dict(known)
        for link in chain:
            if (value := self.step(link, values)) is None:
                return None
            values[link.target] = value * factors.get(link.target, 1) if factors else value
        return values

    def _instantiated(self, law: Law) -> Iterator[Instance]:
        if law.bodies not in (0, self.bodies):
            return
        changing = any(not name.state and self.book.measure(name.base).changes for name in law.variables)
        for cast, state in product(
            self._casts(*law.variables, *law.guard.names), STATES if changing else [""]
        ):
            variables = tuple(self._variable(name, cast, state) for name in law.variables)
            yield Instance(law, variables, self._gate(law.guard, cast))

    def _gated(self, declared: Iterable[tuple[Name, Guard]]) -> list[tuple[Slot, Gate]]:
        return [
            (Slot(cast[name.body], name.base), self._gate(guard, cast))
            for name, guard in declared
            for cast in self._casts(name, *guard.names)
        ]

    def _casts(self, *names: Name) -> Iterator[dict[str, int]]:
        """Each way to give the roles to the bodies."""
        roles, everyone = {name.body for name in names}, range(self.bodies)
        for own, other in permutations(everyone, 2) if "B" in roles else zip(everyone, everyone, strict=True):
            cast = {"": own, "A": own, "B": other} | {f"b{i}": i for i in everyone}
            if roles <= cast.keys():
                yield cast

    def _variable(self, name: Name, cast: Mapping[str, int], state: str) -> int:
        changes = self.book.measure(name.base).changes
        return self.index(Slot(cast[name.body], name.base, (name.state or state) if changes else ""))

    def _gate(self, guard: Guard, cast: Mapping[str, int]) -> Gate:
        def bits(names: Iterable[Name]) -> int:
            slots = {
                Slot(0 if n.base in COMPANIES.values() else cast[n.body], n.base, n.state + n.choice)
                for n in names
            }
            return sum(1 << self.index(slot) for slot in slots)

        return Gate(tuple(map(bits, guard.needs)), bits(guard.unless))


network = lru_cache(maxsize=16)(Network)


def _ancestry(links: Mapping[int, Link | None], variable: int, seen: set[int]) -> Iterator[Link]:
    if variable not in seen and (link := links[variable]):
        seen.add(variable)
        for other in link.instance.variables:
            yield from _ancestry(links, other, seen)
        yield link
