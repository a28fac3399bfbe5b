"""One data set and pipeline, and the benches that the experiments set up on them."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from nutsbolts.ablations.bench import Bench, Poller, System
from nutsbolts.ablations.plan import Job, counts
from nutsbolts.ablations.trials import EVERY, Budget, trials
from nutsbolts.datasets.corpus import Case
from nutsbolts.datasets.folder import Entry
from nutsbolts.solver.pipeline.approximator import package_of
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.fingerprint import fingerprint
from nutsbolts.solver.pipeline.labels import Labels
from nutsbolts.solver.pipeline.prediction import Prediction
from nutsbolts.solver.pipeline.scores import Score

Scorer = Callable[[Bench, Mapping[str, Prediction]], Iterator[tuple[str, str, str, Score]]]
"""From a trial's predictions to each split, item and measure, with its score."""


@dataclass(frozen=True)
class Sizes:
    """How much an experiment does. With no `folds`, only the held-out splits are scored.

    `studied` is how many approximators of each stage are tried alone and left out.
    """

    folds: int = 3
    labelled: tuple[int, ...] = (10, 25)
    unlabelled: tuple[int, ...] = (0, 100)
    timed: int = 20
    studied: int = EVERY


QUICK = Sizes(folds=0, labelled=(2,), unlabelled=(0,), timed=1, studied=1)


class Items:
    """Entries by id, and the labels of those that have any. Prefect would search a dataclass."""

    def __init__(self, entries: Mapping[str, Entry], labels: Mapping[str, Labels]) -> None:
        self.entries, self.labels = entries, labels

    def only(self, is_wanted: Callable[[Entry], bool]) -> "Items":
        kept = {item: entry for item, entry in self.entries.items() if is_wanted(entry)}
        return Items(kept, {item: self.labels[item] for item in kept if item in self.labels})

    @property
    def labelled(self) -> "Items":
        return self.only(lambda entry: entry.id in self.labels)

    @property
    def train(self) -> list[str]:
        return [item for item, entry in self.entries.items() if entry.split == "train"]

    def with_labels_of(self, stage: str) -> int:
        """How many train items have labels for a stage."""
        return sum(stage in self.labels.get(item, ()) for item in self.train)


def by_labels(bench: Bench, found: Mapping[str, Prediction]) -> Iterator[tuple[str, str, str, Score]]:
    for item in found.keys() & bench.labels.keys():
        yield from ((bench.splits[item], item, *each) for each in bench.scores(item, found[item]).items())


@dataclass(frozen=True)
class Setting:
    """A pipeline on some items. Nothing is polled until a job needs it."""

    pipeline: Blueprint
    items: Items
    folds: int
    poller: Poller
    basis: str = ""

    @cached_property
    def bench(self) -> Bench:
        return Bench(self.pipeline, self.items.entries, self.items.labels, self.poller)

    def job(
        self, system: System, budget: Budget | None = None, scorers: Sequence[Scorer] = (by_labels,)
    ) -> Job:
        """Fit and score a system in each trial."""
        return self.task(_scored, system, budget, scorers, self.folds)

    def task(self, work: Callable[..., pd.DataFrame], *given: object) -> Job:
        """The job that is `work(bench, seed, *given)`."""
        return Job(lambda seed: work(self.bench, seed, *given), fingerprint((self.digest, work, given)))

    @cached_property
    def digest(self) -> str:
        facts = [(e.id, e.digest, e.label_digest, e.split) for e in self.items.entries.values()]
        packages = {package_of(voter.function) for _, voter in self.pipeline.voters()}
        return fingerprint((self.pipeline, facts, Bench, self.basis), packages)


@dataclass(frozen=True)
class Study:
    """What the experiments are given. The last three are for the diagram pipeline.

    `without_labels` gives the pipeline with networks that never saw the data's labels. `generated` gives
    figures that have labels for every stage, and `cases` the keyed problems that have figures.
    """

    pipeline: Blueprint
    items: Items
    sizes: Sizes
    poller: Callable[[Blueprint, Items], Poller]
    without_labels: Callable[[], Blueprint] | None = None
    generated: Callable[[], Items] | None = None
    cases: Sequence[Case] = ()
    _settings: dict[str, Setting] = field(default_factory=dict)

    def setting(self, pipeline: Blueprint, items: Items, folds: int | None = None) -> Setting:
        """Equal settings are one object, so that they share a bench."""
        new = Setting(
            pipeline, items, self.sizes.folds if folds is None else folds, self.poller(pipeline, items)
        )
        return self._settings.setdefault(f"{new.digest} {new.folds}", new)

    @cached_property
    def labelled(self) -> Setting:
        """For experiments that show every label."""
        return self.setting(self.pipeline, self.items.labelled)

    @cached_property
    def withholding(self) -> Setting:
        """For experiments that withhold labels. It has the unlabelled train items too."""
        items = self.items.only(lambda entry: entry.split == "train" or entry.id in self.items.labels)
        return self.setting(self.without_labels() if self.without_labels else self.pipeline, items)

    @cached_property
    def stand_ins(self) -> list[str]:
        """The stages that the data has no labels for, and generated figures do."""
        lacking = [stage for stage in self.pipeline.stages if not self.items.with_labels_of(stage)]
        return lacking if self.generated else []

    def on_generated(self, pipeline: Blueprint) -> Setting | None:
        return (
            self.setting(pipeline, self.generated(), folds=0) if self.generated and self.stand_ins else None
        )


def as_generated(
    split: str, measures: Collection[str], bench: Bench, found: Mapping[str, Prediction]
) -> Iterator[tuple[str, str, str, Score]]:
    return (
        (split, item, name, score) for _, item, name, score in by_labels(bench, found) if name in measures
    )


def _scored(
    bench: Bench, seed: int, system: System, budget: Budget | None, scorers: Sequence[Scorer], folds: int
) -> pd.DataFrame:
    found = (
        system(bench.material(trial, seed))
        for trial in trials(bench.splits, bench.labels, budget, folds, seed)
    )
    table = counts(row for predictions in found for scorer in scorers for row in scorer(bench, predictions))
    return table.groupby(["split", "item", "measure"], as_index=False).sum()
