"""Which items and labels a fit may see, and which items it is scored on."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from nutsbolts.datasets.splits import Split
from nutsbolts.solver.pipeline.labels import Labels

EVERY = sys.maxsize

Shown = Mapping[str, tuple[str, ...]]
"""The items that are fitted, each with the stages whose labels are shown."""


@dataclass(frozen=True)
class Budget:
    """How many items keep their labels, and how many of the rest are fitted without any.

    With a `stage`, the count is of that stage's labels, and all other stages keep theirs.
    """

    labelled: int = EVERY
    unlabelled: int = 0
    stage: str | None = None


@dataclass(frozen=True)
class Trial:
    """`judged` is what the learned judges are fitted to. They vote out of fold, so it may exceed `shown`."""

    shown: Shown
    judged: Shown
    scored: tuple[str, ...]


def trials(
    splits: Mapping[str, Split], labels: Mapping[str, Labels], budget: Budget | None, folds: int, seed: int
) -> Iterator[Trial]:
    """A trial without each fold of the labelled train items, which is scored on that fold.

    Under a budget, each has its own draw of labels, and is scored on the held-out splits too. Without one,
    a last trial is fitted to all the labelled train items and scored on those splits.
    """
    rng, train = np.random.default_rng(seed), [item for item, split in splits.items() if split == "train"]
    labelled = [str(item) for item in rng.permutation([item for item in train if item in labels])]
    spare = [item for item in train if item not in labels]
    held_out = tuple(item for item, split in splits.items() if split != "train")
    whole = {item: tuple(labels[item]) for item in labelled}
    parts = [tuple(labelled[fold::folds]) for fold in range(min(folds, len(labelled)))]
    for part in parts or [()] * bool(budget):
        kept = {item: stages for item, stages in whole.items() if item not in part}
        if budget:
            shown = _within(budget, kept, spare, rng)
            yield Trial(shown, shown, part + held_out)
        else:
            yield Trial(kept, whole, part)
    if held_out and not budget:
        yield Trial(whole, whole, held_out)


def _within(budget: Budget, kept: Shown, spare: Sequence[str], rng: np.random.Generator) -> Shown:
    """The draws don't depend on the counts, so a larger budget holds a smaller one's items."""
    items = [str(item) for item in rng.permutation(list(kept))]
    anyhow = [str(item) for item in rng.permutation([*items, *spare])]
    if budget.stage:
        stripped = set([item for item in items if budget.stage in kept[item]][budget.labelled :])
        return {i: tuple(s for s in kept[i] if s != budget.stage or i not in stripped) for i in items}
    shown = {item: kept[item] for item in items[: budget.labelled]}
    return shown | dict.fromkeys([item for item in anyhow if item not in shown][: budget.unlabelled], ())
