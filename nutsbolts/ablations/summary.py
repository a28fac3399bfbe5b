"""From counts by item to scores, with bootstrap intervals."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from nutsbolts.ablations.plan import COUNTS
from nutsbolts.solver.psl.compiled import Floats

RESAMPLES = 1000
_BOUNDS = 2.5, 97.5
_ESTIMATES = [f"{name}{end}" for name in ("f1", "jaccard", "difference") for end in ("", "_low", "_high")]


def summarised(counts: pd.DataFrame, against: Mapping[str, str | None], seed: int) -> pd.DataFrame:
    """A row per variant, split and measure. Seeds are pooled, so an item is resampled with all its counts.

    `difference` is a variant's F1 less that of the one it is `against`, on the same resamples.
    """
    rows = [
        (variant, split, measure, *estimates)
        for (split, measure), own in counts.groupby(["split", "measure"], sort=False)
        for variant, *estimates in _estimates(own, against, seed)
    ]
    table = pd.DataFrame(
        rows, columns=["variant", "split", "measure", "items", "precision", "recall", *_ESTIMATES]
    )
    order = {variant: place for place, variant in enumerate(against)}
    return table.sort_values("variant", key=lambda names: names.map(order), kind="stable", ignore_index=True)


def resamples(items: int, seed: int) -> Floats:
    """How often each resample holds each item. The first is the data as it is."""
    drawn = np.random.default_rng(seed).multinomial(items, np.full(items, 1 / items), RESAMPLES)
    return np.vstack([np.ones(items), drawn])


def interval(by_resample: Floats) -> list[float]:
    """The value on the data, and the ends of its 95% interval."""
    return [float(by_resample[0]), *np.percentile(by_resample[1:], _BOUNDS).tolist()]


def _estimates(
    counts: pd.DataFrame, against: Mapping[str, str | None], seed: int
) -> Iterator[tuple[object, ...]]:
    items = sorted(set(counts["item"]))
    times, sums = resamples(len(items), seed), {}
    for variant, own in counts.groupby("variant"):
        by_item = own.groupby("item")[COUNTS].sum().reindex(items, fill_value=0)
        sums[str(variant)] = (times @ by_item.to_numpy(float)).T
    f1 = {name: 2 * right / (gold + predicted).clip(1) for name, (right, gold, predicted) in sums.items()}
    for name, (right, gold, predicted) in sums.items():
        other = against[name]
        difference = interval(f1[name] - f1[other]) if other in f1 and other != name else [np.nan] * 3
        jaccard = interval(right / (gold + predicted - right).clip(1))
        ratios = right[0] / max(predicted[0], 1), right[0] / max(gold[0], 1)
        yield name, len(items), *ratios, *interval(f1[name]), *jaccard, *difference
