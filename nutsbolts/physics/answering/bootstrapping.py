"""Parses for problems that have none, so that the taggers can learn from keys and from unlabelled text."""

from collections.abc import Mapping

from nutsbolts.physics.answering.decisions import given_answers, reading_of
from nutsbolts.physics.answering.supervision import is_right
from nutsbolts.physics.language.statements import Quantity, Statement
from nutsbolts.physics.text.passage import Passage
from nutsbolts.solver.pipeline.prediction import Prediction

_CERTAIN = 0.9


def inferred_parse(
    passage: Passage, prediction: Prediction, keys: Mapping[str, Quantity | str]
) -> list[Statement] | None:
    """A reading that gives each key, however unlikely it seemed, and a sure answer to each other part."""
    answers = {part: a for part, a in given_answers(prediction, _CERTAIN).items() if part not in keys}
    for answer in prediction.candidates("answer"):
        if answer.part in keys and is_right(keys[answer.part], answer):
            answers.setdefault(answer.part, answer)
    if any(question.part not in answers for question in passage.questions):
        return None
    return [m.statement for m in reading_of(passage, prediction, answers.values()) if m.statement]
