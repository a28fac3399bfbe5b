"""Judges that are fitted to the labels, and vote out of fold."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from nutsbolts.solver.pipeline.approximator import Role
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.evidence import Evidence
from nutsbolts.solver.pipeline.forest import Forest, averaged, boost
from nutsbolts.solver.pipeline.shards import MOST_ROWS, InMemory, Shards, apply
from nutsbolts.solver.psl.compiled import Floats

FOLDS = 5
FEWEST_EXAMPLES = 10
"""With fewer true or fewer false candidates than this outside any fold, a learner abstains."""


@dataclass(frozen=True)
class Learned:
    """A fitted learner: its trees, and the names of the features that they read."""

    columns: list[str]
    forest: Forest

    def vote(self, inputs: pd.DataFrame) -> Floats:
        return self.forest.probability(inputs.reindex(columns=self.columns).to_numpy(float))


Learners = Mapping[tuple[str, str], Learned]
"""By stage and name."""


@dataclass(frozen=True)
class _CrossFitted:
    """A classifier per fold, and their mean. `folds` has the fold of each item that they were fitted to."""

    mean: Learned
    classifiers: Sequence[Any]
    folds: Mapping[str, int]

    def vote(self, inputs: pd.DataFrame, items: "pd.Series[str]") -> Floats:
        """A vote on each row, from those that never saw its item."""
        rows = inputs.reindex(columns=self.mean.columns).to_numpy(float)
        fold, votes = items.map(self.folds).to_numpy(float), np.zeros(len(rows))
        for k, classifier in enumerate(self.classifiers):
            if (held_out := fold == k).any():
                votes[held_out] = classifier.predict_proba(rows[held_out])[:, 1]
        votes[np.isnan(fold)] = self.mean.forest.probability(rows[np.isnan(fold)])
        return votes


def fit_learners(pipeline: Blueprint, shards: Sequence[Evidence] | Shards[Evidence], seed: int) -> Learners:
    """Fit each learner, and enter its votes in the shards. No item's votes come from its own labels."""
    shards, fitted = InMemory(shards) if isinstance(shards, Sequence) else shards, {}
    for stage, voter in pipeline.voters():
        if voter.role is Role.LEARNER and (found := _cross_fit(pipeline, shards, stage, voter.name, seed)):
            fitted[stage, voter.name] = found.mean
            apply(shards, partial(_enter_votes, pipeline, stage, voter.name, found))
    return fitted


def cast_votes(pipeline: Blueprint, learners: Learners, shard: Evidence) -> None:
    """Enter the votes of fitted learners in a shard."""
    for stage, voter in pipeline.voters():
        if learned := learners.get((stage, voter.name)):
            inputs = _inputs(pipeline, shard, stage, voter.name)
            shard.votes[stage].loc[inputs.index, voter.name] = learned.vote(inputs)


def _cross_fit(
    pipeline: Blueprint, shards: Shards[Evidence], stage: str, learner: str, seed: int
) -> _CrossFitted | None:
    sizes: Counter[str] = Counter()
    for own in shards.map(partial(_count_labelled, stage, learner)):
        sizes.update(own)
    folds = _folds(sizes, seed)
    if not folds:
        return None
    parts, labels = zip(*shards.map(partial(_examples, pipeline, stage, learner, set(folds))), strict=True)
    columns, atoms = sorted({column for part in parts for column in part.columns}), pd.concat(labels)
    truth, fold = atoms.truth.to_numpy(), atoms["item"].map(folds).to_numpy(float)
    splits = [fold != k for k in range(min(FOLDS, len(folds)))]
    if any((truth[fit] == side).sum() < FEWEST_EXAMPLES for fit in splits for side in (0, 1)):
        return None
    rows = np.vstack([part.reindex(columns=columns).to_numpy(float) for part in parts])
    del parts  # They are as large as the rows.
    classifiers = [boost(rows[fit], truth[fit] == 1, seed + k) for k, fit in enumerate(splits)]
    return _CrossFitted(Learned(columns, averaged(classifiers)), classifiers, folds)


def _folds(sizes: Mapping[str, int], seed: int) -> dict[str, int]:
    """The fold of each of a sample of items, whose sizes add up to `MOST_ROWS` at most, or a fold each."""
    items = np.random.default_rng(seed).permutation(list(sizes)).tolist()
    within = np.count_nonzero(np.cumsum([sizes[item] for item in items]) <= MOST_ROWS)
    return {item: i % FOLDS for i, item in enumerate(items[: max(int(within), FOLDS)])}


def _labelled(shard: Evidence, stage: str, learner: str) -> pd.DataFrame:
    """The item and the truth of each labelled candidate in a learner's scope."""
    return shard.atoms.loc[shard.features[stage, learner].index, ["item", "truth"]].dropna()


def _count_labelled(stage: str, learner: str, shard: Evidence) -> Counter[str]:
    return Counter(_labelled(shard, stage, learner)["item"])


def _examples(
    pipeline: Blueprint, stage: str, learner: str, items: Collection[str], shard: Evidence
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The inputs and the labels of some items' candidates."""
    labels = _labelled(shard, stage, learner)
    labels = labels[labels["item"].isin(items)]
    return _inputs(pipeline, shard, stage, learner).loc[labels.index], labels


def _enter_votes(
    pipeline: Blueprint, stage: str, learner: str, fitted: _CrossFitted, shard: Evidence
) -> None:
    inputs = _inputs(pipeline, shard, stage, learner)
    shard.votes[stage].loc[inputs.index, learner] = fitted.vote(inputs, shard.atoms["item"].loc[inputs.index])


def _inputs(pipeline: Blueprint, shard: Evidence, stage: str, learner: str) -> pd.DataFrame:
    """A learner's own features, the other votes, the kind, and belief in the related earlier candidates."""
    own = shard.features[stage, learner]
    others = [
        name for name, voter in pipeline.stages[stage].approximators.items() if voter.role is not Role.LEARNER
    ]
    atoms = shard.atoms.loc[own.index]
    columns = [
        own.add_prefix("feature/"),
        shard.votes[stage].loc[own.index, others].add_prefix("vote/"),
        pd.get_dummies(atoms["kind"], dtype=np.float32).replace(0, np.nan).add_prefix("kind/"),
        atoms[["support"]],
    ]
    for name, relation in pipeline.relations.items():
        for position, earlier in enumerate(relation.stages):
            if stage in relation.stages and earlier in pipeline.stages[stage].after:
                links = shard.links[name]
                belief = (
                    links["value"] * _belief(pipeline, shard, earlier).loc[links[str(position)]].to_numpy()
                )
                related = belief.groupby(links[str(relation.stages.index(stage))]).agg(["min", "max"])
                columns.append(related.reindex(own.index).add_prefix(f"relation/{name}/{position}/"))
    return pd.concat(columns, axis="columns")


def _belief(pipeline: Blueprint, shard: Evidence, stage: str) -> "pd.Series[float]":
    """The vote of a stage's learners where they have one, and else its support."""
    learners = [voter.name for voter in pipeline.stages[stage].with_role(Role.LEARNER)]
    return shard.votes[stage][learners].mean(axis="columns").fillna(shard.atoms["support"])
