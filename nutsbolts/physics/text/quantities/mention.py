"""A mention of an amount, and what the text around it says of it."""

import re
from dataclasses import dataclass

from nutsbolts.physics.language.statements import Quantity, Symbol

NAME = r"Δ?[A-Za-zα-ωΩ](?:_[^\W_]{1,12}|\d(?![\d.]\d))?'?"
"""A variable: `m`, `v_0`, `m1`, `Δx`, `v'`."""

_CONTEXT = 48
_NAMED = re.compile(rf"(?<![\w/^·*])(?<!\d )({NAME}|KE|PE)\|? [=≈] $")
_OPERAND = r"(?:[\d)îĵ\u0302]|(?<![A-Za-z'])[A-Za-zα-ω]|_\w{1,12})"
_FUNCTION = r"(?!(?<= )cost)(?:sin|cos|tan|exp|ln|log(?![ -][a-z]{2}|[.,])|sqrt)(?![a-z]{2}|[a-su-w])"
"""But not a word that starts like one: `tank`, `sink`, `cost`."""
_FORMULA_BEFORE = re.compile(
    rf"(?:{_OPERAND}(?: ?[+*] ?| - |[-/·])[(\[]?|\^[-(]{{0,2}}|_"
    rf"|(?:\b{_FUNCTION}|√) ?[(\[]{{0,2}}|[\w)][(\[])$"
)
_FORMULA_AFTER = re.compile(
    rf"[)\]]?(?: ?[+*] ?| - |[-/·])(?:[\d(√]|{_FUNCTION}|[A-Za-zα-ω](?![A-Za-z]|-[a-z]))"
    rf"|[)\]]? ?{_FUNCTION}|[)\]]?\^|[)\]](?:[^\W\d](?![a-z])|\(| [txθ]\b)|\("
)


@dataclass(frozen=True)
class Mention:
    """`start` and `end` are offsets in the plain text. `symbol` is the name in `F_1 = 5 N`.

    A vector's amount is its magnitude, and its `components` are in the same unit.
    """

    start: int
    end: int
    amount: Quantity | Symbol
    symbol: str = ""
    components: tuple[float, ...] = ()


def before(plain: str, start: int, length: int = _CONTEXT) -> str:
    """The few words that lead up to an offset."""
    return plain[max(0, start - length) : start]


def named(plain: str, start: int, end: int, amount: Quantity, components: tuple[float, ...] = ()) -> Mention:
    """A mention, with any name that an equals sign gives it."""
    name = _NAMED.search(before(plain, start))
    return Mention(start, end, amount, subscripted(name[1]) if name else "", components)


def subscripted(name: str) -> str:
    """`m1` is `m_1`."""
    return re.sub(r"^(Δ?[^\W\d_])(?=\d)", r"\1_", name)


def in_formula(plain: str, start: int, end: int) -> bool:
    """Whether the span is an operand of some arithmetic."""
    lead = before(plain, start)
    is_added = plain[start] in "+-" and re.search(r"(?:\d[a-z]?|\)) ?$", lead)
    return bool(is_added or _FORMULA_BEFORE.search(lead) or _FORMULA_AFTER.match(plain, end))
