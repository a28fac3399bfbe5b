"""The vectors that a text states, by components or by a size and a bearing; and the amounts left over."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.language.units import dimension, size
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.mechanics.vector_laws import Value
from nutsbolts.physics.text.quantities import Mention, in_words, with_units
from nutsbolts.physics.text.quantities.mention import before
from nutsbolts.physics.text.sought import Span
from nutsbolts.physics.text.vectors.bearings import Bearing

_UNITS = {
    "length": "m",
    "velocity": "m/s",
    "acceleration": "m/s^2",
    "force": "N",
    "time": "s",
    "mass": "kg",
    "angle": "rad",
}
_DIRECTED = "length", "velocity", "acceleration", "force"
_MAX_AMOUNTS = 24
_BREAKS = r"[.;] |,? (?:and |but )?(?:then|while|followed by|finally|before|after which)\b", r",? and |, "
_DEFINES_AXES = re.compile(r"\b(?:ax[ie]s|unit vectors?|[îĵij]|positive|[xy][- ]direction)\b")
_COMPASS = re.compile("north|south|east|west", re.IGNORECASE)
_POINT = re.compile(r"\(-?[\d.]+(?: [a-z]+)?(?:, ?-?[\d.]+(?: [a-z]+)?){1,2}\)")
_IMPULSE = re.compile(r"\bimpulse(?: of| [IJ] =)? $")
_WIDTH = re.compile(r" (?:wide|across|long|high)\b")


class Arrow(NamedTuple):
    """An amount in SI units: a vector, or a scalar if the text gives it no direction."""

    start: int
    end: int
    kind: str
    value: Value
    symbol: str = ""


def arrows(plain: str, spans: Sequence[Span], directions: Sequence[Bearing]) -> list[Arrow]:
    """Of these spans, in order. Raises Unsolved if a direction belongs to no amount."""
    found: list[Arrow] = []
    for mention in (*with_units(plain), *in_words(plain)):
        is_in_bearing = any(bearing.start <= mention.start < bearing.end for bearing in directions)
        is_rival = any(arrow.start == mention.start for arrow in found)
        if not is_in_bearing and not is_rival and any(start <= mention.start < end for start, end in spans):
            found += _arrow(plain, mention)
        if len(found) > _MAX_AMOUNTS:
            raise Unsolved("the text states too many amounts")
    found = _with_points(plain, found)
    aimed = {arrow.start: arrow for span in spans for arrow in _aimed(plain, span, found, directions, 0)}
    return sorted((aimed.get(arrow.start, arrow) for arrow in found), key=lambda arrow: arrow.start)


def rows_of(found: Sequence[Arrow]) -> Value:
    """Their values. Only masses may lack a direction."""
    if len({arrow.value.ndim for arrow in found}) > 1 or (
        found[0].kind != "mass" and not found[0].value.ndim
    ):
        raise Unsolved(f"a {found[0].kind} has no direction")
    return np.array([arrow.value for arrow in found])


def _unit_vector(degrees: float) -> Value:
    return np.round([math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), 0.0], 15)


def _arrow(plain: str, mention: Mention) -> list[Arrow]:
    amount = mention.amount
    if not isinstance(amount, Quantity) or not amount.unit:
        return []
    kind = next((kind for kind, unit in _UNITS.items() if dimension(unit) == dimension(amount.unit)), "other")
    value = np.array((*mention.components, 0.0)[:3] if mention.components else amount.value)
    kind = "width" if kind == "length" and _WIDTH.match(plain, mention.end) else kind
    kind = "impulse" if _IMPULSE.search(before(plain, mention.start)) and mention.components else kind
    return [Arrow(mention.start, mention.end, kind, value * size(amount.unit), mention.symbol)]


def _with_points(plain: str, found: list[Arrow]) -> list[Arrow]:
    """The lengths of `(3 m, 4 m)` are one vector."""
    for point in _POINT.finditer(plain):
        parts = [arrow for arrow in found if point.start() < arrow.start < point.end()]
        if len(parts) == point[0].count(",") + 1 and all(
            p.kind == "length" and not p.value.ndim for p in parts
        ):
            value = np.array([*(part.value for part in parts), 0.0][:3])
            found = [arrow for arrow in found if not point.start() < arrow.start < point.end()]
            found.append(Arrow(*point.span(), "length", value))
    return found


def _aimed(
    plain: str, span: Span, found: Sequence[Arrow], directions: Sequence[Bearing], level: int
) -> list[Arrow]:
    """Sizes and bearings pair off in order, within ever smaller clauses until they are as many."""
    sizes = [
        a for a in found if span.start <= a.start < span.end and a.kind in _DIRECTED and not a.value.ndim
    ]
    sizes.sort(key=lambda arrow: arrow.start)
    inside = [bearing for bearing in directions if span.start <= bearing.start < span.end]
    text = span.of(plain)
    if not inside or (not sizes and _DEFINES_AXES.search(text) and _COMPASS.search(text)):
        return []
    if level and len(sizes) == len(inside):
        pairs = zip(sizes, inside, strict=True)
        return [arrow._replace(value=arrow.value * _unit_vector(bearing.degrees)) for arrow, bearing in pairs]
    if level == len(_BREAKS):
        if len(inside) > 1 or len({arrow.kind for arrow in sizes}) < max(len(sizes), 1):
            raise Unsolved("a direction belongs to no one amount")
        return [arrow._replace(value=arrow.value * _unit_vector(inside[0].degrees)) for arrow in sizes]
    cuts = [span.start + cut.start() for cut in re.finditer(_BREAKS[level], text)]
    clauses = map(Span, [span.start, *cuts], [*cuts, span.end])
    return [arrow for clause in clauses for arrow in _aimed(plain, clause, found, directions, level + 1)]
