"""The tutorial's commands, on fewer receipts."""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest

from nutsbolts.cli.main import main

ROOT = Path(__file__).parents[2]
TUTORIAL = (ROOT / "docs/pipelines/tutorial.md").read_text("utf-8")
EXAMPLE = (ROOT / "examples/receipts.py").read_text("utf-8")


def test_the_example_is_short_and_the_tutorial_quotes_it_truly():
    quoted = re.findall(r"```python\n(.*?)```", TUTORIAL.partition("\n## Fit")[0], re.DOTALL)
    assert (
        len(EXAMPLE.splitlines()) < 80 and quoted and [code for code in quoted if code not in EXAMPLE] == []
    )


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_its_commands_read_the_fields_of_new_receipts(tmp_path, workspace, logged, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    shutil.copytree(ROOT / "examples", "examples")
    maker = runpy.run_path("examples/make_receipts.py")
    maker["write_receipts"](Path("receipts"), {maker["TRAIN"]: 8, maker["TEST"]: 2})
    shutil.copytree("receipts/data/test", "receipts/new")
    run, predict = re.findall(r"^nutsbolts ((?:run|predict) .*)", TUTORIAL, re.MULTILINE)
    assert main([*shlex.split(run), "--workspace", str(workspace)]) == 0
    metrics = logged(workspace)[1].data.metrics
    assert metrics["trust/total/after_keyword"] > metrics["trust/total/largest"]
    assert "trust/shop/known_shop" in metrics and "failed" not in capsys.readouterr().out

    assert main([*shlex.split(predict), "--workspace", str(workspace)]) == 0
    found = pd.read_csv("found.csv", dtype=str).query("stage == 'total'").set_index("item").value
    for label in Path("receipts/new").glob("*.json"):
        assert f'"total": "{found[f"{label.stem}.png"]}"' in label.read_text()
