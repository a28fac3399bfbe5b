"""What an option says of how an amount changes."""

import re

from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.text.formulas import evaluate, read_formula, symbols_in
from nutsbolts.physics.text.quantities import in_words
from nutsbolts.physics.text.quantities.units import read_unit

_REASON = re.compile(r",? (?:because|since|as the|due to)\b.*", re.IGNORECASE)
_HEDGE = re.compile(
    r"\b(?:but|then|not|cannot|depends?|either|or|and|between"
    r"|(?:more|less) than (?:\d|twice|doubl|half|four))",
    re.IGNORECASE,
)
_SAME = re.compile(
    r"\b(?:same|unchanged|unaffected|constant|no (?:change|effect)|(?:not|n't) (?:be )?(?:change|affect)"
    r"|(?:are|is|be) equal$|^equal$)|n't change",
    re.IGNORECASE,
)
_UP = re.compile(r"\b(?:increas|rise|grow|goes up|greater|larger|bigger|higher|longer|faster|more\b)", re.I)
_DOWN = re.compile(
    r"\b(?:decreas|reduc|fall|drop|goes down|diminish|divided|cut|smaller|lower|shorter|slower|less\b)", re.I
)
_NUMBER_START = re.compile(r"(?<![\w.])(?:[\d(√]|sqrt)")
_ROOT = re.compile(r"(?:the )?(?:square )?root (?:of )?(2|two|3|three)\b", re.IGNORECASE)
_RATIO = re.compile(r"([\d.√]+) ?(?::| to ) ?([\d.√]+)")
_BY = re.compile(r"\bby (?:about |a |one[ -])?$")
_PERCENT = re.compile(r"%| per ?cent")


def factor_in(option: str) -> float | None:
    """How many times its old value the new one is, if the option says.

    >>> [factor_in(text) for text in ("decreases by a factor of 4", "rises by 50%", "2v", "1:4", "increases")]
    [0.25, 1.5, 2.0, 0.25, None]
    """
    text = _ROOT.sub(lambda root: "√2" if root[1] in ("2", "two") else "√3", _REASON.sub("", option))
    if ratio := _RATIO.fullmatch(text):
        return _multiple(f"({ratio[1]})/({ratio[2]})")
    if (multiple := _multiple(text)) is not None:
        return multiple
    numbers = _numbers(text)
    if not numbers:
        return 1.0 if _SAME.search(text) and not _UP.search(text) and not _DOWN.search(text) else None
    if len(numbers) > 1 or _HEDGE.search(text):
        return None
    start, end, value = numbers[0]
    way = bool(_UP.search(text)) - bool(_DOWN.search(text))
    if _PERCENT.match(text, end):
        is_step = way and not text[:start].endswith("to ")
        return 1 + way * value / 100 if is_step else value / 100
    if value < 1 and _BY.search(text[:start]) and way:
        return 1 + way * value
    return 1 / value if way < 0 and value > 1 else value


def direction_in(option: str) -> int:
    """1 if it says only that the amount grows, -1 if only that it shrinks, and else 0."""
    text = _REASON.sub("", option)
    if _HEDGE.search(text) or _SAME.search(text) or re.search(r"\d", text):
        return 0
    return bool(_UP.search(text)) - bool(_DOWN.search(text))


def _multiple(text: str) -> float | None:
    """A number, or a number of times one symbol."""
    written = read_formula(text, 0)
    has_unit = (spaced := re.search(r"\d (?=\D)", text)) and read_unit(text, spaced.end())
    if not written or written.end < len(text) or has_unit or len(names := symbols_in(written.formula)) > 1:
        return None
    try:
        once, twice = (evaluate(written.formula, dict.fromkeys(names, value)) for value in (1.0, 2.0))
    except ValueError:
        return None
    return once if not names or twice == 2 * once else None


def _numbers(text: str) -> list[tuple[int, int, float]]:
    """The span and value of each pure number, in words or in digits."""
    found = [
        (word.start, word.end, word.amount.value)
        for word in in_words(text)
        if isinstance(word.amount, Quantity) and not word.amount.unit
    ]
    end = 0
    for number in _NUMBER_START.finditer(text):
        if number.start() >= end and (written := read_formula(text, number.start())):
            end = written.end
            value = _multiple(text[number.start() : end])
            has_unit = read_unit(text, end + 1) and not _PERCENT.match(text, end)
            found += [(number.start(), end, value)] if value is not None and not has_unit else []
    return found
