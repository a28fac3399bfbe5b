"""One canonical plain form for text, however it was typed."""

import re
import unicodedata
from collections.abc import Callable

from nutsbolts.physics.text.latex import without_latex

_MAX_PASSES = 6
_VARIANTS = {
    "-": "−–‐‑‒﹣", "°": "º˚∘", "·": "⋅•∙", "×": "✕⨯", "/": "⁄∕÷", "'": "’‘′\x92", '"': "“”″", "Δ": "∆",
    "<": "⟨〈", ">": "⟩〉", "\u0302": "ˆ", "": "\u200b\u200c\u200d\u2060\u2061\u2062\ufeff\xad\u20d7\x00",
}  # fmt: skip
_CHARACTERS = {ord(variant): plain for plain, variants in _VARIANTS.items() for variant in variants}
_HYPHENATED_UNIT = r"[kcmμMG]?(?:g|m|s|N|J|W)|h|hr|min|ft|lb|oz|mi|hp|mph|rpm|[a-z]{3,}"

_Rewrite = tuple[str, str | Callable[[re.Match[str]], str]]
_BEFORE_NORMALISING: tuple[_Rewrite, ...] = (
    ("[⁺⁻⁰¹²³⁴-⁹]+", r"^\g<0>"),
    ("[₀-₉ₐ-ₜᵢ]+", r"_\g<0>"),
    (r"(?<=\d)(?=[¼-¾⅐-⅞])|(?<=[¼-¾⅐-⅞])(?=\w)", " "),
)
_TIDYING: tuple[_Rewrite, ...] = (
    (r"\s+", " "),
    (r" ?\*\* ?(?=-?\d)", "^"),
    (r" ?([/·^]) ?", r"\1"),
    (r"(?<=[^\W_]) _(?=[^\W_])", "_"),
    (r"\^\(([-+]?\d+)\)", r"^\1"),
    (r"\^\+", "^"),
    (r"\^\(?([°'])\)|\^([°'])|(?<=\d)\^o\b", lambda match: match[1] or match[2] or "°"),
    (r"(?<=\d) ?[xX×*·] ?10(?=\^)", "×10"),
    (r"(?<=\d) ?[x×] ?10(-\d\d?|[1-9]\d?)(?= ?[A-Za-z])", r"×10^\1"),  # The superscript was lost in copying.
    (r"(?<=\d) (?=[°%])", ""),
    (r"(?<=\d)-in\b\.?", " inch"),
    (rf"(?<=\d) ?-({_HYPHENATED_UNIT})\b(?![(_]|(?<!m)\^)", r" \1"),
    (rf"(\d (?:{_HYPHENATED_UNIT})) ?-(?=(?!hour|year|meter|metre|pound|second)[a-z]{{4}})", r"\1 "),
    (r"(×10\^-?\d+)(?=[A-Za-zμ])", r"\1 "),
    (r"\b([a-z]{2,12})(?=\d+\.\d|\d+ ?[×°])", r"\1 "),
    (r" ?([=≈]) ?", r" \1 "),
    (r"(?<=[(\[]) | (?=[)\],;?]|\.(?!\d))", ""),
    (r"(?<== )([-+]) (?=\d)", r"\1"),
    (r" {2,}", " "),
)


def plain_text(text: str) -> str:
    r"""One line, with ASCII minus signs and quotes, `×10^3`, `m/s^2`, `N·m`, `v_0`, `30°` and `√(2gh)`.

    >>> plain_text(r"A 4.0-kg mass at $v_{0}=3 \times 10^{2} \mathrm{~m} / \mathrm{s}$, −9.8 m/s²")
    'A 4.0 kg mass at v_0 = 3×10^2 m/s, -9.8 m/s^2'
    """
    for _ in range(_MAX_PASSES):  # One rewrite may open the way for another.
        text, before = _tidied(text), text
        if text == before:
            break
    return text


def _tidied(text: str) -> str:
    text = _rewritten(without_latex(text.translate(_CHARACTERS)), _BEFORE_NORMALISING)
    return _rewritten(unicodedata.normalize("NFKC", text).translate(_CHARACTERS), _TIDYING).strip()


def _rewritten(text: str, rewrites: tuple[_Rewrite, ...]) -> str:
    for pattern, replacement in rewrites:
        text = re.sub(pattern, replacement, text)
    return text
