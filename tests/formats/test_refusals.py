"""A newer format is refused by name, and no file can make its reader run code."""

import json
import pickle
import re

import numpy as np
import pyarrow.parquet as pq
import pytest
from safetensors import numpy as safetensors

from nutsbolts import LabelModel
from nutsbolts.physics import DiagramParser, ProblemSolver, read_scene
from nutsbolts.relations import RelationExtractor
from nutsbolts.solver.psl.tables import read_factors

pytestmark = pytest.mark.filterwarnings("ignore::nutsbolts.MigrationWarning")

NEWER = 99
VERSIONED = [
    "workspace/model/model.json",
    "workspace/factors/shard-000/factors.parquet",
    "physics/model.json",
    "physics/problem/model.json",
    "labels/label-model.safetensors",
    "relations/model.json",
    "relations/relations.json",
    "figure.json",
]
ARRAYS = [
    "workspace/model/learners.safetensors",
    "physics/learners.safetensors",
    "physics/problem/learners.safetensors",
    "relations/learners.safetensors",
    "relations/relations.safetensors",
]


@pytest.fixture
def load(stored, tills):
    """Opens whatever a file is part of."""
    readers = {
        "workspace/model": tills.load_model,
        "workspace/factors/shard-000": lambda folder: read_factors(folder / "factors.parquet"),
        "physics": DiagramParser,
        "physics/problem": lambda folder: ProblemSolver(folder.parent),
        "labels": LabelModel.load,
        "relations": RelationExtractor.load,
        "": lambda folder: read_scene(folder / "figure.json"),
    }
    return lambda name: readers[name.rpartition("/")[0]]((stored / name).parent)


def make_newer(path):
    """Nothing but the version is left, as a later format may have any other content."""
    if path.suffix == ".parquet":
        table = pq.read_table(path).select([0])
        pq.write_table(table.replace_schema_metadata({"nutsbolts.factors.version": str(NEWER)}), path)
        return
    content = json.dumps({"format_version" if path.stem == "figure" else "format": NEWER}).encode()
    is_json = path.suffix == ".json"
    path.write_bytes(content if is_json else safetensors.save({"about": np.frombuffer(content, np.uint8)}))


@pytest.mark.parametrize("name", VERSIONED)
def test_a_newer_format_is_refused_by_name(stored, load, name):
    make_newer(stored / name)
    with pytest.raises(ValueError, match=rf"^{re.escape(str(stored / name))} has format .*{NEWER}.*upgrade"):
        load(name)


class Toucher:
    """Unpickling it makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


@pytest.mark.parametrize("name", [*VERSIONED, *ARRAYS])
def test_a_pickle_in_place_of_a_file_is_refused_and_not_run(stored, load, name):
    (stored / name).write_bytes(pickle.dumps(Toucher(witness := stored / "ran")))
    with pytest.raises(ValueError, match=re.escape(str(stored / name))):
        load(name)
    assert not witness.exists()


def test_a_model_is_only_json_and_safetensors(stored):
    folders = ("workspace/model", "physics", "labels", "relations")
    files = [path for folder in folders for path in (stored / folder).rglob("*") if path.is_file()]
    readers = {".json": json.loads, ".safetensors": safetensors.load}
    assert len(files) >= 11 and all(readers[path.suffix](path.read_bytes()) for path in files)
