"""Reading a label's text into the symbols and values that it gives."""

import re
from dataclasses import dataclass
from functools import lru_cache

MAX_LENGTH = 80
"""A longer text is prose, and gives nothing."""
_MAX_NAME_WORDS = 3

_PER_SECOND = r"(?:\s?/\s?s(?:ec)?|[\s·]?s\^?-1)"
_PER_SECOND_SQUARED = r"(?:\s?/\s?s(?:ec)?\^?2|[\s·]?s\^?-2)"
# A compound unit comes before the units that it starts with.
_UNITS = {
    "momentum": rf"kg[\s·]?m{_PER_SECOND}|N[\s·]?s",
    "acceleration": rf"(?:c?m|ft){_PER_SECOND_SQUARED}",
    "velocity": rf"(?:[ck]?m|ft){_PER_SECOND}|(?:km|mi)\s?/\s?hr?|km\s?h\^?-1|mph|kph",
    "stiffness": r"k?N\s?/\s?c?m|k?N\s?c?m\^?-1",
    "other": r"rad/s(?:\^?2)?|rev/s|rev/min|rpm|N[\s·]?m|kg[\s·]?m\^?2|k?J|s",
    "force": r"[kM]?N|lbs?|lbf|kgf|newtons?",
    "mass": r"[kK]g|g|tonnes?|slugs?",
    "length": r"[ckm]?m|ft|in\.?|met(?:er|re)s?",
    "angle": r"°|deg(?:rees)?|rad",
    "grade": r"%(?:\s?grade)?",
}
_NUMBER = r"(?:\d+(?:[.,/]\d+|\s\d{3})*|\.\d+)(?:\s?[×x]\s?10\^?-?\d+)?"
_UNIT = "|".join(f"(?P<{quantity}>{pattern})" for quantity, pattern in _UNITS.items())
_MEASURE = re.compile(
    rf"(?P<sign>-?)\+?\s?\(?(?P<number>-?{_NUMBER})(?:\s?[ijk](?=\s))?-?(?P<unit>\s?(?:{_UNIT}))"
    r"(?:\)\s?[a-zA-Z ]*|\s[ijk]|\sat\s.+|\s\(?(?!kg|sin|cos)[a-z]{2}[a-z ]*\)?)?"
)
_SYMBOL_THEN_MEASURE = re.compile(r"(?P<symbol>[^\d(][^(]*?)\s?(?:\((?P<inner>.+)\)|[:\s]\s?(?P<after>\d.+))")
_PLAIN_SYMBOL = re.compile(r"[^\s=+/]+|[A-Za-z]{3,}(?: \w+)?")
_WORD = re.compile(r"(?<![\w^])(?!(?:sin|cos|tan|m+g+)(?:sin|cos|\b))[A-Za-z]{3,}")
_CAPTION = re.compile(
    r"\(?(?:[a-h]|[iv]+)\).*|\W*|(?:fig|free.?body|fbd|before|after|problem|case|diagram|not to|system)\b.*"
    r"|figure.*",
    re.IGNORECASE,
)
_FOLDS = str.maketrans(
    {"−": "-", "–": "-", "º": "°", "˚": "°", "⋅": "·", "²": "^2", "≈": "=", "{": "", "}": ""}
)


@dataclass(frozen=True)
class Measure:
    """A number with its unit, and the quantity that the unit measures."""

    text: str
    quantity: str


@dataclass(frozen=True)
class Notation:
    """What a text gives. A caption or a free-standing equation gives nothing."""

    symbols: tuple[str, ...] = ()
    measures: tuple[Measure, ...] = ()
    is_equation: bool = False


@lru_cache(maxsize=4096)
def read_notation(text: str) -> Notation:
    """Split a label into symbols and measures.

    >>> said = read_notation("v_2 = -(0.12 m/s)i")
    >>> said.symbols, said.measures
    (('v_2',), (Measure(text='-0.12 m/s', quantity='velocity'),))
    """
    text = " ".join(text.translate(_FOLDS).split())
    if len(text) > MAX_LENGTH or _CAPTION.fullmatch(text):
        return Notation()
    parts = [_read_part(part) for part in re.split(r"[,;] ", text)]
    return Notation(
        symbols=tuple(symbol for symbol, _ in parts if symbol),
        measures=tuple(measure for _, measure in parts if measure),
        is_equation="=" in text,
    )


def words(text: str) -> list[str]:
    """The words of a text, in lower case, leaving out symbols, subscripts and function names.

    >>> words("Normal force F_net"), words("mg sin θ")
    (['normal', 'force'], [])
    """
    return [word.lower() for word in _WORD.findall(text)]


def _read_part(part: str) -> tuple[str | None, Measure | None]:
    left, *right = (side.strip() for side in part.split("="))
    if right:
        measure = next(filter(None, map(_measure, right)), None)
        return (left if _PLAIN_SYMBOL.fullmatch(left) else None), measure
    if measure := _measure(part):
        return None, measure
    pair = _SYMBOL_THEN_MEASURE.fullmatch(part)
    if pair and (measure := _measure(pair["inner"] or pair["after"])):
        return pair["symbol"], measure
    return (part if len(words(part)) <= _MAX_NAME_WORDS and "≠" not in part else None), None


def _measure(text: str) -> Measure | None:
    found = _MEASURE.fullmatch(text)
    if found is None:
        return None
    quantity = next(name for name in _UNITS if found[name])
    return Measure(found["sign"] + found["number"] + found["unit"], quantity)
