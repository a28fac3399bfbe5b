"""The label model beside majority vote and Snorkel.

python benchmarks/labelling.py votes SETS   Test scores from the votes alone, and the time to fit.
python benchmarks/labelling.py texts SETS   The same with texts, beside Snorkel with an end model.
python benchmarks/labelling.py spans SETS   The same, where the end model is also told what a row is about.
python benchmarks/labelling.py scale        A million rows by 100 functions, each fit in a process of its own.

SETS has a folder for each set, with meta.json and train, valid and test as Parquet. Each model is fitted to
train's votes and 0, 100 or all gold rows of valid. It needs `pip install snorkel`.
"""

import json
import logging
import resource
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nutsbolts import LabelModel

DRAWS = 5
SPANS = ["span1_start", "span1_end", "span2_start", "span2_end"]
SNORKEL_GRID = [{"lr": rate, "n_epochs": epochs} for rate in (0.001, 0.01, 0.05) for epochs in (100, 300)]


class Set(NamedTuple):
    name: str
    classes: int
    metric: Any
    train: pd.DataFrame
    valid: pd.DataFrame
    test: pd.DataFrame

    def score(self, labels: np.ndarray, rows: pd.DataFrame) -> float:
        gold = rows["gold"].to_numpy()
        if self.metric == "accuracy":
            return float(100 * (labels == gold).mean())
        return float(200 * (labels & gold).sum() / max(labels.sum() + gold.sum(), 1))

    def decided(self, beliefs: Callable[[pd.DataFrame], np.ndarray], gold: pd.DataFrame) -> np.ndarray:
        """A peer's test labels. With two classes, its threshold is the best on the gold rows."""
        if self.classes > 2 or gold.empty:
            return beliefs(self.test).argmax(axis=1)
        seen = beliefs(gold)[:, 1]
        cuts = sorted(np.linspace(0.02, 0.98, 49), key=lambda cut: abs(cut - 0.5))
        return 1 * (beliefs(self.test)[:, 1] > max(cuts, key=lambda cut: self.score(1 * (seen > cut), gold)))


Method = Callable[[Set, pd.DataFrame], np.ndarray]
_LOADED: dict[str, Set] = {}


def sets(folder: Path, column: str) -> Iterator[Set]:
    for path in sorted(folder.glob("*/train.parquet")):
        meta = json.loads(path.with_name("meta.json").read_text())
        splits = [pd.read_parquet(path.with_stem(split)) for split in ("train", "valid", "test")]
        if column in splits[0]:
            yield _LOADED.setdefault(
                meta["name"], Set(meta["name"], len(meta["classes"]), meta["metric"], *splits)
            )


def votes(rows: pd.DataFrame) -> np.ndarray:
    return rows.filter(like="lf_").to_numpy()


def ours(*, texts: bool = False, spans: bool = False, mode: Any = "default") -> Method:
    def given(rows: pd.DataFrame) -> dict[str, Any]:
        return {"texts": rows["text"] if texts else None, "spans": rows[SPANS] if spans else None}

    def method(data: Set, gold: pd.DataFrame) -> np.ndarray:
        rows, y = pd.concat([data.train, gold]), np.append(np.full(len(data.train), -1), gold["gold"])
        model = LabelModel(data.classes, data.metric, mode=mode).fit(votes(rows), y, **given(rows))
        return model.predict(votes(data.test), **given(data.test))

    return method


def majority(data: Set, gold: pd.DataFrame) -> np.ndarray:
    """Ties fall at random; but under F1, to class 0."""
    counts = (votes(data.test)[..., None] == np.arange(data.classes)).sum(axis=1)
    return (counts + np.random.default_rng(0).random(counts.shape) * (data.metric != "f1") / 2).argmax(axis=1)


def fit_snorkel(matrix: np.ndarray, classes: int, **options: Any) -> Any:
    from snorkel.labeling.model import LabelModel as Snorkel

    logging.disable(logging.INFO)
    model = Snorkel(cardinality=classes, verbose=False)
    model.fit(matrix, seed=0, progress_bar=False, **options)
    return model


@cache
def snorkel_model(name: str, **options: Any) -> Any:
    """The default one, where these options diverge: Snorkel then raises a plain Exception."""
    try:
        return fit_snorkel(votes(_LOADED[name].train), _LOADED[name].classes, **options)
    except Exception:
        if not options:
            raise
        return snorkel_model(name)


def tuned_snorkel(data: Set, gold: pd.DataFrame) -> Any:
    """Its defaults; or with gold rows, the best on them of a grid."""
    if gold.empty:
        return snorkel_model(data.name)
    models = [snorkel_model(data.name), *(snorkel_model(data.name, **each) for each in SNORKEL_GRID)]
    return max(models, key=lambda model: data.score(model.predict_proba(votes(gold)).argmax(axis=1), gold))


