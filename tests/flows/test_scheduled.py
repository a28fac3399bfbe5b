"""The deployments' flows, and the uses of their champion, with a user's own pipeline."""

import json
import shutil
import sys
from base64 import b64encode
from contextvars import Context
from pathlib import Path
from threading import Event, Thread

import mlflow.pyfunc
import pandas as pd
import pytest
from mlflow.exceptions import MlflowException
from PIL import Image
from prefect import flow, get_client

from nutsbolts.cli.main import main
from nutsbolts.flows import scheduled
from nutsbolts.physics.diagram.networks import BUNDLED
from nutsbolts.tasks import turns
from nutsbolts.tasks.registry import Registry, registered_model
from nutsbolts.tasks.tracking import tracked
from nutsbolts.tasks.workspace import Workspace

MODULE = """
from pathlib import Path

from PIL import Image

from nutsbolts import Pipeline

pipeline = Pipeline(
    Path.read_text, name="shop/list", suffixes=[".txt"], draw=lambda text, _: Image.new("L", (len(text), 1))
)
word = pipeline.stage("word")
word.judge(lambda text, word: word.isdigit(), name="digits")

@word.proposer
def words(text):
    with open(Path(__file__).with_name("asked"), "a") as record:
        print(text, file=record)
    return text.split()
"""
ODD_NAME = "[a](b) <i>.txt"


def write(folder, name, text, true=None):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)
    if true:
        (folder / name).with_suffix(".json").write_text(json.dumps({"word": true}))


@pytest.fixture(scope="module")
def shop(tmp_path_factory, new_workspace):
    """Two scheduled runs. Between them, dev gains an item that any model gets wrong."""
    root, workspace, path = tmp_path_factory.mktemp("shop"), new_workspace(), list(sys.path)
    (root / "groceries.py").write_text(MODULE)
    data, reference = root / "data", f"{root}/groceries.py:pipeline"
    for count in "2345":
        write(data, f"{count}.txt", f"{count} eggs", [count])
    write(data, ODD_NAME, "1 or 2 figs")
    write(data / "dev", "easy.txt", "6 figs", ["6"])
    first = scheduled.learn(data, workspace, reference)
    (root / "asked").write_text("")
    write(data / "dev", "hard.txt", "two limes", ["two"])
    second = scheduled.learn(data, workspace, reference)
    yield root, workspace, reference, (first, second), (root / "asked").read_text().splitlines()
    sys.path[:] = path


def test_a_later_run_polls_only_new_files_and_meets_the_champion_on_the_same_dev(shop):
    *_, (first, second), asked = shop
    assert asked == ["two limes"]
    assert (first.version, first.is_champion, second.version, second.is_champion) == (1, True, 2, True)
    assert "0.6667, and version 1 has 0.6667" in second.reason


def test_both_dashboards_show_the_run_and_link_to_each_other(shop, logged):
    client, run = logged(shop[1])
    description = run.data.tags["mlflow.note.content"].replace("&emsp;", " ")
    files = shop[1] / "artifacts" / run.info.run_id / "artifacts"
    assert description.startswith("Version 2 became the champion") and "/runs/flow-run/" in description
    assert "| `dev/hard.txt` | 0.00 | `word` |" in description and f"| `{ODD_NAME}` |" in description
    assert [Image.open(each).width for each in (files / "worst").iterdir()] == [len("two limes")]
    assert [Image.open(each).width for each in (files / "label_next").iterdir()] == [len("1 or 2 figs")]
    assert "path=previews/worst-1.png)<br>Above: what the model found in `dev/hard.txt`" in description
    assert (files / "trust_curves.png").is_file() and "path=trust_curves.png" in description
    with get_client(sync_client=True) as prefect:
        summaries = [
            each.data.replace("&emsp;", " ")
            for each in prefect.read_artifacts()
            if run.info.run_id in each.data
        ]
    (summary,) = (each for each in summaries if "Version 2 became" in each)
    assert f"http://127.0.0.1:5000/#/experiments/{run.info.experiment_id}/runs/{run.info.run_id}" in summary
    assert "| `word` | 1.000 | 0.667 |" in summary and "](#" not in summary and "![" not in summary


