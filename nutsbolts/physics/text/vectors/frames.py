"""Whose frame each of several velocities is measured in."""

import re
from collections.abc import Sequence

from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.mechanics.vector_laws import Value
from nutsbolts.physics.text.quantities.mention import before
from nutsbolts.physics.text.vectors.arrows import Arrow, rows_of

_REACH = 200
_MEDIUM = re.compile(r"\b(?:\w*wind|current|river|stream|tide)\b|\bwater(?= flow| mov)", re.IGNORECASE)
_IN_THE_MEDIUM = re.compile(r"still (?:air|water)|air ?speed|(?:to|through) the (?:air|water)")
_STEERED = re.compile(r"\b(?:head(?:s|ing|ed)|steer\w*|point(?:s|ed)|aim\w*|row\w*|swims?|paddl\w+)\b")
_GROUND = re.compile(
    r"ground ?speed|(?:relative to|respect to|over) (?:the )?(?:ground|[Ee]arth|shore|bank|land)"
    r"|resultant|actual"
)
_INTENDED = re.compile(r"\b(?:wants?|wishes|must|needs?|in order to|so as to|feels?|appears?|seems?)\b")
_RELATIVE = re.compile(r"\b(?:relative to|with respect to|as seen (?:by|from))\b")
_JOINT = re.compile(r",| (?:and|while|but|in an?|across|on an?|into|when)\b")


def of_frames(plain: str, question: str, velocities: Sequence[Arrow]) -> tuple[str, dict[str, Value]]:
    """The wanted velocity and the given ones: of a craft in a current, a chain of frames, or two bodies."""
    rows = rows_of(velocities)
    clauses = [_clause(plain, arrow, velocities) for arrow in velocities]
    if any(map(_INTENDED.search, [*clauses, question])):
        raise Unsolved("a velocity is only intended or apparent")
    if len(rows) == 2 and any(map(_MEDIUM.search, [*clauses, question])):
        roles = [_frame(clause, "own_velocity") for clause in clauses]
        target = _frame(question, "ground_velocity")
        if len({target, *roles}) == len(roles) + 1:
            return target, dict(zip(roles, rows, strict=True))
    elif any(_RELATIVE.search(clause) and not _GROUND.search(clause) for clause in clauses):
        is_last_frame = (
            re.findall(r"frame (\w)\b", question) == re.findall(r"\b([A-Z]) is", clauses[-1])[-1:] != []
        )
        if _GROUND.search(question) or is_last_frame:
            return "velocity_sum", {"velocities": rows}
    elif len(rows) == 2 and (relative := _RELATIVE.search(question)) and not _GROUND.search(question):
        observer = _observer(question[relative.end() :], clauses)
        return "relative_velocity", {"observer": rows[observer], "observed": rows[1 - observer]}
    raise Unsolved("the frames of the velocities are unclear")


def _observer(phrase: str, clauses: list[str]) -> int:
    """The clause that alone has the name that the phrase begins with."""
    names = set(re.findall(r"\w+", phrase)[:3]) - {"the", "a"}
    first, second = (names & set(re.findall(r"\w+", clause)) for clause in clauses)
    if bool(first - second) == bool(second - first):
        raise Unsolved("it is unclear which body is the observer")
    return int(bool(second - first))


def _clause(plain: str, arrow: Arrow, others: Sequence[Arrow]) -> str:
    """The words of its sentence that go with it, and not with another velocity."""
    start = arrow.start - len(before(plain, arrow.start, _REACH).rpartition(". ")[2])
    end = arrow.end + len(re.split(r"[.?] ", plain[arrow.end : arrow.end + _REACH])[0])
    for other in others:
        low, high = (other, arrow) if other.start < arrow.start else (arrow, other)
        if other is not arrow and start <= other.start < end:
            cut = joint.start() if (joint := _JOINT.search(plain, low.end, high.start)) else low.end
            start, end = (cut, end) if high is arrow else (start, cut)
    return plain[start:end]


def _frame(clause: str, default: str) -> str:
    medium = _MEDIUM.search(clause)
    if _IN_THE_MEDIUM.search(clause):
        return "own_velocity"
    if (
        medium
        and not _STEERED.search(clause)
        and not re.search(r"(?:across|in|on) the $", clause[: medium.start()])
    ):
        return "medium_velocity"
    return "ground_velocity" if _GROUND.search(clause) else default