def snorkel(data: Set, gold: pd.DataFrame) -> np.ndarray:
    model = tuned_snorkel(data, gold)
    return data.decided(lambda rows: model.predict_proba(votes(rows)), gold)


def snorkel_end_model(*, adds_gold: bool) -> Method:
    """TF-IDF logistic regression on the covered rows. Gold rows either join them, or set the threshold."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    @cache
    def words(name: str) -> Any:
        vectorizer = TfidfVectorizer(ngram_range=(1, 2), min_df=2, max_features=50_000, sublinear_tf=True)
        return vectorizer.fit(_LOADED[name].train["text"])

    def method(data: Set, gold: pd.DataFrame) -> np.ndarray:
        covered = data.train[(votes(data.train) >= 0).any(axis=1)]
        covered = covered.assign(gold=tuned_snorkel(data, gold).predict_proba(votes(covered)).argmax(axis=1))
        rows, read = pd.concat([covered, gold]) if adds_gold else covered, words(data.name).transform
        model = LogisticRegression(C=10, max_iter=300).fit(read(rows["text"]), rows["gold"])
        if adds_gold or data.classes > 2:
            return model.predict(read(data.test["text"]))
        return data.decided(lambda rows: model.predict_proba(read(rows["text"])), gold)

    return method


def compare(all_sets: list[Set], methods: dict[str, Method]) -> None:
    """Each cell is for 0 / 100 / all gold rows."""
    print("| Set |", " | ".join(methods), f"|\n{'|---' * (len(methods) + 1)}|")
    table = []
    for data in all_sets:
        budgets = [
            [data.valid[:0]],
            [data.valid.sample(100, random_state=n) for n in range(DRAWS)],
            [data.valid],
        ]
        table.append(
            [
                [np.mean([data.score(method(data, gold), data.test) for gold in draws]) for draws in budgets]
                for method in methods.values()
            ]
        )
        print_row(data.name, table[-1])
    print_row("Mean", np.mean(table, axis=0))


def print_row(name: str, cells: Any) -> None:
    print(f"| {name} |", " | ".join(" / ".join(f"{x:.1f}" for x in cell) for cell in cells), "|", flush=True)


def seconds(fit: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    fit(*arguments)
    return time.perf_counter() - start


def fit_ours(matrix: np.ndarray, classes: int) -> object:
    return LabelModel(classes).fit(matrix)


def by_votes(folder: Path) -> None:
    methods = {"Ours": ours(), "Paper mode": ours(mode="paper"), "Majority": majority, "Snorkel": snorkel}
    compare(list(sets(folder, "gold")), methods)
    print("\n| Set | Ours, ms | Snorkel, ms |\n|---|---|---|")
    for data in sets(folder, "gold"):
        given = votes(data.train), data.classes
        print_row(
            data.name,
            [[1000 * min(seconds(fit, *given) for _ in range(3))] for fit in (fit_ours, fit_snorkel)],
        )


def by_texts(folder: Path) -> None:
    peers = {
        f"Snorkel, gold {how}": snorkel_end_model(adds_gold=how == "added") for how in ("added", "to tune")
    }
    compare(list(sets(folder, "text")), {"Ours": ours(texts=True), **peers})


def by_spans(folder: Path) -> None:
    compare(list(sets(folder, SPANS[0])), {"Ours": ours(texts=True, spans=True)})


def at_scale(fit: Callable[[np.ndarray, int], object], coverage: float) -> list[list[float]]:
    """Seconds, and the process's peak GB, of which the int64 matrix is 0.8."""
    rng, rows = np.random.default_rng(0), 1_000_000
    truth, matrix = rng.integers(2, size=rows), np.empty((rows, 100), np.int64)
    for column, accuracy in zip(matrix.T, rng.uniform(0.55, 0.9, 100), strict=True):
        column[:] = np.where(rng.random(rows) < coverage, truth ^ (rng.random(rows) > accuracy), -1)
    fit(matrix[:1000], 2)  # For its imports.
    return [[seconds(fit, matrix, 2)], [resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9]]


def scale() -> None:
    print("| Coverage | Ours, s | GB | Snorkel, s | GB |\n|---|---|---|---|---|")
    for coverage in (0.1, 1.0):
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            own, theirs = pool.map(at_scale, (fit_ours, fit_snorkel), [coverage] * 2)
        print_row(f"{coverage:.0%}", [*own, *theirs])


if __name__ == "__main__":
    commands: dict[str, Any] = {"votes": by_votes, "texts": by_texts, "spans": by_spans, "scale": scale}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*map(Path, sys.argv[2:]))
