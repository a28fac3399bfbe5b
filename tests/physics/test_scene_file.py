import importlib.util
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from jsonschema import Draft202012Validator

from nutsbolts.datasets.generator import generate
from nutsbolts.physics.scene import BODIES, HIGH_LEVEL, LOW_LEVEL, Element, Literal, Scene, Text
from nutsbolts.physics.scene_file import SceneRecord, read_scene, scene_document, write_scene
from nutsbolts.physics.scoring import score_scene

REFERENCE = Path(__file__).parents[3] / "shared/physics/score.py"
SCHEMA = Draft202012Validator(
    json.loads((Path(__file__).parents[2] / "docs/schemas/scene.schema.json").read_bytes())
)
RAMP = {
    "size": [400, 300],
    "elements": [
        {"id": "b1", "kind": "ball", "center": [150, 120], "radius": 20},
        {"id": "a1", "kind": "arrow", "points": [[60, 140], [158, 140]]},
    ],
    "texts": [{"text": "θ, F", "box": [40, 128, 54, 150], "labels": "a1"}],
    "literals": ['symbol(a1, "θ, F")', "direction(a1, right)", "acts_on(a1, b1)"],
}


def saved(tmp_path, document, encoding="utf-8"):
    path = tmp_path / "ramp.json"
    path.write_text(json.dumps(document, ensure_ascii=False, indent=1), encoding=encoding, newline="\r\n")
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_scene_survives_writing_and_reading(tmp_path, encoding):
    scene = read_scene(saved(tmp_path, RAMP, encoding))
    ball, arrow = scene.elements
    assert scene.literals[0] == Literal("symbol", (arrow, "θ, F")) and scene.labels[0].element == arrow
    write_scene(tmp_path / "again.json", scene)
    assert read_scene(tmp_path / "again.json") == scene


def test_the_schema_takes_every_kind_as_it_is_written_and_no_other_geometry(tmp_path):
    kinds = set()
    for seed in range(40):
        write_scene(tmp_path / "scene.json", generate(seed, damage=False).scene)
        SCHEMA.validate(written := json.loads((tmp_path / "scene.json").read_bytes()))
        kinds |= {each["kind"] for key in ("elements", "lines", "corners") for each in written[key]}
    assert kinds == BODIES | HIGH_LEVEL | LOW_LEVEL and SCHEMA.is_valid(RAMP)
    for kind in kinds:
        assert not SCHEMA.is_valid(RAMP | {"elements": [{"id": "e", "kind": kind, "points": [[0, 0]]}]}), kind


def test_unknown_kinds_and_predicates_are_passed_over(tmp_path):
    hook = {"id": "h1", "kind": "hook", "points": [[0, 0]]}
    extended = RAMP | {"elements": [*RAMP["elements"], hook], "literals": ["red(a1)", "attached(h1, b1)"]}
    scene = read_scene(saved(tmp_path, extended))
    assert (len(scene.elements), scene.literals) == (2, ())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"size": [0, 3]}, "size.0"),
        ({"elements": [{"id": "a1", "kind": "arrow", "points": [[1, 2]]}]}, "needs 2 points"),
        ({"elements": RAMP["elements"] * 2}, "more than one element"),
        ({"elements": []}, "no element's id"),
        ({"literals": ["force a1"]}, "not of the form"),
        ({"texts": [{"text": "F", "box": [0, 0, float("nan"), 1]}]}, "finite"),
    ],
)
def test_a_faulty_file_is_named_with_its_cause(tmp_path, change, cause):
    with pytest.raises(ValueError, match=f"ramp.json.*{cause}"):
        read_scene(saved(tmp_path, RAMP | change))


def test_a_quotation_mark_in_a_label_cannot_end_its_literal():
    rod = Element("rod", ((0, 0), (9, 0)))
    scene = Scene((10, 10), (rod,), literals=(Literal("value", (rod, '6", x')),))
    assert scene_document(scene)["literals"] == ['value(rod1, "6″, x")']


def disturbed(scene, rng):
    """A scene with its elements moved, some far enough not to match, and some texts misread."""
    moved = {
        e: replace(e, points=tuple(e.points + rng.normal(0, 7, (len(e.points), 2)))) for e in scene.elements
    }
    moved |= {e: e for e in scene.elements if e.kind == "object"}
    read = {t: Text(t.text + "x" * (rng.random() < 0.3), t.box + rng.normal(0, 2, 4)) for t in scene.texts}
    labels = [replace(label, text=read[label.text], element=moved[label.element]) for label in scene.labels]
    literals = [replace(f, arguments=tuple(moved.get(a, a) for a in f.arguments)) for f in scene.literals]
    return Scene(
        scene.size, tuple(moved.values()), tuple(read.values()), tuple(labels[1:]), tuple(literals[1:])
    )


@pytest.mark.skipif(not REFERENCE.exists(), reason="the reference scorer is not beside the project")
@pytest.mark.parametrize("seed", range(12))
def test_scores_equal_the_reference_scorers(seed):
    spec = importlib.util.spec_from_file_location("score", REFERENCE)
    reference = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(reference)
    gold = replace(generate(seed).scene, lines=None, corners=None)
    documents = [scene_document(scene) for scene in (gold, disturbed(gold, np.random.default_rng(seed)))]
    expected = {}
    reference.count_scene(*documents, expected)
    scores = score_scene(*(SceneRecord.model_validate(document).scene() for document in documents))
    found = {name: (s.right, s.gold, s.predicted) for name, s in scores.items() if s.gold or s.predicted}
    counted = {name: (c["right"], c["gold"], c["predicted"]) for name, c in expected.items()}
    assert found == {name: counts for name, counts in counted.items() if any(counts)}
