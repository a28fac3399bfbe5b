"""The laws, instantiated for some number of bodies, and the cheapest chain of them to a wanted value."""

import heapq
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations, product
from typing import Any, NamedTuple

from nutsbolts.physics.language.predicates import FACTS, STATES, Measure
from nutsbolts.physics.mechanics.lawbook import ALONE, Law, Lawbook, Name

_ROUNDING = 1e-9


class Slot(NamedTuple):
    """A variable or a condition of one body. `detail` is a state, a fact's choice, or empty."""

    body: int
    name: str
    detail: str = ""


@dataclass(frozen=True, eq=False)
class Instance:
    """A law of particular bodies. Its conditions are masks of the bits of `Network.index`."""

    law: Law
    variables: tuple[int, ...]
    needs: tuple[int, ...]
    unless: int


class Link(NamedTuple):
    """An instance, solved for the variable at this position."""

    instance: Instance
    position: int

    @property
    def target(self) -> int:
        return self.instance.variables[self.position]


class Network:
    def __init__(self, book: Lawbook, bodies: int) -> None:
        self.book, self.bodies = book, bodies
        self.slots: list[Slot] = []
        self._indices: dict[Slot, int] = {}
        self._users: dict[int, list[Instance]] = {}
        instances = [instance for law in book.laws for instance in self._instances(law)]
        self._constants = [instance for instance in instances if len(instance.variables) == 1]
        self._steady = [
            (body, name, self._conditions(need, {"": body}))
            for name, need in book.steady
            for body in range(bodies)
        ]
        for instance in instances:
            for variable in instance.variables:
                self._users.setdefault(variable, []).append(instance)

    def index(self, slot: Slot) -> int:
        if slot not in self._indices:
            self._indices[slot] = len(self.slots)
            self.slots.append(slot)
        return self._indices[slot]

    def measure(self, variable: int) -> Measure:
        return self.book.measure(self.slots[variable].name)

    def mask(self, mentioned: Iterable[Slot]) -> int:
        """The conditions that hold where these are stated or asked for."""
        mask = (self.bodies == 1) << self.index(Slot(0, ALONE))
        for slot in mentioned:
            mask |= 1 << self.index(slot) | 1 << self.index(Slot(slot.body, slot.name))
        return mask

    def steady(self, mask: int) -> list[tuple[int, str]]:
        """Each body and measure that is taken to stay the same, where these conditions hold."""
        return [(body, name) for body, name, need in self._steady if not need or need & mask]

    def chain(
        self,
        known: Mapping[int, float],
        mask: int,
        wanted: int,
        spare: Mapping[int, float] | None = None,
        checked: bool = True,
    ) -> list[Link] | None:
        """Knuth's generalisation of Dijkstra's search. If `checked`, each step must give a physical value.

        With `spare` values, nothing is supposed: where the search runs dry, it takes the next that is still open.
        """
        reserve = list(reversed(spare or {}))
        values: dict[int, float] = {}
        costs: dict[int, int] = {}
        links: dict[int, Link | None] = {}
        agenda: list[tuple[int, int, int, Link | None]] = [(0, i, v, None) for i, v in enumerate(known)]
        turn = len(agenda)
        for instance in self._constants:
            if _holds(instance, mask):
                heapq.heappush(agenda, (instance.law.cost, turn := turn + 1, *_solving(instance, 0)))
        start = {**(spare or {}), **known}
        while agenda or reserve:
            cost, _, variable, link = heapq.heappop(agenda) if agenda else (0, 0, reserve.pop(), None)
            if variable in values or (link and (variable in known or (spare and link.instance.law.supposed))):
                continue
            value = start[variable] if link is None else self.step(link, values) if checked else 1.0
            if value is None:
                continue
            values[variable], costs[variable], links[variable] = value, cost, link
            if variable == wanted:
                return list(dict.fromkeys(_ancestry(links, wanted)))
            for instance in self._users.get(variable, ()):
                if instance.unless & mask:
                    continue
                open_ = [i for i, other in enumerate(instance.variables) if other not in values]
                if len(open_) == 1 and open_[0] in instance.law.gives and _holds(instance, mask):
                    total = instance.law.cost + sum(costs.get(other, 0) for other in instance.variables)
                    heapq.heappush(agenda, (total, turn := turn + 1, *_solving(instance, open_[0])))
        return None

    def step(self, link: Link, values: Mapping[int, float]) -> float | None:
        """None where the law gives no real value, or a negative one for what must be positive."""
        instance = link.instance
        try:
            value = instance.law.equation.solver(link.position)(*map(values.get, instance.variables))
        except (ArithmeticError, ValueError, TypeError):  # The last, from a complex root within.
            return None
        if isinstance(value, complex) or not math.isfinite(value):
            return None
        if value < 0 and self.slots[link.target].name in self.book.positive:
            return 0.0 if value > -_ROUNDING * min(map(abs, values.values()), default=0) else None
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

    def _instances(self, law: Law) -> Iterator[Instance]:
        if law.bodies not in (0, self.bodies) or not law.gives:
            return
        names = (*law.variables, *law.unless, *(name for need in law.needs for name in need))
        everyone = range(self.bodies)
        casts = (
            permutations(everyone, 2)
            if any(n.body == "B" for n in names)
            else zip(everyone, everyone, strict=True)
        )
        changing = any(not name.state and self.book.measure(name.base).changes for name in law.variables)
        for (own, other), state in product(casts, STATES if changing else [""]):
            cast = {"": own, "A": own, "B": other} | {f"b{i}": i for i in everyone}
            yield Instance(
                law,
                tuple(self._variable(name, cast, state) for name in law.variables),
                tuple(self._conditions(need, cast) for need in law.needs),
                self._conditions(law.unless, cast),
            )

    def _variable(self, name: Name, cast: Mapping[str, int], state: str) -> int:
        changes = name.base not in FACTS and self.book.measure(name.base).changes
        return self.index(Slot(cast[name.body], name.base, (name.state or state) if changes else ""))

    def _conditions(self, names: Iterable[Name], cast: Mapping[str, int]) -> int:
        slots = {Slot(0 if n.base == ALONE else cast[n.body], n.base, n.state or n.choice) for n in names}
        return sum(1 << self.index(slot) for slot in slots)


network = lru_cache(maxsize=16)(Network)


def _holds(instance: Instance, mask: int) -> bool:
    return not instance.unless & mask and all(need & mask for need in instance.needs)


def _solving(instance: Instance, position: int) -> tuple[int, Link]:
    return instance.variables[position], Link(instance, position)


def _ancestry(links: Mapping[int, Any], variable: int) -> Iterator[Link]:
    if link := links[variable]:
        for other in link.instance.variables:
            if other != variable:
                yield from _ancestry(links, other)
        yield link
