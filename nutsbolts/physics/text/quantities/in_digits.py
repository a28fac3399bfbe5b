"""Amounts whose numbers are in digits, with a unit or without."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.language.units import size
from nutsbolts.physics.text.quantities.mention import Mention, before, in_formula, named
from nutsbolts.physics.text.quantities.numerals import NUMERAL, value_of
from nutsbolts.physics.text.quantities.units import Unit, read_unit
from nutsbolts.physics.text.quantities.vectors import vectors

_START = re.compile(r"(?<![\w.])(?<!\w[-+])(?:[-+]?\.?[\dπ])|(?<=\d-)\d|(?<=[a-z]{3}[-.])\d")
_GAP = re.compile(r"(?: ?± ?[\d.]{1,12}\)?)?(?: (?:more|additional|extra))? ?")
_INCHES = re.compile(
    r"in(?:[.,;?)/^·]|$| (?:long|wide|tall|high|thick|deep|in|from|above|below|and|of|to)\b)"
)
_VARIABLES = "t", "d", "y", "u"
_PER = re.compile(r"(?: [a-z-]{3,16})?(?:/| per | an? | each | every )(?=s\b|sec|min|h\b|hour|day)")
_EACH = re.compile(r" (?:each|every) | of (?:[a-z]+ ){1,2}(?:each|every|per) ")
_TIMES_G = re.compile(r" times (?:g\b|(?:that of |the acceleration (?:of|due to) )?gravity)")
_TURNING = re.compile(r"\b(?:turn|rotat|spin|revolv|round)\w* $")
_UNITS_OF_ZERO = {"t": "s", "x": "m", "y": "m", "v": "m/s"}
_LISTED = re.compile(r",? (?:and|or|to) |, ?|-| ?× ?| by | x ")
_SUBDIVISIONS = {("h", "min"), ("h", "s"), ("min", "s"), ("ft", "inch"), ("day", "h"), ("year", "day")}
_THEN = re.compile(r",? (?:and )?")
_ACCELERATION = re.compile(
    r"(?:ac|de)celerat|g-force|gravity of|\bpull(?:s|ing)? \d|experienc|withstand|\bbrak(?:e|ing)|\bslow",
    re.I,
)
_MASS = re.compile(r"\bmass(?: \w+){0,2} $")
_LABEL = re.compile(
    r"\b(?:fig(?:ure)?s?\.?|tables?|chapters?|sections?|examples?|problems?|exercises?|questions?|parts?|eqs?\.?"
    r"|equations?|pages?|no\.|steps?|cases?|trials?|points?|positions?|blocks?|objects?|particles?|cars?|carts?"
    r"|balls?|body|ropes?|strings?|cords?|springs?|disks?|stages?|students?|players?|pucks?|spheres?|box)"
    r" (?:\d[\d.]{0,6},? (?:and |or )?){0,3}$|[#$£€] ?$|\d:$|± ?$",
    re.IGNORECASE,
)
_NOT_AN_AMOUNT = re.compile(
    r"[^\W\d]|[°']|[.:]\d| (?:o'clock|[ap]\.m|[AP]M\b|[VKCAΩ]\b"
    r"|marks?\b|points?[)\]]|pts\b|significant|decimal)"
)
_VARIABLE_AFTER = re.compile(r" [b-zα-ω]\b(?!-)")
_YEAR = re.compile(r"1[5-9]\d\d|20[0-3]\d")
_DATING = re.compile(r"\b(?:[Ii]n|[Ss]ince|year|[Tt]he|[A-Z][a-z]+(?: \d\d?,)?) $|\($")
_NUMBERING = re.compile(r"(?:^|(?<=[.?:] ))\d\d?[.)] |(?<=\()\d\)")


class _Reading(NamedTuple):
    start: int
    end: int
    value: float
    unit: str


def with_units(plain: str) -> list[Mention]:
    """Numbers with units, their own or shared. Where a unit has two meanings, each gets a mention.

    >>> [str(found.amount) for found in with_units("It accelerates at 2.0 g for 1 min 30 s.")]
    ['2 g', '2 g_0', '90 s']
    """
    found = [vector for vector in vectors(plain) if _has_unit(vector)]
    accelerates = bool(_ACCELERATION.search(plain))
    for reading in _readings(plain):
        if reading.unit:
            mention = named(plain, reading.start, reading.end, Quantity(reading.value, reading.unit))
            rivals = _rival_units(plain, reading, accelerates)
            found += [
                mention,
                *(replace(mention, end=end, amount=Quantity(reading.value, u)) for u, end in rivals),
            ]
        elif implied := _implied_unit(plain, reading):
            found.append(named(plain, reading.start, implied.end, Quantity(reading.value, implied.spelling)))
    return sorted(found, key=lambda mention: mention.start)


def bare_numbers(plain: str) -> list[Mention]:
    """Coefficients, ratios and counts, but not the numbers that only name something."""
    found = [vector for vector in vectors(plain) if not _has_unit(vector)]
    found += [
        named(plain, start, end, Quantity(value))
        for start, end, value, unit in _readings(plain)
        if not unit and not _is_no_amount(plain, start, end)
    ]
    return sorted(found, key=lambda mention: mention.start)


def _has_unit(mention: Mention) -> bool:
    return isinstance(mention.amount, Quantity) and bool(mention.amount.unit)


@lru_cache(maxsize=16)
def _readings(plain: str) -> tuple[_Reading, ...]:
    """Every number outside vectors and formulas."""
    in_vectors = {place for vector in vectors(plain) for place in range(vector.start, vector.end)}
    readings: list[_Reading] = []
    for first in _START.finditer(plain):
        start = first.start()
        if start in in_vectors or (readings and start < readings[-1].end):
            continue
        if numeral := NUMERAL.match(plain, start):
            unit = _unit_after(plain, numeral.end()) or Unit("", numeral.end())
            readings.append(_Reading(start, unit.end, value_of(numeral), unit.spelling))
    return tuple(_outside_formulas(plain, _summed(plain, _sharing_units(plain, readings))))


def _unit_after(plain: str, end: int) -> Unit | None:
    start = gap.end() if (gap := _GAP.match(plain, end)) else end
    if unit := read_unit(plain, start):
        written = plain[start : unit.end]
        is_preposition = written == "in" and not _INCHES.match(plain, start)
        is_variable = start == end and re.split(r"\W", written)[0] in _VARIABLES
        return None if is_preposition or is_variable else unit
    if (per := _PER.match(plain, end)) and (unit := read_unit(plain, per.end())):
        return Unit(f"1/{unit.spelling}", unit.end)
    return None


def _sharing_units(plain: str, readings: list[_Reading]) -> list[_Reading]:
    """A list or a range gives its last unit to all its numbers: `5 to 10 m/s`, `(0.4, 0.6) m`."""
    shared: list[_Reading] = []
    for reading in reversed(readings):
        if not reading.unit and not _is_label(plain, reading.start, reading.end):
            if (
                shared
                and _LISTED.fullmatch(plain, reading.end, shared[-1].start)
                and _may_share(plain, reading)
            ):
                reading = reading._replace(unit=shared[-1].unit)
            elif plain.startswith(") ", reading.end) and re.search(r"\d, ?$", before(plain, reading.start)):
                unit = _unit_after(plain, reading.end + 1)
                reading = reading._replace(end=unit.end, unit=unit.spelling) if unit else reading
        shared.append(reading)
    return shared[::-1]


def _may_share(plain: str, reading: _Reading) -> bool:
    return not re.search(r"(?:friction|coefficient|μ\w*)(?: is| of| =)? $", before(plain, reading.start))


def _summed(plain: str, readings: list[_Reading]) -> list[_Reading]:
    """`1 h 20 min` is one amount, in its smaller unit."""
    summed: list[_Reading] = []
    for reading in readings:
        last = summed[-1] if summed else reading
        if (last.unit, reading.unit) in _SUBDIVISIONS and _THEN.fullmatch(plain, last.end, reading.start):
            total = summed.pop().value * round(size(last.unit) / size(reading.unit), 2) + reading.value
            reading = reading._replace(start=last.start, value=total)
        summed.append(reading)
    return summed


def _outside_formulas(plain: str, readings: list[_Reading]) -> list[_Reading]:
    """The dash of a range is no minus sign."""
    letters = list(plain)
    for low, high in zip(readings, readings[1:], strict=False):
        if low.unit and low.unit == high.unit and plain[low.end : high.start] == "-":
            letters[low.end] = ","
    undashed = "".join(letters)
    return [reading for reading in readings if not in_formula(undashed, reading.start, reading.end)]


def _rival_units(plain: str, reading: _Reading, accelerates: bool) -> list[Unit]:
    if reading.unit == "g" and accelerates and plain[reading.end - 1] != "s":
        return [Unit("g_0", reading.end)]
    if reading.unit == "lbf" and _MASS.search(before(plain, reading.start)):
        return [Unit("lb", reading.end)]
    if (each := _EACH.match(plain, reading.end)) and (period := read_unit(plain, each.end())):
        return [Unit(f"{reading.unit}/{period.spelling}", period.end)] if period.spelling.isalpha() else []
    return []


def _implied_unit(plain: str, reading: _Reading) -> Unit | None:
    """Of `t = 0`, `3 times gravity` and `turns 12 times`."""
    if times_g := _TIMES_G.match(plain, reading.end):
        return Unit("g_0", times_g.end())
    lead = before(plain, reading.start)
    if _TURNING.search(lead) and re.match(
        r" times(?! (?:as|faster|per|a|each|every)\b)", plain[reading.end :][:20]
    ):
        return Unit("rev", reading.end + len(" times"))
    name = re.search(r"\b([txyv])(?:_\w)? = $", lead) if not reading.value else None
    return Unit(_UNITS_OF_ZERO[name[1]], reading.end) if name else None


def _is_label(plain: str, start: int, end: int) -> bool:
    lead = before(plain, start)
    return bool(_LABEL.search(lead) or (_YEAR.fullmatch(plain, start, end) and _DATING.search(lead)))


def _is_no_amount(plain: str, start: int, end: int) -> bool:
    is_coefficient = _VARIABLE_AFTER.match(plain, end) or plain[start:end] == "π"
    is_in_a_name = re.search(r"[A-Za-z]-$", before(plain, start))
    if is_coefficient or is_in_a_name or _NUMBERING.match(plain, start):
        return True
    return bool(_NOT_AN_AMOUNT.match(plain, end)) or _is_label(plain, start, end)
