"""Answers about the whole of a trip that has several legs."""

import re
from contextlib import suppress

from nutsbolts.physics.answering.answer import Answer, worked_answer
from nutsbolts.physics.answering.readings import Beliefs, Meaning, Reading
from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.statements import Statement, Unknown
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.mechanics.lawbook import Lawbook
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.mechanics.trips import closed_trip, solve_trip
from nutsbolts.physics.text.legs import legs_of
from nutsbolts.physics.text.passage import Question

_ASKS = {
    "average_speed": r"\b(?:average|mean) (?:speed|velocity)",
    "displacement": r"\bdisplacement|\bstraight-line|\b(?:how far|distance)\b.*\b(?:from|between)\b",
    "total_distance": r"\b(?:how far|distance)\b(?!.*\b(?:from|between)\b)",
    "time": r"\bhow long\b|\b(?:total|much|the) time\b",
}
_OF_A_LEG = re.compile(
    r"\b(?:first|second|third|last|each|while|when|before|after|until|direction|\w+ing (?:phase|period)"
    r"|accelerat\w+|decelerat\w+|brak\w+|slow\w+|stop\w*|reach\w*|return\w*|back|constant|if)\b",
    re.IGNORECASE,
)
_CLOSED = re.compile(
    r"\b(?:one|a|per) (?:complete |full )?(?:lap|revolution|round trip)\b|\band back(?: in\b|[.,])"
    r"|\b(?:returns|back) to (?:\w+ )starting p",
    re.IGNORECASE,
)
_OPEN = re.compile(r"\b(?:half\w*|quarter|third|angular|when|between|fraction|\d/\d)\b", re.IGNORECASE)
_SIZE_AND_WAY = re.compile(r"magnitude and direction")


def by_legs(beliefs: Beliefs, question: Question, book: Lawbook) -> dict[Answer, float]:
    """The legs must all be told before the first question, and no part may add an amount."""
    passage = beliefs.passage
    lead_in = passage.lead_in(question)
    words = passage.plain[slice(*lead_in)] + passage.plain[question.start : question.end]
    end = (lead_in[0] or passage.parts[0].end) if question.part else question.start
    named = {found.start(): name for name, asks in _ASKS.items() if (found := re.search(asks, words, re.I))}
    part = passage.part(question.part)
    adds = any(max(end, part.start) <= mention.start < part.end for mention in passage.mentions)
    sentence = passage.plain[max(part.start, passage.sentence_at(question.start)[0]) : question.start]
    if not named or adds or "crow" in sentence or _OF_A_LEG.search(_SIZE_AND_WAY.sub("", words)):
        return {}
    measure, unit = named[min(named)], passage.unit_asked(question)
    unknown = Unknown(unit if dimension(unit) == dimension(MEASURES[measure].unit) else "")
    asked = Statement(measure, ("trip", unknown), question.part)
    directed = bool(re.match(r"\w+ velocity", words[min(named) :]))
    told = passage.plain[: passage.parts[0].end] + passage.plain[part.start : part.end]
    with suppress(Unsolved):
        if (directed or measure == "displacement") and _CLOSED.search(told) and not _OPEN.search(told):
            solution = closed_trip(asked)
        else:
            solution = solve_trip(legs_of(passage, end), asked, directed, book)
        reading = Reading((Meaning(asked, (), 1.0),), (*solution.givens, asked), asked, 0.0)
        return dict.fromkeys(worked_answer(passage, reading, solution, "legs"), 1.0)
    return {}
