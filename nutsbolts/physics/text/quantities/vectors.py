"""Vectors given by their components."""

import math
import re
from functools import lru_cache

from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.text.quantities.mention import Mention, in_formula, named
from nutsbolts.physics.text.quantities.numerals import NUMERAL, value_of
from nutsbolts.physics.text.quantities.units import read_unit

_AXES = {"î": 0, "ĵ": 1, "k\u0302": 2, "x\u0302": 0, "ŷ": 1, "ẑ": 2, "i": 0, "j": 1, "k": 2}
_AXIS = re.compile(r"\)? ?(î|ĵ|[kx]\u0302|ŷ|ẑ|[ijk](?![\w'-]|\.e)|[ij](?=-\d))")
_START = re.compile(r"(?<![\w.^)])(?=[-+]?\(?[-+]?(?:\.?\d|[îĵ]|[ij] ?[-+]))")
_SIGN = re.compile(r" ?([-+])? ?\(?")
_CLOSE = re.compile(r"\)? ?")
_ANGLED = re.compile(r"<([^<>,]{1,24}), ?([^<>,]{1,24})(?:, ?([^<>,]{1,24}))?> ?")


def vectors(plain: str) -> list[Mention]:
    """`(3î - 4ĵ) m/s`, `(3 N)î + (4 N)ĵ`, `3i + 4j` and `<3, 4, 0> m`. A vector's unit may be empty."""
    return list(_vectors(plain))


@lru_cache(maxsize=16)
def _vectors(plain: str) -> tuple[Mention, ...]:
    found: list[Mention] = []
    for start in _START.finditer(plain):
        if (not found or start.start() >= found[-1].end) and (vector := _sum_of_terms(plain, start.start())):
            found.append(vector)
    for angled in _ANGLED.finditer(plain):
        numerals = [NUMERAL.fullmatch(text.strip()) for text in angled.groups() if text]
        if all(numerals) and (unit := read_unit(plain, angled.end())):
            components = tuple(value_of(numeral) for numeral in numerals if numeral)
            found.append(_mention(plain, angled.start(), unit.end, components, unit.spelling))
    return tuple(vector for vector in found if not in_formula(plain, vector.start, vector.end))


def _sum_of_terms(plain: str, start: int) -> Mention | None:
    components: dict[int, float] = {}
    end, spelling = start, ""
    while (sign := _SIGN.match(plain, end)) and (sign[1] or not components):
        numeral = NUMERAL.match(plain, sign.end())
        place = numeral.end() if numeral else sign.end()
        inner = read_unit(plain, place + plain.startswith(" ", place)) if numeral else None
        axis = _AXIS.match(plain, inner.end if inner else place)
        if not axis or _AXES[axis[1]] in components:
            break
        components[_AXES[axis[1]]] = (value_of(numeral) if numeral else 1.0) * (-1 if sign[1] == "-" else 1)
        end = axis.end()
        if inner:
            spelling = inner.spelling
        elif outer := read_unit(plain, (_CLOSE.match(plain, end) or axis).end()):
            spelling, end = outer
    if not components or (len(components) == 1 and not spelling):
        return None
    end += plain.startswith(")", end) and plain.count("(", start, end) > plain.count(")", start, end)
    axes = range(max(1, *components) + 1)
    return _mention(plain, start, end, tuple(components.get(axis, 0.0) for axis in axes), spelling)


def _mention(plain: str, start: int, end: int, components: tuple[float, ...], unit: str) -> Mention:
    return named(plain, start, end, Quantity(math.hypot(*components), unit), components)
