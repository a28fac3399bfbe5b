"""A two-stage pipeline with planted truth, in which the later stage knows better than the earlier."""

from pathlib import Path

import numpy as np
import pytest

from nutsbolts import Pipeline
from nutsbolts.ablations.study import Items, Sizes, Study
from nutsbolts.datasets.folder import Entry
from nutsbolts.solver.pipeline.labels import as_labels
from nutsbolts.solver.pipeline.polling import poll_item

ACCURACY = {"poor": 0.6, "fair": 0.7, "good": 0.8, "best": 0.85}
WIDTH = 20


def truth(item):
    return np.random.default_rng(item).random(WIDTH) < 0.4


def noisy(salt, accuracy):
    def judge(item, value):
        return bool(truth(item)[value] ^ (np.random.default_rng([item, value, salt]).random() > accuracy))

    return judge


def planted():
    pipeline = Pipeline(lambda path: int(path.name))
    part = pipeline.stage("part")
    whole = pipeline.stage("whole", after=part)
    part.proposer(lambda item: range(WIDTH), name="all")
    for salt, (name, accuracy) in enumerate(ACCURACY.items()):
        part.judge(noisy(salt, accuracy), name=name)
    whole.proposer(lambda item, part: list(part), name="each")
    whole.judge(noisy(9, 0.99), name="sure")
    pipeline.relation(whole, part, name="has", batch=True)(lambda wholes, parts: [(w, w) for w in wholes])
    pipeline.rule("Whole(W) & Has(W, P) -> Part(P) .")
    return pipeline


@pytest.fixture(scope="session")
def study():
    """24 labelled train items, 12 unlabelled ones and 12 of dev."""
    pipeline = planted()
    entries = {
        str(n): Entry(str(n), Path(str(n)), None, "dev" if n >= 36 else "train", str(n), None)
        for n in range(48)
    }
    true = {str(n): np.flatnonzero(truth(n)).tolist() for n in range(48) if not 24 <= n < 36}
    labels = {item: as_labels(pipeline, {"part": values, "whole": values}) for item, values in true.items()}

    def poller(own, items):
        return lambda shown, seed: {item: poll_item(own, int(item), fitting=True) for item in items.entries}

    return Study(pipeline, Items(entries, labels), Sizes(2, (4,), (0,), 2), poller)


@pytest.fixture(scope="session")
def f1():
    def of(counts, measure="overall"):
        own = counts[counts.measure == measure]
        return 2 * own.right.sum() / (own.gold.sum() + own.predicted.sum())

    return of
