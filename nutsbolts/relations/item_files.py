"""An example as the two files that a flow reads: its document, and apart from that its labels."""

from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from nutsbolts.relations.declaration import RelationType
from nutsbolts.relations.document import Document, LabelledDocument
from nutsbolts.relations.supervision import scores, stage_labels
from nutsbolts.solver.pipeline.prediction import Prediction
from nutsbolts.solver.pipeline.scores import Score

_DOCUMENT, _EXAMPLE = TypeAdapter(Document), TypeAdapter(LabelledDocument)


def write_item(example: LabelledDocument, document: Path, labels: Path) -> bool:
    """Returns whether there were any labels to write."""
    document.write_bytes(_DOCUMENT.dump_json(example.document))
    if labelled := example.mentions is not None or example.relations is not None:
        labels.write_bytes(_EXAMPLE.dump_json(example))
    return labelled


def read_document(path: Path) -> Document:
    return _DOCUMENT.validate_json(path.read_bytes())


def read_labels(declared: RelationType, path: Path, item: object) -> dict[str, Any]:
    return stage_labels(declared, _EXAMPLE.validate_json(path.read_bytes()))


def score(declared: RelationType, path: Path, item: object, prediction: Prediction) -> dict[str, Score]:
    return scores(declared, _EXAMPLE.validate_json(path.read_bytes()), prediction)
