"""From the joint model's prediction to the answers that are given, and the statements of the text."""

from collections.abc import Hashable, Iterable

from nutsbolts.physics.answering.answer import Answer
from nutsbolts.physics.answering.readings import Beliefs, Claim, Meaning
from nutsbolts.physics.text.claims import Ask, Implied, Needs, Owner, Role
from nutsbolts.physics.text.passage import Passage
from nutsbolts.solver.pipeline.prediction import Prediction

SURE = 0.8
"""The confidence that an answer needs. docs/results.md has the precision that it gives."""

_STAGES = "role", "ask", "fact", "state", "owner"


def given_answers(prediction: Prediction, sure: float = SURE) -> dict[str, Answer]:
    """By part, its likeliest answer, if that is confident."""
    ranked = prediction.candidates("answer").items()
    return {answer.part: answer for answer, confidence in reversed(ranked) if confidence >= sure}


def parse_of(passage: Passage, prediction: Prediction, sure: float = SURE) -> list[Meaning]:
    return reading_of(passage, prediction, given_answers(prediction, sure).values())


def reading_of(passage: Passage, prediction: Prediction, answers: Iterable[Answer]) -> list[Meaning]:
    """In the order of the text. What the answers rest on outweighs its rivals."""
    confidence = {claim: p for stage in _STAGES for claim, p in prediction.candidates(stage).items()}
    needed = [claim for answer in answers for claim in answer.claims]
    accepted = [claim for stage in _STAGES for claim in prediction[stage]]
    details = [claim for stage in _STAGES[-2:] for claim in prediction.candidates(stage)]
    chosen: dict[Hashable, Claim] = {}
    for claim in (*needed, *accepted, *details):
        chosen.setdefault(_subject(claim), claim)
    several = any(isinstance(c, Owner) for c in needed) if needed else bool(prediction["cast"])
    beliefs = Beliefs(passage, {claim: confidence[claim] for claim in chosen.values()}, float(several))
    places = {c: _place(passage, c) for c in chosen.values() if isinstance(c, Role | Ask | Implied)}
    return [beliefs.meaning(claim) for claim in sorted(places, key=places.__getitem__)]


def _subject(claim: Claim) -> Hashable:
    """What rival claims have in common."""
    if isinstance(claim, Role | Ask):
        return claim.mention.start if isinstance(claim, Role) else claim.question
    return claim if isinstance(claim, Implied | Needs) else (type(claim).__name__, claim.subject)


def _place(passage: Passage, claim: Role | Ask | Implied) -> int:
    if isinstance(claim, Role | Ask):
        return claim.mention.start if isinstance(claim, Role) else claim.question.start
    part = passage.part(claim.part)
    cues = (
        cue.start for cue in passage.cues if cue.name == claim.fact and part.start <= cue.start < part.end
    )
    return next(cues, part.end - 1)
