"""The directions that a text names along one axis."""

import re

from nutsbolts.physics.text.passage import Passage, sort_of
from nutsbolts.physics.text.quantities import Mention

_DIRECTION = re.compile(
    r"\b(north|south|east|west|left|right)(?:wards?)?\b|(?<!\w)([+-]|positive |negative )x\b", re.IGNORECASE
)
_SIGNS = {"positive ": "+", "negative ": "-"}
_AXES = {"north", "south"}, {"east", "west"}, {"left", "right"}, {"+", "-"}
_OFF_AXIS = re.compile(
    r"°|degree|angle|perpendicular|\bturn(?!s? (?:a?round|back))|across|sideways|vertical|\b(?:up|down)"
    r"|(?:north|south)(?:east|west)|\by[ -](?:dir|axis)",
    re.IGNORECASE,
)
_BESIDE = 10  # characters between a speed and its direction


def has_one_axis(passage: Passage) -> bool:
    """It names two opposite directions, and nothing points any other way."""
    named = set(map(_way, _DIRECTION.finditer(passage.plain)))
    return named in _AXES and not _OFF_AXIS.search(passage.plain) and not passage.problem.figures


def runs_against_first(passage: Passage, speed: Mention) -> bool | None:
    """In a collision, whether its direction is opposite to that of the first speed, if both are named."""
    first = next(mention for mention in passage.mentions if sort_of(mention) == sort_of(speed))
    one, other = _ways(passage, first), _ways(passage, speed)
    collides = any(cue.name == "collides" for cue in passage.cues)
    return one != other if collides and has_one_axis(passage) and len(one) == len(other) == 1 else None


def _ways(passage: Passage, speed: Mention) -> set[str]:
    words = _DIRECTION.finditer(passage.plain)
    return {_way(w) for w in words if max(speed.start - w.end(), w.start() - speed.end) <= _BESIDE}


def _way(words: re.Match[str]) -> str:
    name = (words[1] or words[2]).lower()
    return _SIGNS.get(name, name)
