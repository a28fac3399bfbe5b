"""`nutsbolts run` on problems, with a stand-in for the diagram pipeline."""

import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from nutsbolts import Pipeline, physics
from nutsbolts.cli.main import main
from nutsbolts.datasets import parsed_cases
from nutsbolts.datasets.corpus import read_corpus
from nutsbolts.flows import physics as physics_flows
from nutsbolts.flows.physics import physics_flow
from nutsbolts.physics import solve_statements
from nutsbolts.physics.answering.pipeline import problem_pipeline
from nutsbolts.solver.pipeline.fingerprint import Fingerprints
from nutsbolts.tasks.problems import ingest_figures, write_items

LABELS = {
    "train-1.txt": "# m1-a\nmass(sled, 2 kg); net_force(sled, 6 N); acceleration(sled, ?)\n= 3 m/s^2\n",
    "own-1.txt": "".join(
        f"# own-{kg}\n> What is the weight of a {kg} kg box?\n"
        f"mass(box, {kg} kg); weight(box, ?)\n= {9.8 * kg} N\n"
        for kg in (2, 3, 4)
    ),
}


def diagram_pipeline(profile="default"):
    pipeline = Pipeline(Path.read_text, name="figures", suffixes=[".png"])
    pipeline.stage("text").proposer(lambda text: text.split(), name="words")
    return pipeline


def pushed(newtons, key=None, **row):
    text = f"A net force of {newtons} N acts on a 2 kg sled. What is its acceleration?"
    return json.dumps({"text": text, "answers": key and {"value": key, "unit": "m/s^2"}, **row}) + "\n"


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def models(workspace):
    return {
        file.relative_to(workspace).as_posix(): file.read_bytes()
        for file in workspace.glob("model/**/model.json")
    }


@pytest.fixture(autouse=True)
def labels(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(parsed_cases, "FOLDER", write(tmp_path_factory.mktemp("labels"), LABELS))
    monkeypatch.setitem(vars(physics), "diagram_pipeline", diagram_pipeline)


@pytest.fixture
def earlier(workspace):
    """A workspace with both models of an earlier run."""
    write(workspace / "model", {"model.json": "old", "notes.txt": "mine"})
    write(workspace / "model/problem", {"model.json": "old"})
    (workspace / "factors/problem/shard-004").mkdir(parents=True)
    return workspace


class Parser:
    """It finds nothing in a figure, and notes the stages of its model beside it."""

    def __init__(self, model):
        self.stages = list(model.trust.index.levels[0])

    def parse(self, path):
        path.with_suffix(".parsed").write_text(" ".join(self.stages))
        return SimpleNamespace(status="empty")


def test_one_run_learns_figures_and_then_problems(tmp_path, earlier, logged, monkeypatch, capsys):
    files = {
        "a.png": "m F",
        "a.json": '{"text": ["m"]}',
        "b.png": "g",
        "a.jsonl": pushed(6, id="m1-a") + pushed(8, 4) + "{oops\n" + pushed(10, 5),
        "dev.jsonl": pushed(10, 5, figures=["b.png"]) + pushed(12, 99),
    }
    data = write(tmp_path / "data", files)
    monkeypatch.setattr(physics_flows, "DiagramParser", Parser)
    monkeypatch.setattr(parsed_cases, "FEWEST_KEYS", 4)
    monkeypatch.setattr(parsed_cases, "FEWEST_PARSES", 1)
    assert main(["run", str(data), "--workspace", str(earlier)]) == 0

    output, (client, run) = capsys.readouterr().out, logged(earlier)
    assert ["dev", "numeric", "2", "2", "1", "0.500", "0.500"] in map(str.split, output.splitlines())
    for words in (
        "2 of our own problems",
        "a.jsonl: line 3",
        "line 4: has the text",
        "b.png: a figure of the held",
    ):
        assert words in output
    expected = {
        "items/train": 1,
        "problem/items/train": 4,
        "problem/train/numeric/keys": 1,
        "problem/train/own/numeric/keys": 2,
        "problem/train/text_parse/f1": 1,
        "problem/dev/numeric/accuracy": 0.5,
        "problem/dev/numeric_with_figure/right": 1,
        "skipped": 3,
    }
    assert {name: run.data.metrics[name] for name in expected} == expected
    assert {"trust/text/words", "problem/trust/answer/laws"} <= run.data.metrics.keys()
    assert (data / "b.parsed").read_text() == "text"

    assert diagram_pipeline().load_model(earlier / "model").trust.votes["text", "words"] == 2
    assert problem_pipeline().load_model(earlier / "model/problem").trust.votes["answer", "laws"] >= 4
    assert "model/problem" in [each.path for each in client.list_artifacts(run.info.run_id, "model")]
    atoms = pd.concat(map(pd.read_parquet, earlier.glob("factors/problem/*/atoms.parquet")))
    assert {item for item in atoms["item"] if "own" not in item} == {"a.jsonl#m1-a", "a.jsonl#2"}
    rows = pd.read_parquet(earlier / "predictions.parquet")
    assert rows.groupby(rows.stage == "text").model_version.nunique().tolist() == [1, 1]
    assert rows.model_version.nunique() == 2 and "dev.jsonl#1" in set(rows.query("stage == 'answer'")["item"])


def test_a_lone_file_with_all_our_problems_replaces_both_models(tmp_path, earlier, logged, capsys):
    data = write(tmp_path / "data", {"a.jsonl": pushed(8, 4)})
    assert main(["run", str(data / "a.jsonl"), "--own-problems", "--workspace", str(earlier)]) == 0
    output = capsys.readouterr()
    assert "bundled diagram parser" in output.out and "were added" not in output.out
    assert "model.json was removed" in output.err
    assert list(models(earlier)) == ["model/problem/model.json"] and b"old" not in models(earlier).values()
    assert logged(earlier)[1].data.metrics["problem/items/train"] == 4


def test_a_run_on_figures_alone_removes_the_older_problem_model(tmp_path, earlier):
    with pytest.warns(UserWarning, match="problem.model.json was removed"):
        physics_flow(diagram_pipeline(), write(tmp_path / "data", {"a.png": "m"}), earlier)
    assert sorted(path.name for path in (earlier / "model").iterdir()) == [
        "learners.safetensors",
        "model.json",
        "notes.txt",
    ]
    assert not list(earlier.glob("factors/problem/*"))


def test_a_failure_in_the_problem_phase_keeps_both_earlier_models(tmp_path, earlier, logged, monkeypatch):
    data = write(tmp_path / "data", {"a.png": "m", "a.json": '{"text": "m"}', "a.jsonl": pushed(8, 4)})
    monkeypatch.setattr(physics_flows, "problem_pipeline", lambda parser: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        physics_flow(diagram_pipeline(), data, earlier)
    assert list(models(earlier).values()) == [b"old", b"old"] and logged(earlier)[1].info.status == "FAILED"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"dev.jsonl": pushed(8, 4)}, "no readable train items"),
        ({"log.jsonl": "{}"}, "log.jsonl: not a problem file"),
    ],
)
def test_data_with_nothing_to_fit_is_refused(tmp_path, workspace, files, cause):
    with pytest.raises(ValueError, match=cause):
        physics_flow(diagram_pipeline(), write(tmp_path / "data", files), workspace)


