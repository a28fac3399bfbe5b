"""Labelling a file of votes. Nothing here needs Prefect, so the command is quick when it isn't tracked."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from nutsbolts.datasets.vote_files import Roles, VoteFile, read_votes
from nutsbolts.labelling.fitted import END_MODEL
from nutsbolts.labelling.model import LabelModel
from nutsbolts.solver.labelling.votes import ABSTAIN, Floats, Ints

FORMAT_VERSION = 1
VERSION_KEY = "nutsbolts.labels.version"


@dataclass(frozen=True)
class Request:
    """`options` are `LabelModel`'s. With a saved `model`, nothing is fitted."""

    file: Path
    roles: Roles
    options: Mapping[str, Any]
    model: Path | None = None


@dataclass(frozen=True)
class Labelled:
    """`scores` are on the gold rows, and only of a saved model: any other has seen them."""

    model: LabelModel
    table: pa.Table
    counts: Mapping[str, int]
    shares: Counter[object]
    scores: Mapping[str, float]
    left_out: Sequence[str]


def labelled(request: Request) -> Labelled:
    if request.model:
        model = LabelModel.load(request.model)
        file = _read_for(model, request)
    else:
        file = read_votes(request.file, request.roles)
        names = None if isinstance(file.classes, range) else file.classes
        model = LabelModel(len(file.classes), class_names=names, **request.options)
        model.fit(file.votes, file.gold, file.texts, spans=file.spans)
    labels, beliefs = model.predict_with_proba(file.votes, file.texts, spans=file.spans)

    gold = np.full(len(labels), ABSTAIN) if file.gold is None else file.gold
    known = gold != ABSTAIN
    counts = {"rows": len(labels), "functions": file.votes.shape[1], "classes": len(file.classes)}
    counts |= {"gold labels": int(known.sum()), "texts": sum(map(bool, file.texts or ()))}
    scores = (
        _scores(labels[known], gold[known].astype(int), len(file.classes))
        if request.model and known.any()
        else {}
    )
    shares = Counter[object](dict(zip(file.classes, np.bincount(labels).tolist(), strict=False)))
    return Labelled(model, _table(file, labels, beliefs), counts, shares, scores, file.rest.column_names)


def _read_for(model: LabelModel, request: Request) -> VoteFile:
    """With a saved model's classes and columns of votes, and with texts only if it reads them."""
    roles, sources = request.roles, model.trust.index
    given, own = roles.classes, model.class_names
    if not isinstance(given, int | None) and own and list(given) != own:
        raise ValueError(f"{request.model} has the classes {','.join(own)}: leave out --classes")
    if given is not None and (count := given if isinstance(given, int) else len(given)) != model.cardinality:
        raise ValueError(f"{request.model} has {model.cardinality} classes, not {count}")
    votes = roles.votes or [name for name in sources if isinstance(name, str) and name != END_MODEL]
    file = read_votes(request.file, roles._replace(votes=votes, classes=own or given or model.cardinality))
    if model.abstain != ABSTAIN:  # A file's classes count from 0, whatever the model was fitted to.
        file = replace(file, votes=file.votes + 1)
    if END_MODEL not in sources:
        return replace(file, texts=None, spans=None)
    if file.texts is None and roles.text is None:
        warnings.warn(
            f"{request.model} reads texts, and gets none: name their column as --text", stacklevel=2
        )
    return file


def _table(file: VoteFile, labels: Ints, beliefs: Floats) -> pa.Table:
    """The file's other columns, and then ours. Where one of its names is one of ours, ours gives way."""
    columns = {"label": np.array(file.classes)[labels], "confidence": beliefs[np.arange(len(labels)), labels]}
    columns |= {f"p_{name}": beliefs[:, number] for number, name in enumerate(file.classes)}
    table = {name: file.rest[name] for name in file.rest.column_names}
    for name, column in columns.items():
        while name in table:
            name = f"predicted_{name}"
        table[name] = pa.array(column)
    return pa.table(table, metadata={VERSION_KEY: str(FORMAT_VERSION)})


def _scores(labels: Ints, gold: Ints, classes: int) -> dict[str, float]:
    right, said, true = (
        np.bincount(each, minlength=classes) for each in (gold[labels == gold], labels, gold)
    )
    f1 = 2 * right / (said + true).clip(1)
    return {
        "accuracy": float(right.sum() / len(gold)),
        "f1": float(f1[1] if classes == 2 else f1[true > 0].mean()),
    }
