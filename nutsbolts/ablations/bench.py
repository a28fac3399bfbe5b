"""A pipeline's polled items, from which each trial's material is cut."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nutsbolts.ablations.subsets import of_items, showing
from nutsbolts.ablations.trials import Shown, Trial
from nutsbolts.datasets.folder import Entry
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.evaluation import stage_scores
from nutsbolts.solver.pipeline.evidence import Evidence, gather
from nutsbolts.solver.pipeline.labels import Labels
from nutsbolts.solver.pipeline.learners import fit_learners
from nutsbolts.solver.pipeline.polling import Polls
from nutsbolts.solver.pipeline.prediction import Prediction
from nutsbolts.solver.pipeline.scores import Score
from nutsbolts.solver.pipeline.training import trained_stages
from nutsbolts.solver.psl.compiled import Floats, Mask

OVERALL = "overall"
"""The measure that adds up all the others, for a pipeline that has no headline measure."""

_KEPT = 3

Poller = Callable[[Shown, int], Mapping[str, Polls]]
"""Polls every item. Approximators that have a `fit` learn from the labels shown, under a seed."""


@dataclass(frozen=True)
class Material:
    """What a system is given: the fitted items with the labels shown, and the scored ones with none.

    In `evidence` the learned judges have voted.
    """

    pipeline: Blueprint
    trial: Trial
    polls: Mapping[str, Polls]
    evidence: Evidence
    seed: int

    def predictions(self, confidence: Floats, accepted: Mask) -> dict[str, Prediction]:
        """For the scored items, from a decision on each candidate of `evidence`. They can't `explain`."""
        unexplained: Any = None
        places = self.evidence.atoms.groupby("item").indices
        owns = {item: np.asarray(places.get(item, []), np.int64) for item in self.trial.scored}
        return {
            item: Prediction(self.polls[item], unexplained, unexplained, own, confidence[own], accepted[own])
            for item, own in owns.items()
        }


System = Callable[[Material], Mapping[str, Prediction]]
"""Learns what it can from the material, and predicts the scored items."""


class Bench:
    """All of it is in memory. Items are polled once, unless an approximator has a `fit`."""

    def __init__(
        self, pipeline: Blueprint, entries: Mapping[str, Entry], labels: Mapping[str, Labels], poller: Poller
    ) -> None:
        self.pipeline, self.entries, self.labels, self._poller = pipeline, entries, labels, poller
        self.splits = {item: entry.split for item, entry in entries.items()}
        self._items: dict[str, object] = {}
        self._judged: dict[object, tuple[Mapping[str, Polls], Evidence]] = {}

    def polled(self, shown: Shown, seed: int) -> tuple[Mapping[str, Polls], Evidence]:
        """The polls of all items, and their evidence with every label."""
        return self._gathered(shown, seed) if trained_stages(self.pipeline) else self._untrained

    def material(self, trial: Trial, seed: int) -> Material:
        items = {*trial.shown, *trial.scored}
        polls, judged = self._with_judges(trial, seed)
        evidence = showing(of_items(judged, items), trial.shown, self.labels)
        return Material(self.pipeline, trial, polls, evidence, seed)

    def item(self, name: str) -> Any:
        if name not in self._items:
            self._items[name] = self.pipeline.load(self.entries[name].path)
        return self._items[name]

    def scores(self, item: str, prediction: Prediction) -> dict[str, Score]:
        """As a run scores it, less the breakdowns, whose names hold a slash."""
        if self.pipeline.score and (label := self.entries[item].label):
            found = dict(self.pipeline.score(label, self.item(item), prediction))
        else:
            found = stage_scores(self.pipeline, self.labels[item], prediction)
        own = {name: score for name, score in found.items() if "/" not in name}
        return own | {OVERALL: sum(own.values(), Score())}

    @cached_property
    def _untrained(self) -> tuple[Mapping[str, Polls], Evidence]:
        return self._gathered({}, 0)

    def _gathered(self, shown: Shown, seed: int) -> tuple[Mapping[str, Polls], Evidence]:
        polls = self._poller(shown, seed)
        return polls, gather(self.pipeline, polls, self.labels)

    def _with_judges(self, trial: Trial, seed: int) -> tuple[Mapping[str, Polls], Evidence]:
        """The last few are kept, since the systems of an experiment share their trials."""
        held_out = {item for item, split in self.splits.items() if split != "train"}
        items = frozenset({*trial.judged, *trial.scored, *held_out})
        key = frozenset(trial.judged.items()), items, seed
        if key not in self._judged:
            polls, whole = self.polled(trial.judged, seed)
            evidence = showing(of_items(whole, items), trial.judged, self.labels)
            fit_learners(self.pipeline, [evidence], seed)
            self._judged = dict([*self._judged.items()][-_KEPT:]) | {key: (polls, evidence)}
        return self._judged[key]
