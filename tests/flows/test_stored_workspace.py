"""A workspace that an earlier release left is still one to predict and learn in."""

import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from nutsbolts.cli.main import main

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.mark.usefixtures("new_workspace")
@pytest.mark.parametrize("release", sorted(path.name for path in FIXTURES.glob("[0-9]*")))
def test_it_predicts_and_learns_again_and_keeps_its_records(release, tmp_path, logged, monkeypatch):
    monkeypatch.chdir(place := shutil.copytree(FIXTURES / release, tmp_path / "stored"))
    monkeypatch.setattr(sys, "path", list(sys.path))
    with closing(sqlite3.connect("workspace/mlflow.db")) as database:
        database.execute("PRAGMA synchronous = OFF")
        records = Path("workspace/mlflow.sql").read_text("utf-8")
        database.executescript(records.replace("{place}", place.as_posix()))
        [(old,)] = database.execute("SELECT run_uuid FROM params WHERE key = 'flow' AND value = 'learn'")
    earlier = pd.read_parquet("workspace/predict/predictions.parquet")[["item", "stage", "value"]]

    pipeline = ["--pipeline", f"{FIXTURES / 'tills.py'}:pipeline"]
    assert main(["predict", "receipts", *pipeline, "--out", "found.parquet"]) == 0
    assert pd.read_parquet("found.parquet")[earlier.columns].equals(earlier)
    assert main(["run", "receipts", *pipeline]) == 0

    client, latest = logged(place / "workspace")
    assert latest.info.run_id != old and latest.data.metrics["train/total/f1"] == 1
    assert len(client.get_metric_history(old, "trust/total/after_keyword")) == 24
    assert "model/model.json" in [each.path for each in client.list_artifacts(old, "model")]
