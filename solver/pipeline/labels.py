"""Labels, and which candidates they make true."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import LinearConstraint
from scipy.sparse import coo_array, csr_array, eye_array, hstack
from scipy.sparse.csgraph import maximum_bipartite_matching

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.polling import Polls
from nutsbolts.solver.pipeline.stage import Stage
from nutsbolts.solver.psl.compiled import Floats
from nutsbolts.solver.psl.rounding import HardRows, best_binary

_DENIAL = 1e3  # The cost of making true a candidate that the labels call false.
_TIE_BREAK = 0.2  # How far support counts, beside agreement, in choosing among a label's candidates.


@dataclass(frozen=True)
class Partial:
    """Labels that leave open every candidate that they don't mention."""

    true: Collection[Hashable] = ()
    false: Collection[Hashable] = ()


@dataclass(frozen=True)
class Complete:
    """Labels that make false every candidate that they don't mention."""

    true: Collection[Hashable]


Labels = Mapping[str, Complete | Partial]
"""One item's labels, by stage."""


def as_labels(pipeline: Blueprint, given: Mapping[str, Any]) -> Labels:
    """A list, set or array is all the true values; None or NaN is no label; else it is the true one."""
    if unknown := given.keys() - pipeline.stages.keys():
        raise ValueError(f"there are labels for {min(unknown)!r}, but the stages are {list(pipeline.stages)}")
    read = {stage: _as_label(values) for stage, values in given.items()}
    return {stage: label for stage, label in read.items() if label is not None}


def _as_label(values: Any) -> Complete | Partial | None:
    if isinstance(values, Complete):
        return values
    if isinstance(values, Partial):
        sides: tuple[Any, Any] = values.true, values.false
        return Partial(*([side] if pd.api.types.is_scalar(side) else side for side in sides))
    if isinstance(values, list | set | frozenset | np.ndarray):
        return Complete(list(values))
    return None if pd.api.types.is_scalar(values) and pd.isna(values) else Complete([values])


def agreements(stage: Stage, labels: Collection[Hashable], values: Sequence[Hashable]) -> Floats:
    """A row per label, and a column per value."""
    table = [[stage.agreement(label, value) for value in values] for label in labels]
    return np.array(table, float).reshape(len(labels), len(values))


def count_right(stage: Stage, labels: Collection[Hashable], values: Sequence[Hashable]) -> int:
    """How many labels can each be given a value of their own."""
    return int((maximum_bipartite_matching(csr_array(agreements(stage, labels, values))) >= 0).sum())


def truth(pipeline: Blueprint, polls: Polls, labels: Labels, hard: HardRows) -> tuple[Floats, Floats]:
    """Whether each of an item's candidates is right, and the value to clamp it to; NaN where open.

    Each label takes one candidate. Among several that match it, the choice is made for all stages at once,
    under the hard rules, so that a true candidate is built on true ones. The two results differ only where
    the rules demand a true candidate and none is right: then that stage is not clamped.
    """
    stage_of = np.repeat(list(polls), [len(poll.values) for poll in polls.values()])
    right = np.full(len(stage_of), np.nan)
    pairs: list[tuple[int, int, float]] = []
    count = 0
    for name, given in labels.items():
        stage, poll, own = pipeline.stages[name], polls[name], np.flatnonzero(stage_of == name)
        right[
            own if isinstance(given, Complete) else own[agreements(stage, given.false, poll.values).any(0)]
        ] = 0
        table = agreements(stage, given.true, poll.values)
        for label, value in zip(*table.nonzero(), strict=True):
            pairs.append(
                (count + label, own[value], 1 + table[label, value] + _TIE_BREAK * poll.support[value])
            )
        count += len(table)
    if not pairs and np.isnan(right).all():
        return right, right.copy()

    labelled, candidate, worth = np.array(pairs).reshape(-1, 3).T
    candidate, column, ones = candidate.astype(int), np.arange(len(pairs)), np.ones(len(pairs))
    takes = coo_array((ones, (labelled.astype(int), column)), shape=(count, len(pairs)))
    taken = coo_array((ones, (candidate, column)), shape=(len(right), len(pairs)))
    denial = _DENIAL * (right == 0)
    choice = best_binary(
        np.concatenate([-denial, worth + denial[candidate]]),
        [
            LinearConstraint(
                hstack([hard.matrix, coo_array((len(hard.most), len(pairs)))]), hard.least, hard.most
            ),
            LinearConstraint(hstack([coo_array((count, len(right))), takes]), ub=1),
            LinearConstraint(hstack([-eye_array(len(right)), taken]), ub=0),
        ],
    )
    if choice is None:
        return right, np.full(len(right), np.nan)
    right[candidate[choice[len(right) :]]] = 1
    forced = stage_of[(right == 0) & choice[: len(right)]]
    return right, np.where(np.isin(stage_of, forced), np.nan, right)
