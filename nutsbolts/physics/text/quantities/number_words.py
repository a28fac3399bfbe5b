"""Amounts whose numbers are in words."""

import re

from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.text.quantities.mention import Mention, before
from nutsbolts.physics.text.quantities.numerals import SCALES
from nutsbolts.physics.text.quantities.units import Unit, read_unit

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_CARDINALS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_MULTIPLIERS = SCALES | {"dozen": 12.0}
_SHARES = {
    "half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8,
    "ninth": 9, "tenth": 10, "sixteenth": 16, "hundredth": 100, "thousandth": 1000,
}  # fmt: skip
_FACTORS = {
    r"twice|doubl(?:e[sd]?|ing)": 2.0,
    r"thrice|tr[ie][pb]l(?:e[sd]?|ing)": 3.0,
    r"quadrupl(?:e[sd]?|ing)": 4.0,
    r"halv(?:e[sd]?|ing)|half-?way|midway": 0.5,
    r"once(?= (?:per|every|each|in|an?) )": 1.0,
}

_CARDINAL, _MULTIPLIER, _SHARE = ("|".join(words) for words in (_CARDINALS, _MULTIPLIERS, _SHARES))
_NUMBER = re.compile(
    rf"\b(?:(?P<factor>{'|'.join(_FACTORS)})"
    rf"|(?:(?P<above>an?|{_CARDINAL})[ -]|(?=half|quarter))(?P<share>{_SHARE})s?(?![ -]?way)"
    rf"|(?P<whole>(?:{_CARDINAL}|a(?= (?:{_MULTIPLIER})))"
    rf"(?:[ -](?:{_MULTIPLIER})\b|(?:(?<=ty)[ -]|(?<=[dn])(?<!en) (?:and )?)(?:{_CARDINAL})\b){{0,8}})"
    r"(?P<and_half>[ -]and[ -](?:a|one)[ -]half)?(?:-?fold)?"
    r"|(?P<single>an?|each|every)(?: single)?)\b",
    re.IGNORECASE,
)
_TO_UNIT = re.compile(r"(?: of)? an? |[ -]")
_AND_A_HALF = re.compile(r" and a half\b")
_ENDS_PHRASE = re.compile(
    r"[.,;?)]|$| (?:of|to|in|on|at|and|or|as|is|for|from|with|after"
    r"|before|later|earlier|by|if|when|while|it|the)\b"
)
_AFTER_AMOUNT = re.compile(r"\d [^ ]{1,16} $")
_AMBIGUOUS_UNITS = re.compile(r"second|turn|rotation|minute|yard|foot|knot|slug|degree|atmosphere|meter|day")
_METRE_STICK = re.compile(r"(?<![\d-] )(?<!-)\bmet(?:er|re)[ -]?(?:stick|rule)\b")
_MIN_WORD = 3


def in_words(plain: str) -> list[Mention]:
    """Counts, fractions, factors, and quantities.

    >>> [str(found.amount) for found in in_words("Three ropes hold twice as much for half an hour.")]
    ['3', '2', '0.5 h']
    """
    found: list[Mention] = []
    for number in _NUMBER.finditer(plain):
        if found and number.start() < found[-1].end:
            continue
        value, unit = _value(number), _unit_after(plain, number)
        if unit and (half := _AND_A_HALF.match(plain, unit.end)):
            value, unit = value + 0.5, Unit(unit.spelling, half.end())
        if unit:
            found.append(Mention(number.start(), unit.end, Quantity(value, unit.spelling)))
        elif _stands_alone(plain, number):
            found.append(Mention(*number.span(), Quantity(value)))
    found += [Mention(*stick.span(), Quantity(1, "m")) for stick in _METRE_STICK.finditer(plain)]
    return sorted(found, key=lambda mention: mention.start)


def _value(number: re.Match[str]) -> float:
    if number["factor"]:
        return next((v for word, v in _FACTORS.items() if re.fullmatch(word, number["factor"], re.I)), 1.0)
    if number["share"]:
        return _CARDINALS.get((number["above"] or "").lower(), 1) / _SHARES.get(number["share"].lower(), 1)
    total = group = 0.0
    for word in re.split("[ -]", (number["whole"] or "one").lower()):
        if word not in _MULTIPLIERS:
            group += _CARDINALS.get(word, 0)
        elif word in ("hundred", "dozen"):
            group = (group or 1) * _MULTIPLIERS[word]
        else:
            total, group = total + (group or 1) * _MULTIPLIERS[word], 0
    return total + group + (0.5 if number["and_half"] else 0)


def _unit_after(plain: str, number: re.Match[str]) -> Unit | None:
    joint = _TO_UNIT.match(plain, number.end())
    if number["factor"] or not joint or not (unit := read_unit(plain, joint.end())):
        return None
    written = plain[joint.end() : unit.end]
    if len(joint[0]) > 1 and not number["share"]:
        return None
    if not number["single"]:
        return None if written == "in" or (len(written) == 1 and number["share"]) else unit
    is_rate = number["single"] in ("a", "an") and _AFTER_AMOUNT.search(before(plain, number.start()))
    is_noun = _AMBIGUOUS_UNITS.match(written) and not _ENDS_PHRASE.match(plain, unit.end)
    return None if is_rate or is_noun or len(written) < _MIN_WORD or not written[0].islower() else unit


def _stands_alone(plain: str, number: re.Match[str]) -> bool:
    """Articles, the pronoun `one` and the ordinal of `a third block` are no amounts."""
    is_ordinal = number["above"] in ("a", "A", "an") and number["share"] not in ("half", "quarter")
    if is_ordinal and not re.match(
        r" (?:of|as|the|its|that)\b|[.,;?]", plain[number.end() : number.end() + 6]
    ):
        return False
    return not number["single"] and number[0].lower() != "one"
