"""The unit that a question wants its answer in."""

import re

from nutsbolts.physics.text.quantities.units import read_unit

_IN_G = re.compile(
    r"\b(?:(?:multiples?|units|fraction) of|how many|number of|in) (?:g|g'?s)\b(?![/·^_])"
    r"|\bin terms of g[.?,]",
    re.IGNORECASE,
)
_PERCENT = re.compile(r"\b(?:what|as an?|in|the) percent(?:age)?\b|\bin %", re.IGNORECASE)
_LEAD = re.compile(
    r"\b(?:in(?:to)? (?:units of )?|how many |number of |convert\b[^.?]{0,60}? to )", re.IGNORECASE
)
_NOT_A_UNIT = re.compile(r" (?:=|direction|axis|place|case|gear|law|of (?:the|a)\b)|-|'")
_SYMBOL_LIKE = frozenset({"d", "y", "t", "u", "L", "in", "second", "turn", "day", "year", "yard", "foot"})
_ACCELERATION = re.compile(r"accelerat|decelerat|multiple|g'?s\b", re.IGNORECASE)


def asked_unit(part_text: str) -> str | None:
    """In pint's spelling. Of several, the first.

    >>> asked_unit("What is its speed, in km/h?"), asked_unit("How many revolutions does it make in 5 s?")
    ('km/h', 'rev')
    """
    found = [(match.start(), "percent") for match in _PERCENT.finditer(part_text)]
    if _ACCELERATION.search(part_text):
        found += [(match.start(), "g_0") for match in _IN_G.finditer(part_text)]
    for lead in _LEAD.finditer(part_text):
        start = lead.end()
        if (unit := read_unit(part_text, start)) and part_text[start : unit.end] not in _SYMBOL_LIKE:
            is_counted = not lead[0].lower().startswith("in")
            if is_counted or not _NOT_A_UNIT.match(part_text, unit.end):
                found.append((lead.start(), unit.spelling))
    return min(found, key=lambda place: place[0])[1] if found else None