def test_beside_problems_figures_are_fitted_only_if_one_is_labelled(tmp_path):
    data = write(tmp_path / "data", {"a.png": "m", "a.jsonl": pushed(8, 4)})
    given = diagram_pipeline(), data, read_corpus(data)
    assert not ingest_figures.fn(*given).entries
    write(data, {"a.json": "{}"})
    assert [entry.id for entry in ingest_figures.fn(*given).entries] == ["a.png"]


def test_an_items_digest_follows_its_figures_bytes_and_not_its_place(tmp_path):
    def items(name, files):
        data = write(tmp_path / name, {"a.jsonl": pushed(8, 4, figures=["a.png"]), **files})
        return write_items.fn(Pipeline(lambda problem: problem), read_corpus(data), data / "items")

    first, moved, changed = (
        items(name, {"a.png": pixels}) for name, pixels in zip("abc", "xxy", strict=True)
    )
    assert first.entries[0].digest == moved.entries[0].digest != changed.entries[0].digest
    missing = items("d", {})
    assert len(missing.entries) == 1 and "a.jsonl#1 is used without it" in missing.skipped[0].reason


def test_the_problem_pipelines_cache_keys_are_the_same_in_another_process():
    script = (
        "from nutsbolts.physics.answering.pipeline import problem_pipeline;"
        "from nutsbolts.solver.pipeline.fingerprint import Fingerprints;"
        "print(Fingerprints.of(problem_pipeline()))"
    )
    same_package = f"import sys; sys.path[:] = {sys.path!r};"  # A checkout has two paths to it.
    said = subprocess.check_output([sys.executable, "-c", same_package + script], text=True)
    solve_statements(["mass(cart, 2 kg)", "weight(cart, ?)"])
    assert said.strip() == str(Fingerprints.of(problem_pipeline()))
