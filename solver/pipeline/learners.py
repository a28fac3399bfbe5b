"""Judges that are fitted to the labels, and vote out of fold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nutsbolts.solver.pipeline.approximator import Role
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.evidence import Evidence
from nutsbolts.solver.pipeline.forest import Forest, averaged, boost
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


def fit_learners(pipeline: Blueprint, shards: Sequence[Evidence], seed: int) -> Learners:
    """Fit each learner, and enter its votes in the shards. No item's votes come from its own labels."""
    fitted = {}
    for stage, voter in pipeline.voters():
        if voter.role is not Role.LEARNER:
            continue
        parts = [_inputs(pipeline, shard, stage, voter.name) for shard in shards]
        atoms = pd.concat([shard.atoms.loc[part.index] for shard, part in zip(shards, parts, strict=True)])
        inputs = pd.concat(parts).sort_index(axis="columns")
        if result := _cross_fit(inputs, atoms, seed):
            fitted[stage, voter.name], votes = result
            ends = np.cumsum([len(part) for part in parts])
            for shard, part, own in zip(shards, parts, np.split(votes, ends[:-1]), strict=True):
                shard.votes[stage].loc[part.index, voter.name] = own
    return fitted


def cast_votes(pipeline: Blueprint, learners: Learners, shard: Evidence) -> None:
    """Enter the votes of fitted learners in a shard."""
    for stage, voter in pipeline.voters():
        if learned := learners.get((stage, voter.name)):
            inputs = _inputs(pipeline, shard, stage, voter.name)
            shard.votes[stage].loc[inputs.index, voter.name] = learned.vote(inputs)


def _cross_fit(inputs: pd.DataFrame, atoms: pd.DataFrame, seed: int) -> tuple[Learned, Floats] | None:
    """The mean of the folds' classifiers, and a vote on each row from those that never saw its item."""
    truth = atoms.truth.to_numpy()
    known = ~np.isnan(truth)
    items = np.random.default_rng(seed).permutation(list(dict.fromkeys(atoms["item"][known])))
    fold = atoms["item"].map({item: i % FOLDS for i, item in enumerate(items)}).to_numpy(float)
    splits = [(known & (fold != k), fold == k) for k in range(min(FOLDS, len(items)))]
    if not splits or any(
        (truth[fit] == side).sum() < FEWEST_EXAMPLES for fit, _ in splits for side in (0, 1)
    ):
        return None
    rows, votes = inputs.to_numpy(float), np.zeros(len(inputs))
    classifiers = [boost(rows[fit], truth[fit] == 1, seed + k) for k, (fit, _) in enumerate(splits)]
    for classifier, (_, held_out) in zip(classifiers, splits, strict=True):
        votes[held_out] = classifier.predict_proba(rows[held_out])[:, 1]
    forest = averaged(classifiers)
    votes[np.isnan(fold)] = forest.probability(rows[np.isnan(fold)])
    return Learned(list(inputs.columns), forest), votes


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
