"""Multiple choice: the options typed in a text, and the one that an answer matches."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.language.units import Dimension, dimension, size
from nutsbolts.physics.text.choice_factors import direction_in, factor_in
from nutsbolts.physics.text.choice_lists import Choices, choices_in
from nutsbolts.physics.text.formulas import evaluate, read_formula, symbols_in
from nutsbolts.physics.text.plain import plain_text
from nutsbolts.physics.text.quantities import bare_numbers, with_units
from nutsbolts.physics.text.quantities.units import read_unit

__all__ = [
    "Choices",
    "choices_in",
    "option_dimension",
    "option_with_expression",
    "option_with_factor",
    "option_with_value",
]

_EXACT = 1e-6
_CLOSE = 0.004
_NEAR = 0.03  # Covers g = 10 against 9.8.
_MAX_ROUNDING = 0.1
_ZERO = 1e-9
_GRAVITY = 9.8
_MAX_LENGTH = 200
_LEAD = re.compile(
    r"^(?:[^ =]{1,8} [=≈] |(?:about|approximately|roughly|nearly|around|exactly|equal to) |[~≈] ?)*", re.I
)
_ZERO_WORD = re.compile(r"(?:(?:it|they) (?:is|are|will be) )?(?:zero|0(?:\.0+)?)(?:$|[,;] | [a-z])", re.I)
_BOUND = re.compile(
    r"\b(?:than|between|at least|at most|not|cannot|depends?|times|multiplied|divided)\b|[<>≤≥]"
)
_DIRECTION = re.compile(
    r",? \(?(?:to(?:wards?)? |in the |along |away |into |out |directed |opposite "
    r"|(?:up|down|left|right|north|south|east|west|for|back|in|out)(?:wards?)?\b|(?:counter|anti)?-?clockwise)",
    re.IGNORECASE,
)


class _Value(NamedTuple):
    """`dimension` is None for a bare number. `rounding` is half of its last digit, as a share of it."""

    si: float
    dimension: Dimension | None
    rounding: float = 0.0


def option_dimension(choices: Choices) -> Dimension | None:
    """The dimension that most options have, if they have units."""
    counts = Counter(
        found
        for _, text in _plain(choices)
        for found in {value.dimension for value in _values(text)}
        if found
    ).most_common(2)
    is_clear = counts and counts[0][1] > max(1, counts[1][1] if counts[1:] else 0)
    return counts[0][0] if is_clear else None


def option_with_value(
    choices: Choices, si_value: float, dimension: Dimension, signed: bool = False, unit: str = ""
) -> str | None:
    """The letter of the one option that fits. A bare number is in `unit`, or else in SI.

    >>> option_with_value((("a", "2 N"), ("b", "20 N to the left")), -19.6, dimension("N"))
    'b'
    >>> option_with_value((("a", "10"), ("b", "36")), 10, dimension("m/s"), unit="km/h")
    'b'
    """
    errors, roundings = {}, {}
    for letter, text in _plain(choices):
        values = _values(text)
        fitting = [value for value in values if value.dimension == dimension] or values
        if len(fitting) > 1:
            return None
        if fitting and fitting[0].dimension in (None, dimension):
            has_sign = signed and not _DIRECTION.search(text)
            scale = 1 if fitting[0].dimension else size(unit)
            errors[letter] = _error(fitting[0].si * scale, si_value, has_sign)
            roundings[letter] = min(fitting[0].rounding, _MAX_ROUNDING)
    rounded = [letter for letter, error in errors.items() if error <= roundings[letter]]
    return _only(_within(errors, _CLOSE) or _within(errors, _NEAR) or rounded)


def option_with_expression(choices: Choices, value: float, symbol_values: Mapping[str, float]) -> str | None:
    """The one option whose formula has this size at these values of its symbols.

    >>> option_with_expression((("a", "√(gh)"), ("b", "√(2gh)")), 10, {"g": 10, "h": 5})
    'b'
    """
    errors, decimals = {}, {}
    for letter, text in _plain(choices):
        written = read_formula(text, 0, symbol_values)
        if _ZERO_WORD.match(text):
            errors[letter] = _error(0, value)
        elif written and (written.end == len(text) or _DIRECTION.match(text, written.end)):
            try:
                errors[letter] = _error(evaluate(written.formula, symbol_values), value)
            except ValueError:
                continue
            if re.search(r"\.\d", text):
                decimals[letter] = errors[letter]
    return _only(_within(errors, _EXACT) or _within(decimals, _NEAR))


def option_with_factor(choices: Choices, factor: float) -> str | None:
    """The one option that says that something becomes `factor` times what it was.

    >>> option_with_factor((("a", "It doubles."), ("b", "It is halved."), ("c", "T/√2")), 0.7071)
    'c'
    """
    options = _plain(choices)
    factors = {letter: found for letter, text in options if (found := factor_in(text)) is not None}
    errors = {letter: _error(found, factor) for letter, found in factors.items()}
    if fitting := _within(errors, _CLOSE) or _within(errors, _NEAR):
        return _only(fitting)
    way = 1 if factor > 1 else -1
    return _only([letter for letter, text in options if letter not in factors and direction_in(text) == way])


def _plain(choices: Choices) -> list[tuple[str, str]]:
    """Without a full stop, or a lead such as `about` or `v =`."""
    texts = [(letter, plain_text(text[:_MAX_LENGTH]).rstrip(".,;")) for letter, text in choices]
    if len({text.partition(" = ")[0] for _, text in texts if " = " in text}) > 1:
        return texts
    return [(letter, _LEAD.sub("", text)) for letter, text in texts]


def _values(text: str) -> list[_Value]:
    if _BOUND.search(text):
        return []
    if in_g := _multiple_of_g(text):
        return [_Value(in_g * _GRAVITY, dimension("m/s^2")), *_stated(text)]
    return _stated(text) or _worked_out(text) or [_Value(0.0, None)] * bool(_ZERO_WORD.match(text))


def _stated(text: str) -> list[_Value]:
    if re.search("[√π]", text):
        return []
    found = with_units(text) or [
        number for number in bare_numbers(text) if number.end - number.start == len(text)
    ]
    return [
        _Value(amount.si, dimension(amount.unit) if amount.unit else None, _rounding(text[mention.start :]))
        for mention in found
        if isinstance(amount := mention.amount, Quantity)
    ]


def _worked_out(text: str) -> list[_Value]:
    """`10√3 N`, `π/2 s`."""
    for end in (space.start() for space in re.finditer(" |$", text)):
        written, unit = read_formula(text[:end], 0), read_unit(text, end + 1)
        if written and written.end == end and not symbols_in(written.formula) and (unit or end == len(text)):
            try:
                amount = Quantity(evaluate(written.formula, {}), unit.spelling if unit else "")
            except ValueError:
                break
            return [_Value(amount.si, dimension(amount.unit) if unit else None)]
    return []


def _multiple_of_g(text: str) -> float | None:
    written = read_formula(text, 0) if "g" in text else None
    if not written or symbols_in(written.formula) != {"g"}:
        return None
    try:
        is_whole = written.end == len(text) or _DIRECTION.match(text, written.end)
        return evaluate(written.formula, {"g": 1.0}) if is_whole else None
    except ValueError:
        return None


def _rounding(text: str) -> float:
    number = re.match(r"[-+]?([\d,]*\.?\d+)(?![\d/])", text)
    written = number[1].replace(",", "") if number else ""
    digits = written.replace(".", "").lstrip("0") if "." in written else written.strip("0")
    return 0.5 / float(digits) if digits else 0.0


def _error(option: float, answer: float, signed: bool = False) -> float:
    if not option:
        return float(abs(answer) > _ZERO)
    return abs(answer - option if signed else abs(answer) - abs(option)) / abs(option)


def _within(errors: Mapping[str, float], tolerance: float) -> list[str]:
    return [letter for letter, error in errors.items() if error <= tolerance]


def _only(letters: list[str]) -> str | None:
    return letters[0] if len(letters) == 1 else None
