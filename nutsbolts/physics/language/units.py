"""Units, in pint's spellings. Angles count as a dimension, so that rev/s is never taken for Hz."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pint

Dimension = tuple[float, ...]
"""The powers of length, mass, time and angle."""

_ROOTS = "meter", "gram", "second", "radian"
_GRAMS = 1000.0
_FACTOR = r"(?:[^\W\d]\w{0,30}|%)(?:(?:\^|\*\*)-?\d)?"
_TERM = rf"(?:{_FACTOR}|\({_FACTOR}(?: ?[*/] ?{_FACTOR}){{0,3}}\))"
_SPELLING = re.compile(rf"(?:(?:1|{_TERM})(?: ?[*/] ?{_TERM}){{0,7}})?")


@cache
def registry() -> "pint.UnitRegistry[Any]":
    import pint

    units: pint.UnitRegistry[Any] = pint.UnitRegistry()
    units.define("@alias turn = rev")
    return units


def dimension(unit: str) -> Dimension:
    return _measured(unit)[1]


def size(unit: str) -> float:
    """One of this unit, in metres, kilograms, seconds and radians.

    >>> size("km/h"), size("g"), size("g/(cm*s)")
    (0.2777777777777778, 0.001, 0.1)
    """
    return _measured(unit)[0]


@lru_cache(maxsize=4096)
def _measured(unit: str) -> tuple[float, Dimension]:
    from pint.util import to_units_container

    if not _SPELLING.fullmatch(unit):  # pint would work out any arithmetic in it.
        raise ValueError(f"{unit!r} is not a product of units, such as kg*m/s^2")
    try:
        factor, root = registry().get_root_units(registry().parse_units(unit))
    except (AttributeError, TypeError, ValueError) as error:
        raise ValueError(f"{unit!r} is not a known unit") from error
    powers = dict(to_units_container(root))
    if factor is None or powers.keys() - set(_ROOTS):
        raise ValueError(f"{unit!r} is not a unit of mechanics")
    length, mass, time, angle = (float(powers.get(name, 0)) for name in _ROOTS)  # type: ignore[arg-type]
    return float(factor.real) / _GRAMS**mass, (length, mass, time, angle)
