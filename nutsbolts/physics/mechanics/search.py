"""Finding a derivation: straight from the givens, through what cancels, or by a numeric root."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from nutsbolts.physics.language.statements import Statement
from nutsbolts.physics.mechanics.network import Link, Network, Slot

SAME = 1e-6
"""Two values that differ by less than this share are one."""

_MAY_CANCEL = ("mass",), ("mass", "radius"), ("radius",), ("time",), ("length",), ("area",)
_UNSIGNED = "mass", "load_mass", "density", "radius", "diameter", "kinetic_coefficient", "static_coefficient"
"""No choice of axis makes these negative."""
_STAND_INS = 1.37, 2.91
_EXTREMES = 2.91e-30, 2.91e30
"""What cancels must do so at any size, or a ton beside an atom would seem not to matter."""
_TRIALS = [10 ** (power / 4) for power in range(-28, 37)]
_ANGLE_TRIALS = [math.pi / 2 * step / 40 for step in (0.01, *range(1, 40), 39.99)]
_BISECTIONS = 50


@dataclass(frozen=True)
class Derivation:
    """`values` has every variable on the chain. Those in `cancelled` hold stand-ins, which don't matter.

    With a `matched` given, the chain leads from the wanted value to that given, and was solved backwards.
    `mask` has the conditions that held. `factors` are what scaled variables were multiplied by, `symbols` the
    numbers that stood for symbols, and `recalled` the statements behind each value from an earlier part.
    """

    network: Network
    mask: int
    wanted: int
    chain: tuple[Link, ...]
    values: Mapping[int, float]
    cancelled: frozenset[int] = frozenset()
    matched: int | None = None
    factors: Mapping[int, float] = field(default_factory=dict)
    symbols: Mapping[str, float] = field(default_factory=dict)
    recalled: Mapping[int, list[Statement]] = field(default_factory=dict)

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
        return {v: value / self.factors.get(v, 1) for v, value in self.values.items() if v not in made}

    @cached_property
    def givens(self) -> frozenset[int]:
        """The given values that it uses."""
        made = {link.target for link in self.chain} - {self.matched}
        return (
            self.variables - made - self.cancelled - {self.wanted} if self.chain else frozenset({self.wanted})
        )

    @cached_property
    def conditions(self) -> int:
        """The mask of those that let its laws in."""
        return self.network.grounds(self.links, self.mask)

    @property
    def cost(self) -> int:
        return sum(link.instance.law.cost for link in self.links)

    @property
    def supposed(self) -> bool:
        return any(link.instance.law.supposed for link in self.links)


def derive(
    network: Network,
    givens: Mapping[Slot, float],
    mentioned: Collection[Slot],
    wanted: Slot,
    thorough: bool = True,
) -> Derivation | None:
    """`mentioned` are the facts, and what else is asked for. Only a `thorough` search tries numeric roots."""
    if any(value < 0 and slot.name in _UNSIGNED for slot, value in givens.items()):
        return None
    mask, target = network.mask([*givens, *mentioned], wanted), network.index(wanted)
    best = None
    for found in _attempts(network, signed(network, givens, mask), mask, target, thorough):
        if not found.supposed:
            return found
        best = best or found
    return best


def signed(network: Network, givens: Mapping[Slot, float], mask: int) -> dict[int, float]:
    """The givens with the signs that the laws expect, unless the problem has an axis of its own."""
    positive = network.book.positive
    values = {slot: abs(value) if slot.name in positive else value for slot, value in givens.items()}
    opposed = network.opposed(mask) if min(values.values(), default=0) >= 0 else []
    return {network.index(slot): -value if slot in opposed else value for slot, value in values.items()}


def _attempts(
    network: Network, known: Mapping[int, float], mask: int, target: int, thorough: bool
) -> Iterator[Derivation]:
    cancelling = [
        frozenset(network.index(Slot(0, name)) for name in names) - {target, *known}
        for names in _MAY_CANCEL[: None if thorough else 1]
    ]
    for free in dict.fromkeys(cancelling):
        spare = dict.fromkeys(free, _STAND_INS[0])
        if (chain := network.chain(known, mask, target, spare)) is None:
            continue
        used = (free & {v for link in chain for v in link.instance.variables}) - {
            link.target for link in chain
        }
        values = network.follow(chain, {**known, **{v: spare[v] for v in used}}) or {}
        trials = (network.follow(chain, {**known, **dict.fromkeys(used, size)}) for size in _EXTREMES if used)
        if all(others and math.isclose(values[target], others[target], rel_tol=SAME) for others in trials):
            yield Derivation(network, mask, target, tuple(chain), values, used)
        elif free == cancelling[0] and (chain := network.chain(known, mask, target)):
            yield Derivation(network, mask, target, tuple(chain), network.follow(chain, known) or {})
    if thorough and target not in known:
        for free in dict.fromkeys([frozenset[int](), cancelling[0]]):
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
    trials = _ANGLE_TRIALS if network.measure(target).unit == "rad" else _TRIALS
    solved = []
    for stand_in in _STAND_INS[: 2 if free else 1]:
        start = rest | dict.fromkeys(free, stand_in)

        def excess(guess: float, start: dict[int, float] = start) -> float:
            values = network.follow(chain, start | {target: guess})
            return values[matched] - known[matched] if values else math.nan

        if (root := _only_root(excess, trials, SAME * abs(known[matched]))) is None:
            return None
        solved.append(network.follow(chain, start | {target: root}) or {})
    if not math.isclose(solved[0][target], solved[-1][target], rel_tol=SAME):
        return None
    return Derivation(network, mask, target, tuple(chain), solved[0], free, matched)


def _only_root(function: Callable[[float], float], trials: list[float], noise: float) -> float | None:
    """None unless the sign changes just once along the trials, by more than noise, and not at a pole."""
    points = [(trial, function(trial)) for trial in trials]
    crossings = [(left, right) for left, right in pairwise(points) if left[1] and left[1] * right[1] <= 0]
    if len(crossings) != 1:
        return None
    (low, at_low), (high, at_high) = crossings[0]
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if function(middle) * at_low > 0 else (low, middle)
    return low if abs(function(low)) <= noise < abs(at_low - at_high) else None
