"""The label model beside majority vote and Snorkel, on the same labelling functions.

Each is fitted to train's votes and to the gold rows of valid, and scored on test.
"""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from nutsbolts.ablations.baselines import snorkel
from nutsbolts.ablations.baselines.tuning import best_f1
from nutsbolts.ablations.plan import Job, Plan, Variant, counts
from nutsbolts.ablations.vote_sets import SPANS, VoteSet, votes_of
from nutsbolts.labelling.model import LabelModel
from nutsbolts.solver.pipeline.fingerprint import fingerprint
from nutsbolts.solver.pipeline.scores import Score
from nutsbolts.solver.psl.compiled import Floats, Ints

Method = Callable[[VoteSet, int], Ints]
"""The classes of a set's test rows, under a seed."""

_RATES, _EPOCHS = (0.001, 0.01, 0.05), (100, 300)
_WINDOW = 30  # characters on either side of a pair


def relations(sets: Sequence[VoteSet]) -> Plan:
    with_text = [each for each in sets if "text" in each.train]
    rows: list[tuple[str, Method, Sequence[VoteSet], str]] = [
        ("majority vote", _majority, sets, "ours"),
        ("Snorkel", _snorkel, sets, "ours"),
        ("ours", partial(_ours, False), sets, "ours"),
        ("Snorkel, with an end model", _snorkel_end_model, with_text, "ours, with an end model"),
        ("ours, with an end model", partial(_ours, True), with_text, "ours, with an end model"),
    ]
    notes = [
        "A set's score is the F1 of class 1, or accuracy if it has more classes or its meta.json says so.",
        "Both end models are linear in the words of a text and of its spans. Ours has no encoder here.",
    ]
    variants = [
        Variant(name, [_job(way, each) for each in own], other) for name, way, own, other in rows if own
    ]
    return Plan(variants, notes=notes)


def _job(method: Method, data: VoteSet) -> Job:
    def run(seed: int) -> pd.DataFrame:
        scores = map(partial(_score, data), method(data, seed), data.test["gold"])
        return counts(("test", str(row), data.name, score) for row, score in enumerate(scores))

    content = hashlib.sha256("".join(rows.to_json() for rows in (data.train, data.valid, data.test)).encode())
    return Job(run, fingerprint((method, _score, data.name, data.by_f1, content.hexdigest())))


def _score(data: VoteSet, found: int, gold: int) -> Score:
    return Score(found & gold, gold, found) if data.by_f1 else Score(int(found == gold), 1, 1)


def _ours(reads: bool, data: VoteSet, seed: int) -> Ints:
    def texts(rows: pd.DataFrame) -> dict[str, Any]:
        return {"texts": rows["text"], "spans": rows[SPANS] if SPANS[0] in rows else None} if reads else {}

    rows, gold = (
        pd.concat([data.train, data.valid]),
        np.append(np.full(len(data.train), -1), data.valid["gold"]),
    )
    model = LabelModel(data.classes, "f1" if data.by_f1 else "accuracy", encoder=None, seed=seed)
    return model.fit(votes_of(rows), gold, **texts(rows)).predict(votes_of(data.test), **texts(data.test))


def _majority(data: VoteSet, seed: int) -> Ints:
    """A tie goes to the class that is commoner among the gold rows."""
    tally = (votes_of(data.test)[..., None] == np.arange(data.classes)).sum(axis=1)
    return np.asarray((tally + _balance(data) / 2).argmax(axis=1))


def _snorkel(data: VoteSet, seed: int) -> Ints:
    beliefs = _tuned_snorkel(data)
    return _decider(data, beliefs(votes_of(data.valid)))(beliefs(votes_of(data.test)))


def _snorkel_end_model(data: VoteSet, seed: int) -> Ints:
    """Trained on the rows that have a vote. The gold rows set its thresholds."""
    beliefs = _tuned_snorkel(data)
    covered = data.train.take(np.flatnonzero(votes_of(data.train).max(axis=1) >= 0))
    labels = _decider(data, beliefs(votes_of(data.valid)))(beliefs(votes_of(covered)))
    reads = snorkel.end_model(_views(covered), labels, data.classes)
    return _decider(data, reads(_views(data.valid)))(reads(_views(data.test)))


def _tuned_snorkel(data: VoteSet) -> snorkel.Beliefs:
    """The best on the gold rows of a grid of rates, epochs and class balances."""

    def worth(model: snorkel.Beliefs) -> float:
        beliefs = model(votes_of(data.valid))
        found = _decider(data, beliefs)(beliefs)
        return sum(map(partial(_score, data), found, data.valid["gold"]), Score()).f1

    grid = product((np.full(data.classes, 1 / data.classes), _balance(data)), _RATES, _EPOCHS)
    return max((snorkel.label_model(votes_of(data.train), *options) for options in grid), key=worth)


def _decider(data: VoteSet, on_valid: Floats) -> Callable[[Floats], Ints]:
    if not data.by_f1:
        return lambda beliefs: beliefs.argmax(axis=1)
    cut = best_f1(on_valid[:, 1], data.valid["gold"].to_numpy(float))[1]
    return lambda beliefs: (beliefs[:, 1] >= cut).astype(np.int64)


def _balance(data: VoteSet) -> Floats:
    seen = np.bincount(data.valid["gold"], minlength=data.classes) + 1
    return np.asarray(seen / seen.sum())


def _views(rows: pd.DataFrame) -> list[list[str]]:
    """The whole text; and with spans, the words before, between and after them, and the pair itself."""
    views = []
    for text, spans in zip(rows["text"].fillna(""), rows.filter(SPANS).to_numpy(int), strict=True):
        views.append([text])
        if len(spans):
            a, b, c, d = sorted(spans)
            views[-1] += (
                text[max(a - _WINDOW, 0) : a],
                text[b:c],
                text[d : d + _WINDOW],
                f"{text[a:b]} {text[c:d]}",
            )
    return [list(view) for view in zip(*views, strict=True)]
