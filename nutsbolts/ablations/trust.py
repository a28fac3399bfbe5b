"""Trust that was learned with no labels, beside the balanced accuracy that the labels show."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from nutsbolts.ablations.bench import Bench
from nutsbolts.ablations.plan import GENERATED
from nutsbolts.ablations.subsets import of_items, showing
from nutsbolts.ablations.summary import interval, resamples
from nutsbolts.solver.pipeline.learning import learn, mode_named
from nutsbolts.solver.psl.compiled import Floats

FEWEST_RANKED = 4
_COLUMNS = ["split", "stage", "approximator", "trust", "accuracy", "rounded_accuracy"]
_CORRELATIONS = ["correlation", "correlation_low", "correlation_high", "rounded_correlation"]


def trust_and_accuracy(bench: Bench, seed: int, generated_stages: Collection[str] | None) -> pd.DataFrame:
    """A row per split, stage and approximator, with the rank correlations of its stage.

    `accuracy` takes a vote as the chance of a yes, and `rounded_accuracy` takes ½ or more as a yes.
    """
    pipeline, evidence = bench.pipeline, bench.polled({}, seed)[1]
    blind = showing(
        of_items(evidence, [item for item, split in bench.splits.items() if split == "train"]), {}, {}
    )
    trust = learn(pipeline, [mode_named("default").ground(pipeline, blind)], {}, "default").parameters.trust
    rows = list[tuple[object, ...]]()
    for stage in generated_stages or pipeline.stages:
        votes = evidence.votes[stage]
        atoms = evidence.atoms.loc[votes.index].dropna(subset="truth")
        splits = [GENERATED] * len(atoms) if generated_stages else atoms["item"].map(bench.splits)
        for split, own in atoms.groupby(np.array(splits)):
            learned = pd.Series(
                {name: trust[stage, name].overall for name in votes.columns}, dtype=float
            ).dropna()
            rows += [(split, stage, *row) for row in _compared(learned, votes.loc[own.index], own, seed)]
    return pd.DataFrame(rows, columns=[*_COLUMNS, *_CORRELATIONS])


def _compared(
    trust: "pd.Series[float]", votes: pd.DataFrame, atoms: pd.DataFrame, seed: int
) -> Iterator[tuple[object, ...]]:
    cast = votes[trust.index].to_numpy(float)
    graded, rounded = (_accuracies(each, atoms, seed) for each in (cast, np.floor(cast + 0.5)))
    known = ~np.isnan(graded[0])
    agreement = [np.nan] * len(_CORRELATIONS)
    if known.sum() >= FEWEST_RANKED:
        first, second = (_rank_correlation(trust.to_numpy()[known], a[:, known]) for a in (graded, rounded))
        agreement = [*interval(first), second[0]]
    for column in np.flatnonzero(known).tolist():
        yield trust.index[column], trust.iloc[column], graded[0, column], rounded[0, column], *agreement


def _accuracies(votes: Floats, atoms: pd.DataFrame, seed: int) -> Floats:
    """By resample of the items, and approximator. NaN where it met no true or no false candidate."""
    item, names = pd.factorize(atoms["item"])
    times, rates = resamples(len(names), seed), []
    for side, right in ((1, votes), (0, 1 - votes)):
        voted = ~np.isnan(votes) & (atoms["truth"].to_numpy() == side)[:, None]
        total, count = (
            times @ pd.DataFrame(a).groupby(item).sum().to_numpy() for a in (right * voted, voted)
        )
        rates.append(np.divide(total, count, out=np.full(total.shape, np.nan), where=count > 0))
    return np.asarray(np.mean(rates, axis=0))


def _rank_correlation(trust: Floats, accuracy: Floats) -> Floats:
    """Spearman's, for each row of `accuracy`. Where a row lacks an accuracy, the first row's stands."""
    ranks = rankdata(np.vstack([trust, np.where(np.isnan(accuracy), accuracy[0], accuracy)]), axis=1)
    ranks -= ranks.mean(axis=1, keepdims=True)
    ranks /= np.linalg.norm(ranks, axis=1, keepdims=True).clip(1e-9)
    return np.asarray(ranks[1:] @ ranks[0])
