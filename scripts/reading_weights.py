"""Fit the weights in `answering/solved_readings.py`: python scripts/reading_weights.py DATA

They maximise the probability of the readings that yield each key of the train split, from held-out votes.
"""

import math
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logsumexp

from nutsbolts.datasets.corpus import read_corpus
from nutsbolts.datasets.parsed_cases import with_parse
from nutsbolts.physics.answering.readings import Beliefs
from nutsbolts.physics.answering.solved_readings import WEIGHTS, solved_readings
from nutsbolts.physics.answering.supervision import TOLERANCE
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.mechanics.lawbook import standard_laws
from nutsbolts.physics.text.passage import Passage
from nutsbolts.physics.text.stages import add_text_stages
from nutsbolts.solver.pipeline.pipeline import Pipeline
from nutsbolts.solver.pipeline.polling import poll_item


def parts(data: Path) -> Iterator[tuple[NDArray[np.float64], NDArray[np.bool_]]]:
    """For each numeric key that some reading yields: the traits of its readings, and which are right."""
    pipeline = Pipeline()
    add_text_stages(pipeline)
    for case in map(with_parse, read_corpus(data).train):
        keys = {part: key for part, key in case.truth.fitted.answers.items() if isinstance(key, Quantity)}
        if not keys or case.problem.figures:
            continue
        passage = Passage(case.problem)
        polls = poll_item(pipeline, passage, fitting=True)
        own = (poll for stage, poll in polls.items() if stage not in ("quantity", "cast"))
        claims = {claim: p for poll in own for claim, p in zip(poll.values, poll.support, strict=True)}
        beliefs = Beliefs(passage, claims, sum(polls["cast"].support))
        for question in (question for question in passage.questions if question.part in keys):
            solved, size = (
                list(solved_readings(beliefs, question, standard_laws())),
                abs(keys[question.part].si),
            )
            right = np.array([math.isclose(abs(s.derivation.value), size, rel_tol=TOLERANCE) for s in solved])
            if right.any():
                yield np.array([[s.traits[name] for name in WEIGHTS] for s in solved], float), right


def main(data: str) -> None:
    found = list(parts(Path(data)))

    def loss(weights: NDArray[np.float64]) -> float:
        scores = ((traits @ weights, right) for traits, right in found)
        return float(sum(logsumexp(own) - logsumexp(own[right]) for own, right in scores) + weights @ weights)

    fitted = minimize(loss, list(WEIGHTS.values()), method="L-BFGS-B", options={"maxiter": 15}).x
    print(f"From {len(found)} keys:", dict(zip(WEIGHTS, fitted.round(2).tolist(), strict=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
