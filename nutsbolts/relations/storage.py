"""A relation type and its memory as files, beside those of the joint model."""

import hashlib
from pathlib import Path

from pydantic import BaseModel, ValidationError
from safetensors import numpy as safetensors

from nutsbolts.relations.declaration import RelationType, first_fault
from nutsbolts.relations.linear import Linear
from nutsbolts.relations.memory import Memory
from nutsbolts.relations.mention.lexicon import Entry, Lexicon

FORMAT = 1
MEMORY_FILE = "relations.json"
WEIGHTS_FILE = "relations.safetensors"
_VERSION_DIGITS = 12


class _Versioned(BaseModel):
    format: int


class _Stored(_Versioned):
    relation: RelationType
    supplied: bool
    lexicon: dict[str, Entry]
    tallies: list[tuple[str, str, int, int]]
    weights_digest: str


def write_memory(folder: Path, declared: RelationType, memory: Memory) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in _contents(declared, memory).items():
        (folder / name).write_bytes(content)


def memory_version(declared: RelationType, memory: Memory) -> str:
    """Ties a joint model to the memory that it was fitted with."""
    return hashlib.sha256(_contents(declared, memory)[MEMORY_FILE]).hexdigest()[:_VERSION_DIGITS]


def _contents(declared: RelationType, memory: Memory) -> dict[str, bytes]:
    weights = safetensors.save({name: model.weights for name, model in memory.models.items()})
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
        if (version := _Versioned.model_validate_json(content).format) > FORMAT:
            raise ValueError(f"{path} has format {version}, and this release reads up to {FORMAT}; upgrade")
        stored = _Stored.model_validate_json(content)
    except ValidationError as error:
        raise ValueError(f"{path} is damaged: {first_fault(error)}") from None
    weights = weights_path.read_bytes() if weights_path.is_file() else b""
    if hashlib.sha256(weights).hexdigest() != stored.weights_digest:
        raise ValueError(f"{weights_path} is missing, damaged, or from another model")
    models = {name: Linear(array) for name, array in safetensors.load(weights).items()}
    tallies = {(subject, object_): (related, named) for subject, object_, related, named in stored.tallies}
    return stored.relation, Memory(Lexicon(stored.lexicon), models, tallies, stored.supplied)
