"""How much a string looks like a label in a physics figure."""

import re
from collections.abc import Sequence

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.scene import Text

_LETTER = "[A-Za-zα-ωϕΩℓ]"
_NUMBER = r"[+-]?(?:0|[1-9]\d*(?:,\d{3})*)(?:\.\d+)?(?: ?× ?10\^-?\d+)?"
_BASE_UNIT = r"(?:[kcm]?[gmNJWs]|h|lb|ft|in|mi|rad|rev|rpm|min|Hz|k?Pa)(?:\^-?\d)?"
_VALUE = rf"{_NUMBER}(?:°|%|[ijk]? ?{_BASE_UNIT}(?:[/·]{_BASE_UNIT})*)"
_SYMBOL = rf"[ΔΣ]?{_LETTER}′?(?:_(?:[A-Za-z\dα-ω]+(?:,[a-z]+)?|[∥⊥]))?′?"
_TRIG = rf" ?(?:sin|cos|tan) ?\(?(?:{_SYMBOL}|{_NUMBER}°)\)?"
_TERM = rf"[+-]?(?:{_VALUE}|\({_VALUE}\) ?[a-z]*|\d?(?:{_SYMBOL}){{1,2}}(?:\^\d)?(?:/\w)?(?:{_TRIG})?|0|\?)"
_WORD = r"(?:(?=[a-z]*[aeiouy])[a-z]{2,}|[A-Z](?=[a-z]*[aeiouy])[a-z]{2,}|Axis|[A-Z]{2,})"
_LONGEST = 60

# The first form that fits gives the chance.
_FORMS = [
    (re.compile(form), chance)
    for form, chance in (
        (r"[IJijlo]|[^\w?]*", 0.15),  # what a stroke or a ring looks like
        (r"([A-Za-zα-ω])\1(?:_.*)?", 0.15),  # one symbol read twice
        (rf"{_VALUE}|[+-]?{_SYMBOL}|\([a-z]\)|[mM](?:_\w)?g|C[MG]", 0.95),
        (rf"{_TERM}(?:(?: ?[=+<>≈≠-] ?|[,;] ){_TERM})+|{_SYMBOL} ?(?:=|\({_VALUE}\))", 0.9),
        (rf"{_NUMBER}|(?:\([a-z]\) )?(?=.{{3}}){_WORD}(?:[ -](?:{_WORD}|\w))*[:.]?", 0.7),
        (r"[A-Za-z]{2}", 0.4),
        (_TERM, 0.8),
        (rf".*(?:{_VALUE}|[a-z]{{4}}| = ).*", 0.4),
    )
]
_FORMLESS = 0.1


def plausibility(text: str) -> float:
    """From 0 to 1.

    >>> plausibility("F_1 = 10 N") > plausibility("F_1 = 1O N")
    True
    """
    text = text[:_LONGEST].replace("−", "-")
    return next((chance for form, chance in _FORMS if form.fullmatch(text)), _FORMLESS)


def plausible_label(figure: Figure, candidates: Sequence[Text]) -> list[float | None]:
    """Judges each text by its spelling alone."""
    return [plausibility(candidate.text) for candidate in candidates]
