"""Finding a derivation: straight from the givens, through what cancels, or by a numeric root."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.mechanics.network import Link, Network, Slot

_MAY_CANCEL = ("mass",), ("radius",), ("mass", "radius"), ("time",), ("length",), ("area",)
_STAND_INS = 1.37, 2.91
SAME = 1e-6
_TRIALS = np.geomspace(1e-7, 1e9, 65).tolist()
_ANGLE_TRIALS = np.linspace(1e-3, math.pi / 2 - 1e-3, 40).tolist()
_BISECTIONS = 50


@dataclass(frozen=True)
class Derivation:
    """`values` has every variable on the chain. Those in `cancelled` hold stand-ins, which don't matter.

    With a `matched` given, the chain leads from the wanted value to that given, and was solved backwards.
    `factors` are what scaled variables were multiplied by, and `symbols` the numbers that stood for symbols.
    """

    network: Network
    wanted: int
    chain: tuple[Link, ...]
    values: Mapping[int, float]
    cancelled: frozenset[int] = frozenset()
    matched: int | None = None
    factors: Mapping[int, float] = field(default_factory=dict)
    symbols: Mapping[str, float] = field(default_factory=dict)

    @property
    def value(self) -> float:
        return self.values[self.wanted]

    @property
    def links(self) -> tuple[Link, ...]:
        """All that the answer rests on."""
        return self.chain

    @cached_property
    def variables(self) -> frozenset[int]:
        return frozenset(variable for link in self.chain for variable in link.instance.variables)

    @property
    def start(self) -> dict[int, float]:
        """The values that the chain starts from, before any scaling."""
        made = {link.target for link in self.chain}
        return {v: value / (self.factors.get(v) or 1) for v, value in self.values.items() if v not in made}

    @cached_property
    def givens(self) -> frozenset[int]:
        """The given values that it uses."""
        made = {link.target for link in self.chain} - {self.matched}
        return (
            self.variables - made - self.cancelled - {self.wanted} if self.chain else frozenset({self.wanted})
        )

    @cached_property
    def conditions(self) -> int:
        """The mask of all that its laws could need."""
        mask = 0
        for need in (need for link in self.links for need in link.instance.needs):
            mask |= need
        return mask

    @property
    def cost(self) -> int:
        return sum(link.instance.law.cost for link in self.links)


def derive(
    network: Network,
    givens: Mapping[Slot, float],
    mentioned: Collection[Slot],
    wanted: Slot,
    thorough: bool = True,
) -> Derivation | None:
    """`mentioned` are the facts, and what else is asked for. Only a `thorough` search tries numeric roots."""
    positive = network.book.positive
    known = {network.index(s): abs(value) if s.name in positive else value for s, value in givens.items()}
    mask, target = network.mask([*givens, *mentioned, wanted]), network.index(wanted)
    best = None
    for found in _attempts(network, known, mask, target, thorough):
        supposed = any(link.instance.law.supposed for link in found.chain)
        if found.value == 0 and any(link.instance.law.assumed for link in found.chain):
            continue  # Nothing but the defaults speaks for it.
        if not supposed:
            return found
        best = best or found
    return best


def _attempts(
    network: Network, known: Mapping[int, float], mask: int, target: int, thorough: bool
) -> Iterator[Derivation]:
    if (chain := network.chain(known, mask, target)) is not None:
        yield Derivation(network, target, tuple(chain), network.follow(chain, known) or {})
    cancelling = [
        free
        for names in _MAY_CANCEL[: None if thorough else 1]
        if not (free := frozenset(network.index(Slot(0, name)) for name in names)) & {target, *known}
    ]
    for free in cancelling:
        first, second = ({**known, **dict.fromkeys(free, stand_in)} for stand_in in _STAND_INS)
        if not (chain := network.chain(first, mask, target)):
            continue
        values, others = network.follow(chain, first), network.follow(chain, second)
        if values and others and math.isclose(values[target], others[target], rel_tol=SAME):
            yield Derivation(network, target, tuple(chain), values, free)
    if thorough:
        for free in (frozenset[int](), *cancelling[:1]):
            for matched in known:
                if found := _backwards(network, known, mask, target, matched, free):
                    yield found


def _backwards(
    network: Network, known: Mapping[int, float], mask: int, target: int, matched: int, free: frozenset[int]
) -> Derivation | None:
    """The one value of the target from which the laws give back the matched given."""
    rest = {variable: value for variable, value in known.items() if variable != matched}
    chain = network.chain({**rest, **dict.fromkeys([target, *free], 1.0)}, mask, matched, checked=False)
    if not chain or all(target not in link.instance.variables for link in chain):
        return None
    trials = _ANGLE_TRIALS if MEASURES[network.slots[target].name].unit == "rad" else _TRIALS
    solved = []
    for stand_in in _STAND_INS[: 2 if free else 1]:
        start = rest | dict.fromkeys(free, stand_in)

        def excess(guess: float, start: dict[int, float] = start) -> float:
            values = network.follow(chain, start | {target: guess})
            return values[matched] - known[matched] if values else math.nan

        signs = np.sign([excess(trial) for trial in trials])
        crossings = np.flatnonzero(signs[:-1] * signs[1:] < 0)
        if len(crossings) != 1:
            return None
        low, high = trials[crossings[0]], trials[crossings[0] + 1]
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            low, high = (middle, high) if excess(middle) * signs[crossings[0]] > 0 else (low, middle)
        if not abs(excess(low)) <= SAME * abs(known[matched]):  # A pole changes the sign too.
            return None
        solved.append(network.follow(chain, start | {target: low}) or {})
    if not math.isclose(solved[0][target], solved[-1][target], rel_tol=SAME):
        return None
    return Derivation(network, target, tuple(chain), solved[0], free, matched)
