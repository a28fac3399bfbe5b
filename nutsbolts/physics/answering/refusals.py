"""Why a part has no answer."""

import re
from collections.abc import Sequence
from contextlib import suppress

from nutsbolts.physics.answering.exercise import Exercise
from nutsbolts.physics.language.statements import Statement, Unknown
from nutsbolts.physics.mechanics.lawbook import Lawbook
from nutsbolts.physics.mechanics.situation import situations
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.mechanics.solving import missing
from nutsbolts.physics.text.claims import OTHER
from nutsbolts.physics.text.passage import Question

_LIKELY = 0.3
"""With a withheld answer this likely, what is lacking is confidence and not a given."""
_PICTURE = re.compile(
    r"\b(?:the|following|this) (?:figure|graph|diagram)\b|\bshown (?:below|above|here)", re.I
)
_ELSEWHERE = re.compile(r"\b(?:previous|preceding|last) (?:problem|question|example|exercise)", re.I)


def why_unanswered(
    exercise: Exercise, question: Question, statements: Sequence[Statement], book: Lawbook, confidence: float
) -> str:
    """`statements` are the text's, and `confidence` is that of the part's best answer."""
    asked = next((s for s in statements if s.part == question.part and isinstance(s.amount, Unknown)), None)
    if not asked:
        return "it asks for no number or formula that could be made out"
    if asked.predicate == OTHER:
        return "it asks for a quantity that no law names"
    name = str(asked.arguments[1] if asked.predicate == "factor" else asked.predicate).replace("_", " ")
    if confidence < _LIKELY and (
        lack := _outside_the_text(exercise, question) or _lack(asked, statements, book)
    ):
        return f"the {name} {lack}"
    doubt = "fits just one option with enough confidence" if exercise.choices else "is sure enough"
    return f"no reading that gives the {name} {doubt}"


def _outside_the_text(exercise: Exercise, question: Question) -> str | None:
    """The laws would only ask for what the figure, or another problem, has already given."""
    words = exercise.plain[: exercise.part(question.part).end]
    if exercise.graphs:
        return "could not be read off the graph"
    if exercise.only_drawn:
        return f"could not be found from the text and the figure's {', '.join(map(str, exercise.only_drawn))}"
    if _PICTURE.search(words) and not exercise.diagrams:
        return (
            f"may need the figure, which {'was not made out' if exercise.problem.figures else 'is not given'}"
        )
    return "may need another problem's givens" if _ELSEWHERE.search(words) else None


def _lack(asked: Statement, statements: Sequence[Statement], book: Lawbook) -> str | None:
    """An amount that was read, and not understood, may be the very one that the laws lack."""
    so_far = (s for s in statements if s.predicate == OTHER and s.part in ("", asked.part))
    if unnamed := [str(s.amount) for s in so_far if not isinstance(s.amount, Unknown)]:
        return f"depends on {' and '.join(unnamed)} in a way that is not clear"
    with suppress(Unsolved):
        for held in situations(statements, book):
            if held.asked == asked and not held.derive():
                return missing(held)
    return None
