"""Which stated value holds at which moment."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import sympy

from nutsbolts.physics.mechanics.calculus_laws import T
from nutsbolts.physics.mechanics.calculus_motion import Condition
from nutsbolts.physics.mechanics.calculus_numbers import Expression
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.text.functions.readings import Reading
from nutsbolts.physics.text.functions.symbolic import stated_unit
from nutsbolts.physics.text.sought import Sought, Span

_STARTS = re.compile(r"\b(?:initial|start|begin|release|leav|set(?:s|ting)? off|from rest)", re.IGNORECASE)
_DURATION = re.compile(r"\b(?:for|after|during|over|within|first|to|through|by|distance of) (?:\w = )?$")
_DOMAIN = re.compile(
    r"(\d[\d.]{0,9})(?: [sm])? ?(?:[≤<⩽]|< =) ?([tx]) ?(?:[≤<⩽]|< =) ?(\d[\d.]{0,9}?)(?!\.?\d)"
)
_AT_THE_START = "velocity", "angular_velocity", "momentum", "kinetic_energy", "mechanical_energy"


class Stated(NamedTuple):
    """`places` are those that the facts name without saying what holds there."""

    conditions: tuple[Condition, ...]
    places: tuple[Expression, ...]
    domain: tuple[Expression, ...]

    @property
    def anchor(self) -> tuple[Expression, ...]:
        """Where the motion is known, or else zero."""
        return (self.conditions[0].place if self.conditions else sympy.S.Zero,)


def within(found: Sequence[Reading], span: Span) -> list[Reading]:
    return [reading for reading in found if span.start <= reading.start < span.end]


def stated_in(prose: str, sought: Sought, found: Sequence[Reading], variable: Expression) -> Stated:
    measured = "time" if variable == T else "position"
    conditions: list[Condition] = []
    places: tuple[Expression, ...] = ()
    bounds = _DOMAIN.search(prose)
    for fact in sought.facts:
        inside = [
            reading
            for reading in within(found, fact)
            if not isinstance(reading.value, str)
            and not (bounds and bounds.start() <= reading.start < bounds.end())
            and not (reading.in_words and (reading.name == "force" or _is_landmark(prose, reading)))
            and not (reading.name == "time" != measured and reading.value[0].is_zero)
        ]
        moments = [reading for reading in inside if reading.name == measured]
        bound = []
        for reading in inside:
            if reading.name != measured:
                moment = _moment_of(prose, reading, moments, inside[0].name == measured)
                if moment or _holds_at_start(fact.of(prose), reading):
                    bound.append(moment)
                    conditions.append(_condition(reading, moment.value[0] if moment else sympy.S.Zero))
        if any(moment not in bound for moment in moments):
            places = tuple(moment.value[0] for moment in moments if len(moments) == 2 or moment not in bound)
    domain = places if len(places) == 2 and variable == T else ()
    if bounds:
        scale = stated_unit(prose, measured, bounds[2])
        domain = tuple(sympy.Float(scale * float(bounds[end].rstrip("."))) for end in (1, 3))
    return Stated(tuple(conditions), places, domain)


def _is_landmark(prose: str, reading: Reading) -> bool:
    """The origin of `its distance from the origin` is no place that the body is at."""
    lead = prose[max(0, reading.start - 60) : reading.start]
    is_reference = re.search(r"\b(?:from|to|of) (?:the |a )?(?:fixed )?(?:point )?$", lead)
    return (
        reading.name == "position"
        and bool(is_reference)
        and not re.search(r"\b(?:start|moves|rest)\w* (?:\w+ )?from \w* ?\w* ?$", lead)
    )


def _moment_of(prose: str, reading: Reading, moments: list[Reading], moments_lead: bool) -> Reading | None:
    """A sentence puts its moments all before their values, or all after."""
    if reading.name != "work":
        moments = [moment for moment in moments if not _DURATION.search(prose[: moment.start][-20:])] or (
            [] if reading.in_words or _STARTS.search(prose[: reading.start][-40:]) else moments
        )
    earlier = [moment for moment in moments if moment.start < reading.start]
    later = moments[len(earlier) :]
    nearest = earlier[-1:] + later[:1] if moments_lead else later[:1] + earlier[-1:]
    return nearest[0] if nearest else None


def _holds_at_start(sentence: str, reading: Reading) -> bool:
    if _STARTS.search(sentence) or reading.name in _AT_THE_START:
        return True
    if not reading.in_words:
        raise Unsolved(
            f"the text doesn't say when the stated {reading.name.replace('_', ' ') or 'energy'} holds"
        )
    return False


def _condition(reading: Reading, place: Expression) -> Condition:
    if isinstance(reading.value, str) or not reading.name:
        raise Unsolved("a stated value is unclear")
    return Condition(reading.name, reading.value, place)
