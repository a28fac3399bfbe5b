"""A relation type and its memory as files, beside those of the joint model."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError
from safetensors import numpy as safetensors

from nutsbolts.relations.declaration import RelationType, first_fault
from nutsbolts.relations.linear import SLOTS, Linear
from nutsbolts.relations.memory import Memory
from nutsbolts.relations.mention.lexicon import Entry, Lexicon
from nutsbolts.solver.files import write_files
from nutsbolts.solver.formats import check_format
from nutsbolts.solver.pipeline.compatibility import USERS

FORMAT = 1
MEMORY_FILE = "relations.json"
WEIGHTS_FILE = "relations.safetensors"
_VERSION_DIGITS = 12
_SLOTS = "/slots"  # Ends the name of the array that places a linear model's weights, of which most are 0.


class _Versioned(BaseModel):
    format: int


class _Stored(_Versioned):
    relation: RelationType
    supplied: bool
    lexicon: dict[str, Entry]
    tallies: list[tuple[str, str, int, int]]
    weights_digest: str


def write_memory(folder: Path, declared: RelationType, memory: Memory) -> None:
    write_files(folder, _contents(declared, memory))


def memory_version(declared: RelationType, memory: Memory) -> str:
    """Ties a joint model to the memory that it was fitted with."""
    return USERS + hashlib.sha256(_contents(declared, memory)[MEMORY_FILE]).hexdigest()[:_VERSION_DIGITS]


def _contents(declared: RelationType, memory: Memory) -> dict[str, bytes]:
    arrays: dict[str, NDArray[Any]] = {}
    for name, model in memory.models.items():
        slots = np.flatnonzero(model.weights).astype(np.int32)
        arrays |= {name + _SLOTS: slots, name: model.weights[slots]}
    weights = safetensors.save(arrays)
    stored = _Stored(
        format=FORMAT,
        relation=declared,
        supplied=memory.supplied,
        lexicon=memory.lexicon.entries,
        tallies=[(*ends, *tally) for ends, tally in memory.tallies.items()],
        weights_digest=hashlib.sha256(weights).hexdigest(),
    )
    return {WEIGHTS_FILE: weights, MEMORY_FILE: stored.model_dump_json().encode()}


def read_memory(folder: Path) -> tuple[RelationType, Memory]:
    path, weights_path = folder / MEMORY_FILE, folder / WEIGHTS_FILE
    if not path.is_file():
        raise ValueError(f"{folder} is not a model of relations: it has no {MEMORY_FILE}")
    try:
        content = path.read_bytes()
        check_format(path, _Versioned.model_validate_json(content).format, FORMAT)
        stored = _Stored.model_validate_json(content)
    except ValidationError as error:
        raise ValueError(f"{path} is damaged: {first_fault(error)}") from None
    weights = weights_path.read_bytes() if weights_path.is_file() else b""
    if hashlib.sha256(weights).hexdigest() != stored.weights_digest:
        raise ValueError(f"{weights_path} is missing, damaged, or from another model")
    arrays = safetensors.load(weights)
    models = {
        name: _linear(arrays[name + _SLOTS], arrays[name]) for name in arrays if name + _SLOTS in arrays
    }
    tallies = {(subject, object_): (related, named) for subject, object_, related, named in stored.tallies}
    return stored.relation, Memory(Lexicon(stored.lexicon), models, tallies, stored.supplied)


def _linear(slots: NDArray[np.int32], values: NDArray[np.float32]) -> Linear:
    weights = np.zeros(SLOTS, np.float32)
    weights[slots] = values
    return Linear(weights)
