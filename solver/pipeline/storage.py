"""A model as files: `model.json`, and its learners' trees and approximators' states in safetensors."""

import hashlib
from dataclasses import fields
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError
from safetensors import numpy as safetensors

from nutsbolts.solver.files import write_files
from nutsbolts.solver.formats import check_format
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.calibration import Calibration
from nutsbolts.solver.pipeline.compatibility import Parts, carried_over
from nutsbolts.solver.pipeline.forest import Forest
from nutsbolts.solver.pipeline.knowledge import Weight
from nutsbolts.solver.pipeline.learners import Learned
from nutsbolts.solver.pipeline.learning import Fitted
from nutsbolts.solver.pipeline.mode import Parameters, Trust
from nutsbolts.solver.pipeline.state import State

FORMAT = 1
MODEL_FILE = "model.json"
TREES_FILE = "learners.safetensors"
_VERSION_DIGITS = 12


class _Versioned(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)
    format: int


class _Stored(_Versioned):
    pipeline: str
    mode: str
    approximators: dict[str, str]
    rules: list[str]
    trust: list[tuple[str, str, Trust]]
    weights: list[tuple[Weight, float]]
    calibration: dict[str, Calibration]
    learners: list[tuple[str, str, list[str]]]
    trees_digest: str
    trained: list[str] = []
    states: list[tuple[str, str]] = []
    built_in: list[str] = []


def write_model(folder: Path, pipeline: Blueprint, fitted: Fitted) -> None:
    write_files(folder, _contents(pipeline, fitted))


def model_version(pipeline: Blueprint, fitted: Fitted) -> str:
    """The start of the SHA-256 of `model.json`, which holds that of the other file."""
    return _version(_contents(pipeline, fitted)[MODEL_FILE])


def stored_version(folder: Path) -> str:
    return _version((folder / MODEL_FILE).read_bytes())


def _version(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_VERSION_DIGITS]


def _contents(pipeline: Blueprint, fitted: Fitted) -> dict[str, bytes]:
    arrays = {
        f"{number}/{field.name}": getattr(learned.forest, field.name)
        for number, learned in enumerate(fitted.learners.values())
        for field in fields(Forest)
    }
    for number, state in enumerate(fitted.states.values()):
        arrays |= {f"state-{number}/{name}": array for name, array in safetensors.load(state.content).items()}
    trees, parts = safetensors.save(arrays), Parts.of(pipeline)
    stored = _Stored(
        format=FORMAT,
        pipeline=pipeline.name,
        mode=fitted.mode,
        approximators=dict(parts.approximators),
        rules=list(parts.rules),
        trust=[(*voter, trust) for voter, trust in fitted.parameters.trust.items()],
        weights=list(fitted.parameters.weights.items()),
        calibration=dict(fitted.calibration),
        learners=[(*voter, learned.columns) for voter, learned in fitted.learners.items()],
        trees_digest=hashlib.sha256(trees).hexdigest(),
        trained=list(parts.trained),
        states=list(fitted.states),
        built_in=list(parts.built_in),
    )
    return {TREES_FILE: trees, MODEL_FILE: stored.model_dump_json().encode()}


def pipeline_name(folder: Path) -> str:
    """The name of the pipeline that a stored model was fitted with."""
    return _read(folder).pipeline


def read_model(folder: Path, pipeline: Blueprint) -> Fitted:
    stored = _read(folder)
    parts = Parts(stored.pipeline, stored.approximators, stored.rules, stored.trained, stored.built_in)
    return carried_over(_fitted(folder, stored), parts, pipeline, folder)


def _fitted(folder: Path, stored: _Stored) -> Fitted:
    trees = (folder / TREES_FILE).read_bytes() if (folder / TREES_FILE).is_file() else b""
    if hashlib.sha256(trees).hexdigest() != stored.trees_digest:
        raise ValueError(f"{folder / TREES_FILE} is missing, damaged, or from another model")
    arrays = safetensors.load(trees)
    learners = {
        (stage, name): Learned(
            columns, Forest(*(arrays[f"{number}/{field.name}"] for field in fields(Forest)))
        )
        for number, (stage, name, columns) in enumerate(stored.learners)
    }
    parameters = Parameters(
        dict(stored.weights), {(stage, name): trust for stage, name, trust in stored.trust}
    )
    states = {}
    for number, voter in enumerate(stored.states):
        prefix = f"state-{number}/"
        own = {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
        states[voter] = State.read(safetensors.save(own))
    return Fitted(stored.mode, parameters, learners, stored.calibration, states)


def _read(folder: Path) -> _Stored:
    path = folder / MODEL_FILE
    if not path.is_file():
        raise ValueError(f"{folder} is not a model: it has no {MODEL_FILE}")
    try:
        content = path.read_bytes()
        check_format(path, _Versioned.model_validate_json(content).format, FORMAT)
        return _Stored.model_validate_json(content)
    except ValidationError as error:
        raise ValueError(f"{path} is damaged: {error.errors()[0]['msg']}") from error
