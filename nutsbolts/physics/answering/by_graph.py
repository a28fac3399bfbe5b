"""Answers that are read off a plotted graph, and those that the laws draw from such a reading."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from nutsbolts.physics.answering.answer import Answer, worked_answer
from nutsbolts.physics.answering.exercise import Exercise
from nutsbolts.physics.answering.readings import Beliefs, Reading
from nutsbolts.physics.graphs.findings import Finding, findings, time_to_cover
from nutsbolts.physics.graphs.graph import Graph
from nutsbolts.physics.graphs.limits import limits_asked
from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.statements import Quantity, Statement, Unknown
from nutsbolts.physics.language.units import size
from nutsbolts.physics.mechanics.lawbook import Lawbook
from nutsbolts.physics.mechanics.solution import Solution, Unsolved
from nutsbolts.physics.mechanics.solving import solve_statements
from nutsbolts.physics.text.passage import Question

_MOST_READINGS = 12
_INERTIA = {("mass", ""), ("weight", "")}
"""What the text may add. With a time or a distance, the laws would take the acceleration for constant."""
_START = {("from_rest", ""), ("speed", "initial")}
"""What it may add as well, to one of the `_CHANGES`."""
_CHANGES = {"net_work", "impulse", "speed_change"}
_ASSUMPTION = "the graph is drawn to scale"


def by_graph(exercise: Exercise, beliefs: Beliefs, question: Question, book: Lawbook) -> dict[Answer, float]:
    """By the first reading that a graph answers. What a graph shows outranks what it implies."""
    for reading in beliefs.likeliest(question, _MOST_READINGS) if exercise.graphs else ():
        found = [each for graph in exercise.graphs for each in _findings(exercise, question, reading, graph)]
        found.sort(key=lambda finding: reading.asked.predicate not in finding.measures)
        for finding in found:
            with suppress(Unsolved):
                answers = worked_answer(exercise, reading, _solution(finding, reading, book), "graph")
                return dict.fromkeys(answers, math.exp(-reading.cost))
    return {}


def _findings(exercise: Exercise, question: Question, reading: Reading, graph: Graph) -> Iterator[Finding]:
    words = exercise.plain[slice(*exercise.lead_in(question))] + exercise.plain[question.start : question.end]
    with suppress(Unsolved):
        if reading.asked.predicate != "time":
            yield from findings(graph, limits_asked(exercise, question, graph), words)
        elif distances := [s.amount for s in reading.statements if s.predicate == "distance"]:
            yield from (
                time_to_cover(graph, last.si) for last in distances[-1:] if isinstance(last, Quantity)
            )


def _solution(finding: Finding, reading: Reading, book: Lawbook) -> Solution:
    asked = reading.asked
    if asked.predicate in finding.measures:
        unit = getattr(asked.amount, "unit", "") or MEASURES[asked.predicate].unit
        value = abs(finding.value) if asked.predicate.endswith("deceleration") else finding.value
        return Solution(asked, Quantity(value / size(unit) + 0.0, unit), (), (finding.step,), (_ASSUMPTION,))
    measure = MEASURES[finding.measures[0]]
    state, amount = ["now"] * measure.changes, Quantity(finding.value, measure.unit)
    read = Statement(measure.name, (asked.body, *state, amount), asked.part)
    wanted = _INERTIA | _START if measure.name in _CHANGES else _INERTIA
    given = (said for said in reading.statements if not isinstance(said.amount, Unknown))
    known = [said for said in given if (said.predicate, said.state) in wanted and said.body == asked.body]
    (solution,) = solve_statements([*known, read, asked], book)
    if read not in solution.givens:
        raise Unsolved("the answer does not follow from the graph")
    givens = tuple(said for said in solution.givens if said != read)
    assumed = _ASSUMPTION, *solution.assumptions
    return replace(solution, givens=givens, steps=(finding.step, *solution.steps), assumptions=assumed)
