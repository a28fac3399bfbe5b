"""Proportional reasoning: what becomes of one quantity as others are scaled."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from nutsbolts.physics.language.predicates import MEASURES, Measure
from nutsbolts.physics.mechanics.network import Link, Network, Slot
from nutsbolts.physics.mechanics.search import SAME, Derivation, signed

_LEAVING = {"to_rest", "thrown_up", "thrown_down", "launched_level", "launched_at_angle"}
_ARRIVING = {"from_rest", "dropped"}
_MOTION = {"speed", "angular_speed", "kinetic_energy", "momentum", "heading", "vertical_speed"}
_RELEASED = {("from_rest", ""), ("speed", "final"), ("thrown_up", "")}
_CAUGHT = {("to_rest", ""), ("speed", "initial")}
_STAND_INS = (0.53, -0.017), (0.71, -0.029)
"""For each of two trials, the first stand-in and the step to the next."""


@dataclass(frozen=True)
class Proportion(Derivation):
    """The wanted quantity grows `ratio` times. `values` are those before the change.

    `base` derives what the quantity was, unless only the ratio is asked for.
    """

    ratio: float = 1.0
    base: Derivation | None = None

    @property
    def value(self) -> float:
        return self.ratio * (self.base.value if self.base else 1.0)

    @property
    def links(self) -> tuple[Link, ...]:
        return (*self.base.chain, *self.chain) if self.base else self.chain

    @property
    def start(self) -> dict[int, float]:
        made = {link.target for link in self.chain}
        return {variable: value for variable, value in self.values.items() if variable not in made}

    @cached_property
    def givens(self) -> frozenset[int]:
        own = self.variables - {link.target for link in self.chain} - self.cancelled
        return own | self.base.givens if self.base else own


def moment(body: int, measure: Measure, stated: Collection[Slot]) -> Slot:
    """The state that is meant where a measure is scaled: the speed of a launch, or that after a fall."""
    name = measure.name
    if not measure.changes:
        return Slot(body, name)
    if len(same := [slot for slot in stated if slot[:2] == (body, name)]) == 1:
        return same[0]
    own = {slot[1:] for slot in stated if slot.body == body}
    if name == "stretch" and own & _RELEASED:
        return Slot(body, name, "initial")
    if name == "stretch" and own & _CAUGHT:
        return Slot(body, name, "final")
    facts = {slot.name for slot in stated if slot.body == body} if name in _MOTION else set()
    return Slot(body, name, "initial" if facts & _LEAVING else "final" if facts & _ARRIVING else "now")


def changes(
    givens: Mapping[Slot, float], facts: Collection[Slot]
) -> tuple[dict[Slot, float], dict[Slot, float]]:
    """Each pair of an initial and a final value as a scaling, and the givens with the first for the pair."""
    factors, rest = {}, dict(givens)
    for slot, before in givens.items():
        if slot.detail == "initial" and before * givens.get(final := slot._replace(detail="final"), 0) > 0:
            scaled = moment(slot.body, MEASURES[slot.name], facts)
            factors[scaled] = rest.pop(final) / before
            rest[scaled] = rest.pop(slot)
    return factors, rest


def rescaled(base: Derivation, factors: Mapping[int, float]) -> Derivation | None:
    """The same chain, where all that is scaled lies on it."""
    changed = {variable for variable, factor in factors.items() if factor != 1}
    if base.matched is not None or not changed <= base.variables | {base.wanted}:
        return None
    values = base.network.follow(base.chain, base.start, factors)
    return replace(base, values=values, factors=factors) if values else None


def proportion(
    network: Network,
    givens: Mapping[Slot, float],
    facts: Collection[Slot],
    wanted: Slot,
    factors: Mapping[Slot, float],
) -> Proportion | None:
    """None unless the ratio is the same whatever the quantities that aren't stated."""
    index, target, book = network.index, network.index(wanted), network.book
    context = [*facts, *givens]
    topics = network.mask([*context, *factors], wanted)
    steady = dict.fromkeys(moment(s.body, book.measure(s.name), context) for s in network.steady(topics))
    stated = {s: value for s, value in givens.items() if s in factors or (s in steady and s != wanted)}
    spare = [slot for slot in steady if slot != wanted and slot not in stated and slot not in factors]
    unstated = [slot for slot in (*factors, *spare) if slot not in stated]
    mask = network.mask([*stated, *factors, *facts], wanted)
    trials = [
        signed(network, stated | {slot: first + i * step for i, slot in enumerate(unstated)}, mask)
        for first, step in _STAND_INS
    ]
    known = {index(slot): trials[0][index(slot)] for slot in (*stated, *factors)}
    chain = network.chain(known, mask, target, {index(slot): trials[0][index(slot)] for slot in spare})
    if not chain or any(link.instance.law.supposed for link in chain):
        return None
    scaled = {index(slot): factor for slot, factor in factors.items()}
    pairs = [(network.follow(chain, trial), network.follow(chain, trial, scaled)) for trial in trials]
    ratios = [
        after[target] / before[target] for before, after in pairs if before and after and before[target]
    ]
    if len(ratios) < len(trials) or not math.isclose(*ratios, rel_tol=SAME):
        return None
    free = frozenset(map(index, unstated)) - {link.target for link in chain}
    return Proportion(
        network, mask, target, tuple(chain), pairs[0][0] or {}, free, factors=scaled, ratio=ratios[0]
    )
