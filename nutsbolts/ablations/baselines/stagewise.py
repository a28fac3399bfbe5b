"""The traditional pipeline: each stage is decided for good before the next is looked at.

It has the joint model's candidates and votes. A later stage keeps what the hard rules allow after the earlier
decisions, and learns on just those candidates.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from nutsbolts.ablations.baselines.constraints import Constraints
from nutsbolts.ablations.baselines.tuning import has_both, threshold
from nutsbolts.ablations.bench import Material
from nutsbolts.solver.pipeline.approximator import Role
from nutsbolts.solver.pipeline.evidence import Evidence
from nutsbolts.solver.pipeline.prediction import Prediction
from nutsbolts.solver.psl.compiled import Floats, Mask

_RARELY = 0.02


@dataclass(frozen=True)
class Ballot:
    """One stage's possible candidates. `truth` is NaN where it is not shown, and so is an abstention.

    `votes` are those of the fixed approximators, and `judged` those of the learned judges.
    """

    stage: str
    atoms: pd.DataFrame
    values: Sequence[Hashable]
    votes: pd.DataFrame
    judged: pd.DataFrame
    seed: int

    @property
    def truth(self) -> Floats:
        return self.atoms["truth"].to_numpy(float)

    @property
    def kinds(self) -> "pd.Series[str]":
        return self.atoms["kind"]


Combiner = Callable[[Ballot], Floats]
"""Each candidate's probability. It is asked only where there are true and false labels."""


def stagewise(combiner: Combiner, material: Material) -> dict[str, Prediction]:
    evidence, atoms = material.evidence, material.evidence.atoms
    rules = Constraints.of(evidence.knowledge, evidence.knowledge.hard | _suppressing(evidence))
    confidence, accepted, undecided = (
        np.zeros(len(atoms)),
        np.zeros(len(atoms), bool),
        np.ones(len(atoms), bool),
    )
    scored = atoms["item"].isin(material.trial.scored).to_numpy()
    for stage in material.pipeline.stages:
        own = (atoms.stage == stage).to_numpy()
        undecided &= ~own
        left = rules.given(accepted, own, undecided)
        ballot = ballot_of(material, stage, left.possible())
        learns = has_both(ballot.truth)
        found = combiner(ballot) if learns else ballot.votes.mean(axis="columns").fillna(0).to_numpy()
        confidence[ballot.atoms.index] = found
        bar = threshold(found, ballot.truth, evidence.gold.get(stage, 0))
        accepted[own] = left.best(confidence[own] - bar, atoms["item"][own], scored[own])
    return material.predictions(confidence, accepted)


def ballot_of(material: Material, stage: str, possible: Mask | None = None) -> Ballot:
    votes = material.evidence.votes[stage]
    atoms = material.evidence.atoms.loc[votes.index]
    values = [value for item in atoms["item"].unique() for value in material.polls[item][stage].values]
    kept = np.ones(len(atoms), bool) if possible is None else possible
    judges = [voter.name for voter in material.pipeline.stages[stage].with_role(Role.LEARNER)]
    fixed, judged = votes[kept].drop(columns=judges), votes[kept][judges].dropna(axis="columns", how="all")
    return Ballot(stage, atoms[kept], list(compress(values, kept)), fixed, judged, material.seed)


def _suppressing(evidence: Evidence) -> Mask:
    """Non-maximum suppression: the rows that say "not both", of each weighted rule that the labels keep."""
    factors, truth = evidence.knowledge, evidence.atoms["truth"].to_numpy(float)
    is_pair = (np.diff(factors.start) == 2) & (factors.constant == -1)
    is_pair &= factors.matrix @ np.ones(factors.variables) == 2
    true = factors.matrix @ truth
    either, both = (np.bincount(factors.rule, is_pair & (true >= n), len(evidence.weights)) for n in (1, 2))
    return np.asarray(is_pair & ((either > 0) & (both <= _RARELY * either))[factors.rule])
