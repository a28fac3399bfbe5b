"""A label model's settings, what it learns, and the scores that follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np
import pandas as pd
from scipy.special import softmax

from nutsbolts.labelling.end_model import EndModel
from nutsbolts.labelling.passages import Passage
from nutsbolts.solver.labelling.decision import Decision, Metric
from nutsbolts.solver.labelling.votes import Floats, Ints, Mask, Votes
from nutsbolts.solver.labelling.weights import Weights

Mode = Literal["default", "paper"]

END_MODEL = "(end model)"
MOST_CLASSES = 10_000


@dataclass(frozen=True)
class Settings:
    cardinality: int
    metric: Metric
    mode: Mode
    abstain: int
    encoder: str | None
    seed: int
    class_names: list[str] | None = None

    def __post_init__(self) -> None:
        if not 2 <= self.cardinality <= MOST_CLASSES:
            raise ValueError(
                f"cardinality is the number of classes, 2 to {MOST_CLASSES:,}, not {self.cardinality}"
            )
        if (
            self.class_names is not None
            and not len(set(self.class_names)) == len(self.class_names) == self.cardinality
        ):
            raise ValueError(
                f"class_names must be {self.cardinality} different names, not {self.class_names}"
            )
        for name, choices in (("metric", get_args(Metric)), ("mode", get_args(Mode)), ("abstain", (-1, 0))):
            if getattr(self, name) not in choices:
                raise ValueError(
                    f"{name} must be {' or '.join(map(repr, choices))}, not {getattr(self, name)!r}"
                )


class Voice(NamedTuple):
    """Weights, and the decision by which their beliefs serve the metric."""

    weights: Weights
    decision: Decision


class Verdicts(NamedTuple):
    """`read` marks the rows that have a text, and `by_text` is the end model's part in their scores."""

    beliefs: Floats
    labels: Ints
    read: Mask
    by_text: Floats


@dataclass(frozen=True)
class Fitted:
    """The votes have one voice `alone`, and another beside an end model, which repeats much of them."""

    names: list[str] | None
    functions: int
    alone: Voice
    with_texts: tuple[Voice, EndModel] | None
    trust: pd.DataFrame

    def verdicts(self, votes: Votes, passages: Sequence[Passage] | None) -> Verdicts:
        beliefs = softmax(self.alone.weights.scores(votes), axis=1)
        labels = self.alone.decision.labels(beliefs)
        if passages is None or self.with_texts is None:
            return Verdicts(beliefs, labels, np.zeros(len(votes), bool), beliefs[:0])
        (voice, end), read = self.with_texts, np.array([bool(each) for each in passages], bool)
        by_text = end.scores([each for each in passages if each])
        beliefs[read] = softmax(voice.weights.scores(votes[read]) + by_text, axis=1)
        labels[read] = voice.decision.labels(beliefs[read])
        return Verdicts(beliefs, labels, read, by_text)
