"""The quantities and symbols that labels spell, allowing for misreading."""

import math
import re

from nutsbolts.physics.language.statements import Quantity, Symbol
from nutsbolts.physics.language.units import dimension

MISREAD = 0.8
"""The likeness of two spellings that differ only in what readers confuse."""

_UNITS = {"°": "degree", "deg": "degree", "lb": "lbf", "lbs": "lbf", "Kg": "kg", "in.": "inch"}
_MEASURE = re.compile(r"-?(\d[\d.]{0,20}|\.\d{1,20})(?: ?[×x] ?10\^?(-?\d\d?)|e([-+]\d\d?))?-? ?([^\d\s.].*)")
_MISREAD_NUMBER = re.compile(r"[\dOolI.]{0,9}\d[\dOolI.]{0,9}(?=°| [a-zA-Z])")
_THOUSANDS = re.compile(r"(?<=\d)(?:,(?=\d{3}\b)| (?=\d00\b))")
_DIGITS = str.maketrans("OolI", "0011")
_LOOKALIKES = str.maketrans("olisθϕµ", "011500μ", "_ ")
_MULTIPLE = re.compile(r"(?:([1-9]\d?(?:\.\d+)?) ?)?([^\W\d]\w*)(?:/([1-9]\d?))?")
_ORDINALS = {"first": "1", "second": "2", "third": "3", "fourth": "4"}
_ROLES = {
    "derived": r"Σ.*|.*(net|tot|res|sin|cos|∥|⊥).*|.*_\d?[xy]|m_?\w? ?a",
    "weight": r"[wW](_\w+)?|[\d.]* ?[mM](_?\w)? ?g|F_[gGwW]|[wW]eight",
    "normal": r"[Nn](_\w+)?|F_[Nn]",
    "friction": r"f(_\w+)?|F_(f|fr|k|s)|μ.*|[fF]riction",
    "tension": r"T(_?\w+)?|F_T",
}


def read_quantity(text: str) -> Quantity | None:
    """The size that a label gives; an arrow gives its sign.

    >>> str(read_quantity("3.0×10^3 kg")), str(read_quantity("6O°")), read_quantity("F_1")
    ('3000 kg', '60 degree', None)
    """
    text = _MISREAD_NUMBER.sub(lambda number: number[0].translate(_DIGITS), text)
    if not (found := _MEASURE.fullmatch(_THOUSANDS.sub("", text).replace(",", "."))):
        return None
    unit = _UNITS.get(found[4]) or re.sub(
        r"(?<=[a-z])(?=-?\d)", "^", re.sub(r"(?<=\w)[ ·](?=\w)", "*", found[4])
    )
    try:
        dimension(unit)
        return Quantity(float(f"{found[1]}e{found[2] or found[3] or 0}"), unit)
    except ValueError:
        return None


def read_symbol(text: str) -> Symbol:
    """
    >>> read_symbol("2M"), read_symbol("3L/4")
    (Symbol(name='M', times=2.0), Symbol(name='L', times=0.75))
    """
    found = _MULTIPLE.fullmatch(text)
    return Symbol(found[2], float(found[1] or 1) / float(found[3] or 1)) if found else Symbol(text)


def is_in(quantity: Quantity, *units: str) -> bool:
    """Whether it could be given in one of these units."""
    return dimension(quantity.unit) in map(dimension, units)


def same(a: Quantity, b: Quantity) -> bool:
    """Whether they have one size, whatever their signs and units."""
    return is_in(a, b.unit) and math.isclose(abs(a.si), abs(b.si), rel_tol=1e-6)


def same_digits(a: Quantity, b: Quantity) -> bool:
    """Whether they are the same, but perhaps for a lost or added decimal point."""
    digits = {f"{abs(each.value):e}".partition("e")[0] for each in (a, b)}
    return same(a, b) or (a.unit == b.unit and len(digits) == 1)


def is_mass(symbol: str) -> bool:
    """
    >>> [is_mass(symbol) for symbol in ("2M", "m_A", "m1", "mg", "F")]
    [True, True, True, False, False]
    """
    return bool(re.fullmatch(r"[mM](_\w|\d)?", read_symbol(symbol).name))


def tag(name: str) -> str:
    """The digit or letter that tells a thing from its fellows.

    >>> [tag(name) for name in ("m_1", "Block A", "second_cart", "T2", "crate", "M")]
    ['1', 'a', '2', '2', '', '']
    """
    words = [_ORDINALS.get(word, word) for word in re.findall(r"[^\W\d_]+|\d+", name.lower())]
    tags = [word for word in words[1:] if len(word) == 1] or re.findall(r"\b[\da-e]\b", " ".join(words))
    return tags[-1] if tags else ""


def likeness(label: str, name: str) -> float:
    """How surely a figure's symbol is this name. A bare `1` may stand for `m_1`.

    >>> likeness("F_l", "F_1"), likeness("F_2", "F_1"), likeness("1", "T_1")
    (0.8, 0.0, 0.8)
    """
    if label.replace("_", "") == name.replace("_", ""):
        return 1.0
    alike = label.lower().translate(_LOOKALIKES) == name.lower().translate(_LOOKALIKES)
    bare = tag(name) and tag(name) == tag(label) == label.lower().rpartition(" ")[2]
    return MISREAD if (alike and {label, name} != {"f", "F"}) or bare else 0.0


def role(symbol: str) -> str:
    """What a force arrow with this symbol shows. A `derived` one is a sum or a part of others.

    >>> [role(symbol) for symbol in ("m_1g", "F_net", "f_k", "F_2")]
    ['weight', 'derived', 'friction', 'applied']
    """
    return next((name for name, pattern in _ROLES.items() if re.fullmatch(pattern, symbol)), "applied")
