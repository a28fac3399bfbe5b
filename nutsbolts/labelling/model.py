"""The label model."""

import operator
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import issparse

from nutsbolts.labelling.explanation import explained
from nutsbolts.labelling.fitted import Fitted, Mode, Settings, Verdicts
from nutsbolts.labelling.fitting import fit
from nutsbolts.labelling.passages import Passage, passages
from nutsbolts.labelling.storage import read_model, write_model
from nutsbolts.solver.labelling.decision import Metric
from nutsbolts.solver.labelling.matrix import LabelMatrix, gold_labels
from nutsbolts.solver.labelling.votes import ABSTAIN, Floats, Ints

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

Texts = Iterable[str | None]


class LabelModel:
    """Learns how far to trust each labelling function, and gives each row one of `cardinality` classes.

    `metric` is what `predict` serves: "accuracy", or "f1", which is that of class 1 among two classes and the
    mean among more. `mode="paper"` is the paper's trust model. `abstain=0` reads a matrix in which 0 abstains
    and classes count from 1; gold labels and predictions still count from 0. `encoder` is a sentence encoder
    on the Hugging Face hub or in a folder, or None; it is loaded only if there are texts. `class_names`
    are saved with the model, for `nutsbolts label` to read and write in place of numbers.

    >>> L = [[1, 1, -1], [0, -1, 0], [1, 0, 1], [-1, 0, 0]]
    >>> LabelModel(2).fit(L).predict(L).tolist()
    [1, 0, 1, 0]
    """

    def __init__(
        self,
        cardinality: int = 2,
        metric: Metric = "accuracy",
        *,
        mode: Mode = "default",
        abstain: int = ABSTAIN,
        encoder: str | PathLike[str] | None = DEFAULT_ENCODER,
        seed: int = 0,
        class_names: Iterable[str] | None = None,
    ) -> None:
        named = None if encoder is None else str(encoder)
        classes, abstain, seed = map(operator.index, (cardinality, abstain, seed))
        names = None if class_names is None else list(map(str, class_names))
        self._settings = Settings(classes, metric, mode, abstain, named, seed, names)
        self._learned: Fitted | None = None
        self._seen: tuple[LabelMatrix, list[Passage] | None] | None = None

    def fit(
        self,
        L: Any,
        y: ArrayLike | None = None,
        texts: Texts | None = None,
        *,
        spans: ArrayLike | None = None,
    ) -> Self:
        """`L` has a row for each item and a column for each function: an array, DataFrame or sparse matrix.

        `y` is a gold class for each row, and -1 where there is none. With `texts`, an end model learns to
        read them, and joins the functions. `spans` are the (start, end) in its text of each thing that a
        row is about, such as the two names of a pair.
        """
        matrix = LabelMatrix(L, self.cardinality, self.abstain)
        if not len(matrix):
            raise ValueError("there are no rows of votes to fit")
        read = _passages(texts, spans, len(matrix))
        self._learned = fit(self._settings, matrix, gold_labels(y, len(matrix), self.cardinality), read)
        self._seen = matrix, read
        return self

    def predict(self, L: Any, texts: Texts | None = None, *, spans: ArrayLike | None = None) -> Ints:
        """A class for every row, even one that has no vote. Under F1 it need not be the likeliest."""
        return np.concatenate([each.labels for each in self._verdicts(L, texts, spans)])

    def predict_proba(self, L: Any, texts: Texts | None = None, *, spans: ArrayLike | None = None) -> Floats:
        """By row and class. They are calibrated only as far as there were gold labels."""
        return np.concatenate([each.beliefs for each in self._verdicts(L, texts, spans)])

    def predict_with_proba(
        self, L: Any, texts: Texts | None = None, *, spans: ArrayLike | None = None
    ) -> tuple[Ints, Floats]:
        """Both, in the time of one."""
        verdicts = list(self._verdicts(L, texts, spans))
        return np.concatenate([v.labels for v in verdicts]), np.concatenate([v.beliefs for v in verdicts])

    def explain(self, row: Any, text: str | None = None, *, spans: ArrayLike | None = None) -> pd.DataFrame:
        """The log odds that each vote, the end model and the prior give to each class. They add up.

        `row` is one row's votes, or the number of a row that this object was fitted to.
        """
        fitted = self._fitted
        read = _passages(
            None if text is None else [text], None if spans is None else np.ravel(spans)[None], 1
        )
        if not isinstance(row, int | np.integer):
            matrix, number = self._matrix(_as_matrix(row)), 0
            if len(matrix) != 1:
                raise ValueError(f"explain takes one row, not {len(matrix)}")
        elif self._seen and -len(self._seen[0]) <= row < len(self._seen[0]):
            (matrix, seen), number = self._seen, int(row) % len(self._seen[0])
            read = read or (seen and [seen[number]])
        else:
            raise ValueError(f"this object was not fitted to a row {row}: give the row's votes instead")
        return explained(fitted, matrix.take(np.array([number])), self._readable(read))

    @property
    def cardinality(self) -> int:
        return self._settings.cardinality

    @property
    def abstain(self) -> int:
        return self._settings.abstain

    @property
    def class_names(self) -> list[str] | None:
        return self._settings.class_names

    @property
    def trust(self) -> pd.DataFrame:
        """A row for each function.

        `coverage`, `overlap` and `conflict` are the shares of all rows on which it votes, votes with another,
        and votes against another. `trust` is the share of its votes that are believed to be right. `correct`
        and `incorrect` count its votes on the gold rows.
        """
        return self._fitted.trust.copy()

    def save(self, folder: str | PathLike[str]) -> None:
        write_model(Path(folder), self._settings, self._fitted)

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Self:
        model = cls()
        model._settings, model._learned = read_model(Path(folder))
        return model

    def __repr__(self) -> str:
        return f"LabelModel({self.cardinality}, {self._settings.metric!r}, mode={self._settings.mode!r})"

    @property
    def _fitted(self) -> Fitted:
        if self._learned is None:
            raise ValueError("the label model has learned nothing yet: call fit first")
        return self._learned

    def _matrix(self, L: Any) -> LabelMatrix:
        matrix = LabelMatrix(L, self.cardinality, self.abstain, self._fitted.names)
        if matrix.functions != self._fitted.functions:
            raise ValueError(
                f"there are {matrix.functions} columns of votes, but {self._fitted.functions} were fitted"
            )
        return matrix

    def _readable(self, read: list[Passage] | None) -> list[Passage] | None:
        if read is not None and self._fitted.with_texts is None:
            raise ValueError("the model was fitted without texts, and so can't read them")
        return read

    def _verdicts(self, L: Any, texts: Texts | None, spans: ArrayLike | None) -> Iterator[Verdicts]:
        matrix = self._matrix(L)
        read = self._readable(_passages(texts, spans, len(matrix)))
        for rows, votes in matrix.chunks():
            yield self._fitted.verdicts(votes, None if read is None else [read[row] for row in rows])


def _passages(texts: Texts | None, spans: ArrayLike | None, rows: int) -> list[Passage] | None:
    if texts is None and spans is not None:
        raise ValueError("spans are places in texts, and there are no texts")
    return None if texts is None else passages(texts, spans, rows)


def _as_matrix(row: Any) -> Any:
    if issparse(row):
        return row.reshape(1, -1)
    if isinstance(row, pd.Series | Mapping):
        return pd.DataFrame([dict(row)])
    if np.isscalar(row):
        raise ValueError(f"explain takes a row's votes, or its number from 0, not {row!r}")
    return row if isinstance(row, pd.DataFrame) else [row]
