"""Directions in a plane, by the compass or by the axes."""

import re
from typing import NamedTuple

_POINTS = {"east": 0, "north": 90, "west": 180, "south": 270}
_INITIALS = {name[0].upper(): angle for name, angle in _POINTS.items()}
_POINT = "north|south|east|west"
_ANGLE = r"(?<![\d.])(?P<angle>-?\d{1,3}(?:\.\d{1,4})?)(?:°| deg(?:rees?)?)"
_AXIS = (
    r"(?:the )?(?:(?P<sign>positive |negative |[-+])(?:direction of (?:the|an?) )?)?"
    r"(?P<axis>[xyîĵ])[- ](?:axis|direction)"
)
_FORMS = tuple(
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{_ANGLE} (?:to the )?(?P<towards>{_POINT}|[NSEW]) (?:of|from) (?:due |the )?"
        rf"(?P<base>{_POINT}|[NSEW])\b",
        rf"\b(?P<base>north|south|[NS]) ?{_ANGLE} ?(?P<towards>east|west|[EW])\b",
        rf"\b(?P<compass>bearing|course|heading) (?:of )?{_ANGLE}(?! ?(?:{_POINT}))",
        rf"{_ANGLE},? (?:measured )?(?P<turn>above|below|(?:counter|anti)?-?clockwise (?:from|to)"
        rf"|with respect to|relative to|with|to|from) {_AXIS}",
        rf"\b(?:in|along|towards?|parallel to) {_AXIS}",
        rf"(?P<source>\b(?:from|out of) (?:the |due )?)?\b(?P<base>{_POINT})(?:[- ]?(?P<towards>east|west))?"
        r"(?:wards?|bound)?\b(?! (?:coast|side|bank|shore|end|pole|[Aa]merica))(?P<wind> wind)?",
    )
)


class Bearing(NamedTuple):
    """`degrees` are anticlockwise from east, or from the x axis."""

    start: int
    end: int
    degrees: float


def bearings(plain: str) -> list[Bearing]:
    """In the order of the text. A wind is named by where it comes from.

    >>> [found.degrees for found in bearings("30° north of west, a bearing of 045°, from the north")]
    [150.0, 45.0, 270.0]
    """
    found: list[Bearing] = []
    taken: set[int] = set()
    for form in _FORMS:
        for match in form.finditer(plain):
            if taken.isdisjoint(span := range(*match.span())):
                taken.update(span)
                found.append(Bearing(*match.span(), _degrees(match.groupdict("")) % 360))
    return sorted(found)


def _degrees(words: dict[str, str]) -> float:
    angle = float(words.get("angle") or 0)
    if "compass" in words:
        return 90 - angle
    if "axis" in words:
        base = 90.0 * (words["axis"] in "yĵ") + 180 * (words["sign"] in ("negative ", "-"))
        turn = words.get("turn", "")
        is_clockwise = turn.startswith("clockwise") or turn == ("above" if base == 180 else "below")
        return base - angle if is_clockwise else base + angle
    base = _INITIALS[words["base"][0].upper()] + 180.0 * bool(words.get("source") or words.get("wind"))
    if not words["towards"]:
        return base
    side = (_INITIALS[words["towards"][0].upper()] - _INITIALS[words["base"][0].upper()]) % 360
    return base + (angle if "angle" in words else 45) * (1 if side == 90 else -1)
