"""`nutsbolts run` and then `nutsbolts predict`, with a user's own pipeline and with the physics ones."""

import csv
import json
import sys
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

from nutsbolts.cli.main import main
from nutsbolts.tasks.pipelines import find_pipeline

MODULE = """
import time
from pathlib import Path

from nutsbolts import Pipeline


def note(what):
    with open(Path(__file__).with_name("asked"), "a") as record:
        print(what, file=record)


pipeline = Pipeline(Path.read_text, name="till", suffixes=".till")
word = pipeline.stage("word", exactly_one=True)
word.judge.table(Path(__file__).with_name("clerk.csv"), name="clerk")


@word.proposer
def words(text):
    note(text)
    return text.split()


def remember(examples):
    note("fit")
    return {word for example in examples for word in example.true}


@word.judge(fit=remember)
def known(text, word, state):
    return word in state


@word.judge(timeout=0.5)
def service(text, word):
    if word in ("slow", "burnt"):
        note("service")
    time.sleep(600 if word == "slow" else 0)
    return None if word != "burnt" else {}["key"]


def broken():
    twin = pipeline.copy()
    twin.stages["word"].merge = lambda values: values[9]
    return twin
"""
OWN = ["--pipeline", "code/till.py:pipeline"]
TRAIN = {f"{i}.till": f"{'12.90' if i % 2 else '=1+1'} x{i}" for i in range(6)}
NEW = {
    "a.till": "y 12.90",
    "test/b.till": "=1+1 slow",
    "c.till": "burnt 12.90",
    "d.till": "",
    "e.till": "p q",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def asked():
    lines = Path("code/asked").read_text().splitlines()
    Path("code/asked").write_text("")
    return lines


@pytest.fixture(scope="module")
def project(tmp_path_factory, new_workspace):
    """The current folder, once `run` has fitted the pipeline there. Gives the options that name both."""
    folder, workspace = tmp_path_factory.mktemp("project"), new_workspace()
    write(
        folder / "code", {"till.py": MODULE, "clerk.csv": "item,value,vote\ne,q,1\ne,p,0\n0,=1+1,1\n0,x0,0"}
    )
    write(folder / "data", TRAIN | {"labels.csv": "item,word\n0,=1+1\n2,=1+1\n4,=1+1\n"})
    write(folder / "data", {"1.json": '{"word": "12.90"}', "3.json": '{"Word": "12.90", "shop": "Deli"}'})
    write(folder / "new", NEW | {"a.json": "{ no label is read"})
    (folder / "new/f.till").write_bytes(b"\xff")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(sys, "path", list(sys.path))
        assert main(["run", "data", *OWN, "--workspace", str(workspace)]) == 0
        yield [*OWN, "--workspace", str(workspace)]
    del sys.modules["till"]


def test_a_second_run_repeats_no_poll_and_no_fit_and_learns_what_fit_does(project, capsys):
    model = Path(project[-1], "model")
    before, _ = (model / "model.json").read_bytes(), asked()
    assert main(["run", "data", *project]) == 0
    assert asked() == [] and (model / "model.json").read_bytes() == before
    assert "labels for ['shop'] were ignored" in capsys.readouterr().err
    pipeline, labels = find_pipeline(OWN[1]), [text.split()[0] for text in TRAIN.values()]
    direct = pipeline.fit([Path("data", name) for name in TRAIN], {"word": [*labels[:5], None]})
    pd.testing.assert_frame_equal(pipeline.load_model(model).trust, direct.trust, atol=1e-3)


def test_predict_writes_every_item_counts_failures_and_caches_the_rest(project, logged, capsys):
    workspace = Path(project[-1])
    learned = (workspace / "predictions.parquet").read_bytes()
    assert main(["predict", "new", *project, "--out", "out/found.csv"]) == 0
    output, (client, run) = capsys.readouterr().out, logged(workspace)
    rows = pd.read_parquet(workspace / "predict/predictions.parquet").set_index("item")
    values = {"a.till": "12.90", "test/b.till": "=1+1", "c.till": "12.90", "e.till": "q"}
    assert rows.value.dropna().to_dict() == values
    assert rows.status[rows.value.isna()].to_dict() == {"d.till": "incomplete", "f.till": "unreadable"}
    version = find_pipeline(OWN[1]).load_model(workspace / "model").version
    assert set(rows.model_version) == {version} == {run.data.params["model_version"]}
    assert (workspace / "predictions.parquet").read_bytes() == learned
    assert set(pd.read_parquet(workspace / "predict/factors/shard-000/atoms.parquet")["item"]) == set(values)

    with Path("out/found.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = {row["item"]: row["value"] for row in csv.DictReader(file)}
    assert cells == values | {"test/b.till": "'=1+1", "d.till": "", "f.till": ""}

    counts = {
        "items": 6,
        "status/ok": 4,
        "failures/word/service": 2,
        "timeouts/word/service": 1,
        "skipped": 1,
    }
    assert run.info.status == "FINISHED" and run.data.metrics.items() >= counts.items()
    artifacts = {each.path for each in client.list_artifacts(run.info.run_id)}
    assert artifacts >= {"predictions.parquet", "failures.json"}
    for words in (
        "4 ok",
        "word/service on 2 items",
        "KeyError: 'key' (till.py, line",
        "incomplete on 1 item",
    ):
        assert words in output

    assert "last on test/b.till: TimeoutError: it took over 0.5 s" in output

    asked()
    assert main(["predict", "new", *project, "--out", "out/found.parquet"]) == 0
    assert asked() == ["service", "service"]
    assert pd.read_parquet("out/found.parquet").set_index("item").equals(rows)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("new/f.till", "no usable files (.till); 1 skipped"),
        ("new/a.json", "the pipeline takes .till"),
        ("new --pipeline code/till.py:broken", "IndexError: list index out of range (till.py, line"),
    ],
)
def test_a_failed_prediction_is_one_line_and_spares_the_output(project, logged, capsys, arguments, cause):
    Path("kept.csv").write_text("mine")
    assert main(["predict", *project, *arguments.split(), "--out", "kept.csv"]) == 1
    assert cause in capsys.readouterr().err.splitlines()[-1]
    assert Path("kept.csv").read_text() == "mine" and logged(Path(project[-1]))[1].info.status == "FAILED"


def test_a_users_model_is_not_taken_for_a_physics_one(project, capsys):
    assert main(["predict", "new", *project[-2:], "--model", f"{project[-1]}/model"]) == 1
    assert "'till'; name that with --pipeline" in capsys.readouterr().err


def test_without_a_pipeline_the_bundled_physics_models_predict(tmp_path, workspace, logged):
    text = "A net force of 8 N acts on a 2 kg sled. What is its acceleration?"
    write(data := tmp_path / "data", {"a.jsonl": json.dumps({"id": "sled", "text": text})})
    Image.new("L", (32, 32), "white").save(data / "blank.png")
    assert main(["predict", str(data), "--workspace", str(workspace)]) == 0
    rows = pd.read_parquet(workspace / "predict/predictions.parquet")
    assert rows.status[rows["item"] == "blank.png"].tolist() == ["no_diagram"]
    assert rows["item"][rows.stage == "answer"].tolist() == ["a.jsonl#sled"]
    assert logged(workspace)[1].data.metrics["problem/status/ok"] == 1
