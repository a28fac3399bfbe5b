import importlib.metadata
import shutil
import sys
from types import SimpleNamespace

import pytest

from nutsbolts.cli.main import main
from nutsbolts.physics.diagram.text import tesseract


@pytest.fixture
def findings(tmp_path, monkeypatch, capsys):
    """The doctor's line for each check, on a machine with room and a Tesseract that lists some languages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10**10))
    monkeypatch.setattr(tesseract, "find_tesseract", lambda: str(tmp_path / "tesseract"))

    def examine(*arguments, script="echo eng osd"):
        (tmp_path / "tesseract").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "tesseract").chmod(0o700)
        code = main(["doctor", *arguments])
        lines = {line.split()[1]: line for line in capsys.readouterr().out.splitlines()}
        assert len(lines) == 5 and code == any(line.startswith("MEND") for line in lines.values())
        return {name: line for name, line in lines.items() if line.startswith("MEND")}

    return examine


def test_a_sound_installation_passes_and_nothing_is_made(findings, tmp_path):
    assert findings() == {}
    assert not (tmp_path / "workspace").exists()


def test_tesseract_may_lack_english_or_be_broken_or_absent(findings, monkeypatch):
    assert "tesseract-ocr-eng" in findings(script="echo osd")["Tesseract"]
    assert "doesn't run" in findings(script="exit 1")["Tesseract"]
    monkeypatch.setattr(tesseract, "find_tesseract", lambda: None)
    assert "apt install tesseract-ocr" in findings()["Tesseract"]


def test_opencv_may_be_plain_or_absent_or_overwritten(findings, monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2", SimpleNamespace(__version__="5.0.0"))
    assert "lacks the contrib modules" in findings()["OpenCV"]
    monkeypatch.setitem(sys.modules, "cv2", None)
    assert "can't be imported" in findings()["OpenCV"]
    wheels = [SimpleNamespace(name=name) for name in ("opencv-python", "opencv-contrib-python-headless")]
    monkeypatch.setattr(importlib.metadata, "distributions", lambda: wheels)
    assert "uninstall -y opencv-contrib-python-headless opencv-python && " in findings()["OpenCV"]


def test_a_workspace_may_be_a_file_or_full_or_damaged(findings, tmp_path, monkeypatch):
    assert "not a folder" in findings("--workspace", "tesseract/runs")["Workspace"]
    assert "can't hold '%20'" in findings("--workspace", "my%20runs")["Workspace"]
    (tmp_path / "workspace/model").mkdir(parents=True)
    (tmp_path / "workspace/model/model.json").write_text('{"format": 999}')
    (tmp_path / "workspace/mlflow.db").write_text("no database")
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=3 * 10**6))
    found = findings()
    assert "only 3 MB free" in found["Workspace"]
    assert "format 999" in found["Model"] and "not a database" in found["MLflow"]
