"""A registered model behind `mlflow models serve`. Stored models name this module, so it can never move.

A model is data alone. Whoever serves it names its pipeline, and a request holds its files' contents, so
neither a model nor a request can choose code to import or a file to read.
"""

import os
from base64 import b64decode
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import TYPE_CHECKING, Any

import pandas as pd
from mlflow.exceptions import MlflowException
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, Schema

from nutsbolts.datasets.folder import wanted_suffixes
from nutsbolts.solver.pipeline.model import Model
from nutsbolts.solver.pipeline.pipeline import Pipeline
from nutsbolts.solver.pipeline.storage import MODEL_FILE, pipeline_name
from nutsbolts.tasks.pipelines import find_pipeline
from nutsbolts.tasks.predictions import as_table, prediction_rows, versioned

if TYPE_CHECKING:
    from nutsbolts.physics import DiagramParser, ProblemSolver

PIPELINE_VARIABLE = "NUTSBOLTS_PIPELINE"
_FIELDS = ("name", "text", "file")
SIGNATURE = ModelSignature(Schema([ColSpec("string", field, required=False) for field in _FIELDS]))

Request = Mapping[str, str]
Row = dict[str, Any]


class _Served:
    def __init__(self, answer: Callable[[Request, Path], Iterator[Row]]) -> None:
        self._answer = answer
        self._turn = Lock()  # The server has threads, which a user's approximators may not expect.

    def predict(self, requests: pd.DataFrame, params: object = None) -> list[Row]:
        rows: list[Row] = []
        for number, record in enumerate(requests.to_dict("records")):
            request = {field: text for field in _FIELDS if isinstance(text := record.get(field), str)}
            try:
                with self._turn, TemporaryDirectory() as scratch:
                    rows += self._answer({"name": str(number)} | request, Path(scratch))
            except (ValueError, OSError) as error:
                raise MlflowException.invalid_parameter_value(f"record {number}: {error}") from error
        return rows


def _load_pyfunc(path: str) -> _Served:
    """MLflow calls this by name."""
    folder = Path(path)
    if reference := os.environ.get(PIPELINE_VARIABLE):
        pipeline = find_pipeline(reference)
        return _Served(partial(_predict, pipeline, pipeline.load_model(folder)))
    has_own = (folder / MODEL_FILE).exists()
    if has_own and not (name := pipeline_name(folder)).startswith("diagram-"):
        raise ValueError(
            f"this is a model of the pipeline {name!r}; set {PIPELINE_VARIABLE} to its MODULE:NAME"
        )
    from nutsbolts.physics import DiagramParser, ProblemSolver

    return _Served(
        partial(_parse_or_solve, DiagramParser(folder if has_own else None), ProblemSolver(folder))
    )


def _predict(pipeline: Pipeline, model: Model, request: Request, scratch: Path) -> Iterator[Row]:
    """The item's rows of the predictions table."""
    if ("text" in request) == ("file" in request):
        raise ValueError('give either "text", or "file" in base64')
    item = scratch / Path(request["name"]).name
    if item == scratch or item.name == "..":
        raise ValueError(f"{request['name']!r} can't name a file")
    if pipeline.suffixes and not item.suffix:
        item = item.with_suffix(min(wanted_suffixes(pipeline.suffixes)))
    item.write_bytes(request["text"].encode() if "text" in request else _decoded(request))
    (found,) = model.predict_all({request["name"]: item})
    table = as_table(prediction_rows(pipeline, {request["name"]: found}))
    yield from versioned([table], model.version).drop_columns("split").to_pylist()


def _parse_or_solve(
    parser: "DiagramParser", solver: "ProblemSolver", request: Request, scratch: Path
) -> Iterator[Row]:
    """The row of `nutsbolts solve` for a text, with any figure; the scene of a figure alone."""
    from nutsbolts.physics.report.rows import as_row
    from nutsbolts.physics.scene_file import FORMAT_VERSION, scene_document

    figures = [scratch / "figure"] if "file" in request else []
    for figure in figures:
        figure.write_bytes(_decoded(request))
    if "text" in request:
        yield as_row(solver.solve(request["text"], *figures)) | {"id": request["name"]}
    elif figures:
        parsed = parser.parse(*figures)
        header = {"id": request["name"], "status": parsed.status, "reason": parsed.reason}
        yield {"format_version": FORMAT_VERSION} | header | scene_document(parsed.scene, parsed.confidence)
    else:
        raise ValueError('give a problem as "text", a figure as "file" in base64, or both')


def _decoded(request: Request) -> bytes:
    try:
        return b64decode("".join(request["file"].split()), validate=True)
    except ValueError as error:
        raise ValueError('"file" must be the content of a file, in base64') from error
