"""The training flow, with stand-ins for the trainers, which have tests of their own."""

import json

import numpy as np
import pytest
from PIL import Image

from nutsbolts.cli.main import main
from nutsbolts.cli.train import Network
from nutsbolts.datasets import parsed_cases
from nutsbolts.flows import train
from nutsbolts.physics.scene import Scene
from nutsbolts.physics.scene_file import write_scene
from nutsbolts.tasks.training import TAGGERS, taggers, trainers


def test_the_command_offers_every_trainer():
    assert list(Network) == [*trainers(pretrained=True), TAGGERS]


def test_networks_get_the_train_figures_and_are_logged(tmp_path, workspace, logged, monkeypatch, capsys):
    (data := tmp_path / "data").mkdir()
    shades = {"labelled": 201, "bare": 202, "parsed": 203, "broken": 204, "dev": 205}
    for name, shade in shades.items():
        Image.new("L", (40, 30), shade).save(data / f"{name}.png")
    Image.new("L", (40, 30), shades["dev"]).save(data / "copy.tiff")
    for name, header in {"labelled": {}, "dev": {}, "parsed": {"producer": "nutsbolts"}}.items():
        write_scene(data / f"{name}.json", Scene((40, 30)), **header)
    (data / "broken.json").write_text("{")
    given = []

    def trainer(training):
        given.append(training)
        training.log("loss", np.float32(0.25), 7)
        (training.out / "line.safetensors").write_bytes(b"new")

    monkeypatch.setattr(train, "trainers", lambda pretrained: {"line": trainer, "reader": None})
    options = ["--workspace", str(workspace), "--seed", "5", "--effort", "0.5", "--network", "line"]
    assert main(["train", str(data), *options]) == 0

    (training,) = given
    assert [image.max() for image, _ in training.labelled] == [shades["labelled"]]
    assert (training.seed, training.effort) == (5, 0.5)
    assert training.generated(0)[1] == training.generated(0)[1] != training.generated(1)[1]
    assert (workspace / "networks" / "line.safetensors").read_bytes() == b"new"
    client, run = logged(workspace)
    assert run.data.metrics == {"line/loss": 0.25, "skipped": 2} and run.data.params["seed"] == "5"
    assert [each.path for each in client.list_artifacts(run.info.run_id, "networks")] == [
        "networks/line.safetensors"
    ]
    output = capsys.readouterr().out
    assert f"NUTSBOLTS_NETWORKS='{workspace / 'networks'}'" in output and "broken.json" in output


def test_a_failed_training_keeps_the_earlier_network(workspace, logged, monkeypatch):
    def trainer(training):
        (training.out / "line.safetensors").write_bytes(b"half")
        raise RuntimeError("out of memory")

    (workspace / "networks").mkdir()
    (earlier := workspace / "networks" / "line.safetensors").write_bytes(b"whole")
    monkeypatch.setattr(train, "trainers", lambda pretrained: {"line": trainer})
    with pytest.raises(RuntimeError, match="out of memory"):
        train.train_flow(None, workspace)
    assert earlier.read_bytes() == b"whole" and logged(workspace)[1].info.status == "FAILED"


def test_the_taggers_get_our_problems_and_the_parsed_train_ones(tmp_path, workspace, logged, monkeypatch):
    labels = {
        "own-1.txt": "# own-1\n> Own?\n",
        "wording-1.txt": "# wording-1\n> Worded?\n",
        "train-1.txt": "# m1-a\n# m1-c\n",
        "dev.txt": "# m1-b\n# m1-c\n",
    }
    for name, text in labels.items():
        (tmp_path / name).write_text(text)
    (data := tmp_path / "data").mkdir()
    for name, ids in {"a": ["m1-a", "m1-b", "m1-c"], "dev": ["m1-c"]}.items():
        (data / f"{name}.jsonl").write_text("\n".join(json.dumps({"id": id, "text": id}) for id in ids))
    row = {"text": "What does a 5 kg bag weigh?", "answers": [{"part": "", "value": 49, "unit": "N"}]}
    (data / "b.jsonl").write_text(json.dumps(row | {"id": "keyed"}))
    given = []

    def fit(texts, out, seed, effort, device, log):
        given.extend([p.problem.id for p, _ in own] for own in (texts.real, texts.own, texts.wordings))
        log("role_accuracy", seed / 10, 0)
        out.mkdir()
        (out / "taggers.safetensors").write_bytes(b"new")

    monkeypatch.setattr(parsed_cases, "FOLDER", tmp_path)
    monkeypatch.setattr(taggers, "train", fit)
    monkeypatch.setattr(train, "ingest_figures", None)
    assert main(["train", str(data), "--network", "text", "--seed", "5", "--workspace", str(workspace)]) == 0
    assert given == [["m1-a", "keyed"], ["own-1"], ["wording-1"]]
    assert (workspace / "networks" / "taggers.safetensors").read_bytes() == b"new"
    assert logged(workspace)[1].data.metrics["text/role_accuracy"] == 0.5
