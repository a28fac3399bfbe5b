import subprocess
import sys
from importlib.metadata import version

import pytest

from nutsbolts.cli.main import main


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name in ("MLFLOW_TRACKING_URI", "NUTSBOLTS_TRACEBACK"):
        monkeypatch.delenv(name, raising=False)
    sys.modules.pop("assorted", None)
    for name in ("data", "used"):
        (tmp_path / name).mkdir()
    (tmp_path / "used" / "mlflow.db").touch()
    (tmp_path / "crashing.py").write_text("\n{}['key']\n")
    (tmp_path / "exiting.py").write_text("raise SystemExit(0)")
    for name in ("json.py", "labels.csv"):
        (tmp_path / name).touch()
    (tmp_path / "assorted.py").write_text(
        "from nutsbolts import Pipeline\n"
        "number, sound = 3, Pipeline()\n"
        "sound.stage('word').proposer(lambda text: [], name='none')\n"
    )


def test_help_imports_nothing_heavy():
    script = "import sys; from nutsbolts.cli.main import main; main(['--help']); print(*sys.modules)"
    words = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert {"run", "predict", "parse", "train", "serve", "ui", "doctor"} <= words
    assert not {"numpy", "pandas", "prefect", "mlflow", "torch", "cv2"} & words


def test_version(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"nutsbolts {version('nutsbolts')}\n"


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("walk", 2, "No such command"),
        ("run absent", 2, "does not exist"),
        ("run assorted.py", 2, "is a file"),
        ("run --mode best", 2, "'paper'"),
        ("run --seed -1", 2, "--seed"),
        ("run --pipeline assorted:sound", 2, "needs a folder"),
        ("run data --pipeline assorted:sound --profile full", 2, "for the diagram pipeline"),
        ("run data --pipeline assorted", 1, "module:name"),
        ("run data --pipeline absent:pipeline", 1, "No module named 'absent'"),
        ("run data --pipeline crashing:pipeline", 1, "KeyError: 'key' (crashing.py, line 2)"),
        ("run data --pipeline assorted:absent", 1, "no attribute 'absent'"),
        ("run data --pipeline assorted.py:number", 1, "not a Pipeline"),
        ("run data --pipeline assorted:Pipeline", 1, "no stages"),
        ("run data --pipeline assorted:sound --workspace data", 1, "both the data and the workspace"),
        ("run data --pipeline assorted:pipeline", 1, "try assorted:sound"),
        ("run data --pipeline data/absent:pipeline", 1, "there is no file data/absent.py"),
        ("run data --pipeline exiting:pipeline", 1, "SystemExit: 0 (exiting.py, line 1)"),
        ("run data --pipeline json.py:pipeline", 1, "the name of another module"),
        ("predict", 2, "Missing argument"),
        ("predict data --out table.xlsx", 2, ".parquet or .csv"),
        ("predict data --model absent", 2, "no folder"),
        ("predict data --pipeline assorted:sound", 1, "no model in workspace/model"),
        ("predict data --pipeline assorted:sound --model used", 1, "used is not a model"),
        ("predict . --out labels.csv", 1, "is an input"),
        ("predict data --out json.py/table.csv", 1, "can't be written"),
        ("train --effort 0", 2, "above 0"),
        ("train --network oracle", 2, "'detector'"),
        ("ui", 1, "holds no runs"),
        ("serve", 2, "Missing argument"),
        ("serve assorted.py", 2, "is a file"),
        ("serve data --pipeline assorted:sound --own-problems", 2, "for physics"),
        ("serve data --pipeline assorted:absent", 1, "no attribute 'absent'"),
        ("solve text --model champion", 1, "no models:/physics@champion"),
        ("solve text --model models:/physics", 1, "models:/NAME/NUMBER"),
    ],
)
def test_a_mistake_is_told_in_one_line_and_leaves_nothing_behind(tmp_path, capsys, arguments, code, cause):
    assert main(arguments.split()) == code
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not (tmp_path / "workspace").exists() and not list((tmp_path / "data").iterdir())
