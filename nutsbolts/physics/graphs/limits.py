"""The place, or the stretch, of a graph that a question is about."""

import re
from dataclasses import dataclass

from nutsbolts.physics.graphs.graph import Graph
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.language.units import dimension, size
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.text.passage import Passage, Question
from nutsbolts.physics.text.quantities.mention import Mention, before

_FIRST = re.compile(r"\b(?:first|initial) $")
_LAST = re.compile(r"\b(?:last|final) $")
_RANGE = re.compile(r"\b(?:between|from|interval)\b.{0,12}$")
_WHOLE = re.compile(r"\b(?:total|whole|entire)\b")
_START = re.compile(r"\binitial(?:ly)?\b|\bat the start\b")


@dataclass(frozen=True)
class Limits:
    """In SI units. A question about one place has an `instant`; an area then runs up to that."""

    start: float
    end: float
    instant: float | None = None


def limits_asked(passage: Passage, question: Question, graph: Graph) -> Limits:
    """Of several instants, the first. Raises Unsolved if the words leave it open."""
    words = passage.plain[question.start : question.end]
    start = max(passage.sentence_at(question.start)[0], passage.part(question.part).start)
    marks = _marks(passage, start, question.end, graph)
    if not marks and not _WHOLE.search(words):
        marks = _marks(passage, 0, passage.parts[0].end, graph)
    leads, places = [before(passage.plain, mark.start) for mark in marks], [*marks.values()]
    if not marks:
        return Limits(graph.start, graph.end, graph.start if _START.search(words) else None)
    if len(marks) == 2 and _RANGE.search(leads[0]):
        return Limits(min(places), max(places))
    if len(marks) > 1 and not re.search(r"\bat (?:\w+ ){0,2}(?:= )?$", leads[0]):
        raise Unsolved("it is not clear which stretch of the graph is meant")
    if _LAST.search(leads[0]):
        return Limits(graph.end - places[0], graph.end)
    if _FIRST.search(leads[0]):
        return Limits(graph.start, graph.start + places[0])
    return Limits(graph.start, places[0], places[0])


def _marks(passage: Passage, start: int, end: int, graph: Graph) -> dict[Mention, float]:
    """The amounts that lie along the graph. A bare 0, `t` or `x` is in the unit of its axis."""
    marks: dict[Mention, float] = {}
    for mention in passage.mentions:
        amount = mention.amount
        if (
            not isinstance(amount, Quantity)
            or not max([start, *(m.end for m in marks)]) <= mention.start < end
        ):
            continue
        if dimension(amount.unit) == dimension(graph.x_unit):
            marks[mention] = amount.si
        elif not amount.unit and (not amount.value or mention.symbol in ("t", "x")):
            marks[mention] = amount.value * size(graph.x_unit)
    return marks