def test_the_champion_is_served_only_beside_the_pipeline_that_its_server_names(shop, monkeypatch):
    root, workspace, reference, *_ = shop
    with registered_model("champion", Workspace(workspace), "shop/list") as folder:
        assert {each.suffix for each in folder.rglob("*")} <= {"", ".json", ".safetensors", ".yaml", ".txt"}
        with pytest.raises(ValueError, match="set NUTSBOLTS_PIPELINE"):
            mlflow.pyfunc.load_model(folder, suppress_warnings=True)
        monkeypatch.setenv("NUTSBOLTS_PIPELINE", reference)
        served = mlflow.pyfunc.load_model(folder, suppress_warnings=True)
    name = str(root / "data/2.txt")
    rows = served.predict(
        pd.DataFrame([{"text": "7 pears"}, {"name": name, "file": b64encode(b"8 g").decode()}])
    )
    assert [(row["item"], row["value"]) for row in rows] == [("0", "7"), (name, "8")]
    assert (root / "data/2.txt").read_text() == "2 eggs"
    for request, cause in (({"file": name}, "base64"), ({"name": name}, "either")):
        with pytest.raises(MlflowException, match=cause):
            served.predict(pd.DataFrame([request]))


def test_batch_prediction_uses_the_registry_and_not_the_latest_model(shop, capsys):
    root, workspace, reference, *_ = shop
    shutil.rmtree(workspace / "model")
    write(root / "new", "a.txt", "9 plums")
    (root / "new/b.txt").write_bytes(b"\xff")
    scheduled.predict(root / "new", workspace, reference)
    assert f"Warning: Skipped: 1, first {root / 'new/b.txt'}: unreadable" in capsys.readouterr().out
    assert pd.read_parquet(workspace / "predict/predictions.parquet").value.dropna().tolist() == ["9"]
    with pytest.raises(ValueError):
        scheduled.predict(root / "new", workspace, reference, "models:/other@champion")
    assert "Error: there is no models:/other@champion" in capsys.readouterr().out


def test_the_predict_command_takes_the_champion_and_keeps_other_files(shop, tmp_path):
    _, workspace, reference, *_ = shop
    write(tmp_path, "a.txt", "3 dates")
    write(workspace / "predict", "mine.txt", "kept")
    options = "--pipeline", reference, "--model", "champion", "--workspace", str(workspace)
    assert main(["predict", str(tmp_path / "a.txt"), *options]) == 0
    assert pd.read_parquet(workspace / "predict/predictions.parquet").value.tolist() == ["3"]
    assert (workspace / "predict/mine.txt").read_text() == "kept"


@pytest.mark.parametrize("deployed", [scheduled.learn, scheduled.predict], ids=["learn", "predict"])
def test_a_deployment_goes_to_the_dask_scheduler_that_it_names(shop, deployed):
    root, workspace, reference, *_ = shop
    with pytest.raises(ValueError, match="no Dask scheduler answers at pigeon://loft"):
        deployed(root / "data", workspace, reference, dask="pigeon://loft")


def test_an_ablation_runs_on_the_users_pipeline(shop, capsys):
    root, workspace, reference, *_ = shop
    scheduled.ablate(root / "data", workspace, reference, quick=True)
    folder = Path(capsys.readouterr().out.partition("The results are in ")[2].strip())
    assert folder.name == "joint-quick" and list(folder.glob("*.md"))


def test_a_run_waits_for_its_turn(workspace, monkeypatch):
    space, held, waiting, order = Workspace(workspace), Event(), Event(), []

    def hold():
        with space.reserved():
            held.set()
            waiting.wait(timeout=120)
            order.append("first")

    monkeypatch.setattr(turns, "announce", lambda news: waiting.set())
    Thread(target=hold).start()
    held.wait()

    @flow
    def second():
        with turns.turn(space, None):
            order.append("second")
            with pytest.raises(ValueError, match="another run"):
                Context().run(hold)

    second()
    assert order == ["first", "second"]


def test_solve_and_the_served_model_use_the_physics_champion(workspace, tmp_path, capsys):
    text = "A car starts from rest and accelerates at 2.0 m/s^2 for 5.0 s. What is its final speed?"
    space = Workspace(workspace)
    with tracked(space, "physics") as tracker:
        tracker.folder(shutil.copytree(BUNDLED / "problem", tmp_path / "model/problem").parent)
    registry = Registry(space, "physics")
    registry.crown(registry.add(tracker, ""))
    assert main(["solve", text, "--model", "champion", "--workspace", str(workspace)]) == 0
    assert "10" in capsys.readouterr().out
    figure = b64encode((Path(__file__).parents[2] / "docs/images/incline.png").read_bytes()).decode()
    with registered_model("models:/physics/1", space, "") as folder:
        served = mlflow.pyfunc.load_model(folder, suppress_warnings=True)
    row, scene = served.predict(pd.DataFrame([{"text": text}, {"file": figure}]))
    assert scene["format_version"] == 1 and "block" in {each["kind"] for each in scene["elements"]}
    assert row["answers"][0]["value"] == pytest.approx(10)
