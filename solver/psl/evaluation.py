"""Java PSL's four evaluators: inferred values against true ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from nutsbolts.solver.psl.compiled import Floats, Ints, Mask
from nutsbolts.solver.psl.grounding.atoms import Atoms
from nutsbolts.solver.psl.grounding.index import MISSING, Index

Kind = Literal["discrete", "categorical", "continuous", "auc"]
Metrics = dict[str, float]
"""A metric that the data leave undefined, such as AUROC with one class, is NaN."""

METRICS: dict[Kind, tuple[str, ...]] = {
    "discrete": (
        "f1",
        "accuracy",
        "positive_precision",
        "positive_recall",
        "negative_precision",
        "negative_recall",
    ),
    "categorical": ("accuracy",),
    "continuous": ("mse", "mae", "rmse"),
    "auc": ("auroc", "positive_auprc", "negative_auprc"),
}


@dataclass(frozen=True)
class Evaluator:
    """Scores the targets of a predicate that have a true value.

    `include_observed` adds its observed atoms that have one. `close_truth` takes the other targets as false.
    `categories` are the positions of the arguments that name a category; the rest name what it is of.
    `metric` is the one that guides learning; by default, the first of its kind.
    """

    predicate: str
    kind: Kind
    threshold: float = 0.5
    categories: Sequence[int] = (-1,)
    include_observed: bool = False
    close_truth: bool = False
    metric: str | None = None

    def check(self, arity: int) -> None:
        if self.kind not in get_args(Kind):
            raise ValueError(f"there is no evaluator {self.kind!r}: choose from {', '.join(get_args(Kind))}")
        if self.metric not in (None, *METRICS[self.kind]):
            raise ValueError(
                f"there is no metric {self.metric!r}: choose from {', '.join(METRICS[self.kind])}"
            )
        if not 0 <= self.threshold <= 1:
            raise ValueError(
                f"the threshold for {self.predicate} must lie in [0, 1], unlike {self.threshold}"
            )
        if not all(-arity <= position < arity for position in self.categories):
            raise ValueError(f"{self.predicate} has no argument at each of {list(self.categories)}")

    def merit(self, atoms: Atoms, truth: Atoms, values: Floats) -> float:
        """The guiding metric, signed so that more is better, and 0 where it is undefined."""
        found = float(np.nan_to_num(self.score(atoms, truth, values)[self.metric or METRICS[self.kind][0]]))
        return -found if self.kind == "continuous" else found

    def score(self, atoms: Atoms, truth: Atoms, values: Floats) -> Metrics:
        predicate = atoms.named(self.predicate)
        self.check(len(predicate.arguments))
        target = predicate.variable[:-1] != MISSING
        inferred = np.where(target, np.append(values, 0)[predicate.variable[:-1]], predicate.value[:-1])
        true = true_values(self.predicate, atoms, truth)
        if self.close_truth:
            true[target & np.isnan(true)] = 0
        scored = ~np.isnan(true) & (target | self.include_observed)
        if not scored.any():
            raise ValueError(f"{self.predicate} can't be scored: none of its targets has a true value")
        if self.kind == "categorical":
            positions = {position % len(predicate.arguments) for position in self.categories}
            names = [column for n, column in enumerate(predicate.arguments) if n not in positions]
            rivals = target | self.include_observed
            subject = Index(names, predicate.size).leader
            return _categorical(subject[rivals], inferred[rivals], true[rivals] == 1)
        inferred, true = inferred[scored], true[scored]
        if self.kind == "continuous":
            square = float(np.mean((inferred - true) ** 2))
            return {"mse": square, "mae": float(np.mean(abs(inferred - true))), "rmse": square**0.5}
        if self.kind == "auc":
            return _areas(inferred, true >= self.threshold)
        return _discrete(inferred >= self.threshold, true >= self.threshold)


def true_values(name: str, atoms: Atoms, truth: Atoms) -> Floats:
    """For each atom of a predicate, its true value, or NaN."""
    if name.lower() not in truth.predicates:
        return np.full(atoms.named(name).size, np.nan)
    rows = truth.counterparts(name, atoms)
    return np.where(rows == MISSING, np.nan, truth.named(name).value[rows])


def _share(part: float, whole: float) -> float:
    return float(part / whole) if whole else np.nan


def _discrete(said: Mask, true: Mask) -> Metrics:
    hits, rejections = (said & true).sum(), (~said & ~true).sum()
    return {
        "f1": _share(2 * hits, said.sum() + true.sum()),
        "accuracy": _share(hits + rejections, len(true)),
        "positive_precision": _share(hits, said.sum()),
        "positive_recall": _share(hits, true.sum()),
        "negative_precision": _share(rejections, (~said).sum()),
        "negative_recall": _share(rejections, (~true).sum()),
    }


def _categorical(subject: Ints, inferred: Floats, true: Mask) -> Metrics:
    """Of the true categories, the share that rank first for their subject. The first listed wins a tie."""
    order = np.lexsort((-inferred, subject))
    winners = order[np.unique(subject[order], return_index=True)[1]]
    return {"accuracy": _share(true[winners].sum(), true.sum())}


def _areas(inferred: Floats, true: Mask) -> Metrics:
    """Equal values count as ties, whatever their order. An area under precision is the average precision."""
    level = np.unique(inferred, return_inverse=True)[1]
    positive, negative = np.bincount(level, true), np.bincount(level, ~true)

    def average_precision(wanted: Floats, other: Floats) -> float:
        return _share(wanted @ (wanted.cumsum() / (wanted + other).cumsum()), wanted.sum())

    return {
        "auroc": _share(positive @ (negative.cumsum() - negative / 2), positive.sum() * negative.sum()),
        "positive_auprc": average_precision(positive[::-1].astype(float), negative[::-1].astype(float)),
        "negative_auprc": average_precision(negative.astype(float), positive.astype(float)),
    }
