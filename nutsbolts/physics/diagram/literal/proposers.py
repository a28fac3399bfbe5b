"""A proposer for each predicate. Each vote is the chance that a literal holds if its elements exist."""

from collections.abc import Callable, Mapping
from typing import Protocol

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.literal.angles import betweens
from nutsbolts.physics.diagram.literal.attachments import attachments
from nutsbolts.physics.diagram.literal.context import Context, Scores, context_of
from nutsbolts.physics.diagram.literal.properties import bodies, directions, statements
from nutsbolts.physics.diagram.literal.supports import restings, touchings
from nutsbolts.physics.diagram.literal.vectors import forces_on, motions_of, types
from nutsbolts.physics.meaning import VECTORS
from nutsbolts.physics.scene import Element, Label, Text
from nutsbolts.solver.pipeline.candidates import Candidates

RULES: Mapping[str, Callable[[Context], Scores]] = {
    "body": bodies,
    "direction": directions,
    **dict.fromkeys(VECTORS, types),
    "acts_on": forces_on,
    "motion_of": motions_of,
    "rests_on": restings,
    "touches": touchings,
    "attached": attachments,
    "between": betweens,
    "symbol": statements,
    "value": statements,
}
"""The rule that scores each predicate."""

_MIN_SCORE = 0.03


class Proposer(Protocol):
    __name__: str

    def __call__(
        self,
        figure: Figure,
        text: Candidates[Text],
        object: Candidates[Element],
        high_level: Candidates[Element],
        label: Candidates[Label],
    ) -> Scores: ...


def _proposer(name: str, scope: tuple[str, ...]) -> Proposer:
    def propose(
        figure: Figure,
        text: Candidates[Text],
        object: Candidates[Element],
        high_level: Candidates[Element],
        label: Candidates[Label],
    ) -> Scores:
        scores = RULES[scope[0]](context_of(figure, text, object, high_level, label))
        return {
            literal: min(1.0, score)
            for literal, score in scores.items()
            if literal.predicate in scope and score >= _MIN_SCORE
        }

    propose.__name__ = propose.__qualname__ = name
    return propose


SCOPES: Mapping[str, tuple[str, ...]] = {"vector_type": VECTORS} | {
    predicate: (predicate,) for predicate in RULES if predicate not in VECTORS
}
"""The predicates that each proposer can emit, by the proposer's name."""

PROPOSERS: Mapping[str, Proposer] = {name: _proposer(name, scope) for name, scope in SCOPES.items()}
