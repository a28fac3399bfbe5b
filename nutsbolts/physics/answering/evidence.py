"""What the learned judge of answers sees, beside the evidence that their proposers give."""

import math
import re
from collections.abc import Iterable, Sequence

from nutsbolts.physics.answering.answer import SPECIALISED, Answer
from nutsbolts.physics.answering.by_figure import for_question
from nutsbolts.physics.answering.exercise import Exercise
from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.text.claims import Role
from nutsbolts.physics.text.passage import Passage
from nutsbolts.solver.pipeline.candidates import Candidates

_WARNINGS = {
    "elsewhere": r"\b(?:(?:previous|preceding|above|last) (?:\w+ )?(?:problem|question)|example|exercise)",
    "picture": r"\b(?:figure|fig\b|shown|graph|diagram|below\b(?! the))",
    "table": r"\btable\b(?! top)|\bappendix",
    "function": r"\([txθ]\)|\d ?t\b|\bt\^|\bx\^|function of",
    "phases": r"\bthen\b|\bafter that|\bnext\b|\bfollowed by|\bagain\b",
    "comparison": r"\b(?:ratio|fraction|percent|compare|difference|additional|more than|faster|farther)",
    "extreme": r"\b(?:minimum|maximum|least|greatest)",
    "plane": r"[îĵ]|\b(?:north|south)",
}
_FASTEST = 3e8  # m/s
_ROUGHEST = 3.0
_MOST = {"m/s": _FASTEST, "efficiency": 1.0, "strain": 1.0, "slope": math.pi / 2}
_MOST |= dict.fromkeys(("kinetic_coefficient", "static_coefficient"), _ROUGHEST)


def physical(passage: Passage, answer: Answer) -> bool | None:
    """Speaks only against: a speed above light's, an efficiency above 1, and the like."""
    found, measure = answer.solution.quantity, MEASURES.get(answer.solution.asked.predicate)
    if not found or not measure:
        return None
    return None if abs(found.si) <= _MOST.get(measure.name, _MOST.get(measure.unit, math.inf)) else False


def specialist(passage: Passage, answers: Iterable[Answer]) -> list[bool | None]:
    """A method that sees the figure's geometry, or the text's formulas, outranks the laws."""
    special = {answer: SPECIALISED in dict(answer.evidence) for answer in answers}
    parts = {answer.part for answer, is_special in special.items() if is_special}
    return [is_special if answer.part in parts else None for answer, is_special in special.items()]


def answer_features(
    passage: Exercise, answers: Candidates[Answer], role: Candidates[Role]
) -> list[dict[str, float]]:
    best = {answer.part: answer for answer in sorted(answers, key=answers.support)}
    return [
        _alone(passage, answer)
        | _among(passage, answer, [b for b in best.values() if b.part != answer.part], role)
        | {"rivals": sum(other.part == answer.part for other in answers)}
        for answer in answers
    ]


def _among(
    passage: Passage, answer: Answer, others: Sequence[Answer], role: Candidates[Role]
) -> dict[str, float]:
    """How it fits the best answers to the other parts. An orphan is an amount that none of them uses."""
    own, theirs = (
        {claim.mention.start: claim.measure for a in each for claim in a.claims if isinstance(claim, Role)}
        for each in ([answer], others)
    )
    end = passage.part(answer.part).end
    orphans = [r for r in role if r.mention.start < end and r.mention.start not in own | theirs]
    return {
        "orphans": sum(map(role.support, orphans)),
        "agrees": sum(theirs.get(start) == measure for start, measure in own.items()),
        "disagrees": sum(theirs.get(start, measure) != measure for start, measure in own.items()),
        "copies": any(other.solution.quantity == answer.solution.quantity for other in others),
    }


def _alone(passage: Exercise, answer: Answer) -> dict[str, float]:
    part, found = passage.part(answer.part), answer.solution.quantity
    own = passage.plain[: passage.parts[0].end] + passage.plain[part.start : part.end]
    features = dict(answer.evidence) | {
        f"says/{name}": len(re.findall(words, own, re.IGNORECASE)) for name, words in _WARNINGS.items()
    }
    features |= {
        f"asks/{answer.solution.asked.predicate}": 1,
        "part": passage.parts.index(part),
        "length": len(own),
        "figures": len(passage.problem.figures),
    }
    if passage.figures:
        features |= {"graphs": len(passage.graphs), "figure_only": len(passage.only_drawn)}
    if aligned := for_question(passage, answer.reading, answer.solution.asked):
        features["unread"] = sum(len(each.unread) for each in aligned)
        from_figure = [said for each in aligned for said in each.statements if said.amount]
        features["figure_idle"] = sum(said not in answer.solution.givens for said in from_figure)
    if found:
        amounts = [
            abs(m.amount.si) for m in passage.mentions if isinstance(m.amount, Quantity) and m.amount.unit
        ]
        sizes = [math.log10(amount) for amount in amounts if amount] or [0.0]
        features |= {"zero": not found.value, "negative": found.value < 0}
        if found.si:
            features["size"] = size = math.log10(abs(found.si))
            features["outlying"] = max(size - max(sizes), min(sizes) - size)
    return features
