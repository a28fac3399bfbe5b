"""The Makefile, in a copy of the project where every program is a mock that logs its arguments."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LOG = 'echo "${0##*/}$(printf " [%s]" "$@")" >> "$LOG"'
PYTHON = """
case "$*" in
    "-m venv"*) mkdir -p .venv/bin; cp "$0" .venv/bin/python ;;
    "-m pip install"*) cp "$0" .venv/bin/nutsbolts; [ ! -e offline ] ;;
esac
"""

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")


class Machine:
    def __init__(self, folder):
        self.project, self.bin, self.log = folder / "my project", folder / "bin", folder / "log"
        shutil.copytree(ROOT / "scripts", self.project / "scripts")
        for name in ("Makefile", "pyproject.toml", "constraints.txt", "hatch_build.py"):
            shutil.copy2(ROOT / name, self.project)
            os.utime(self.project / name, (0, 0))
        self.bin.mkdir()
        for name in ("make", "sh", "rm", "touch", "mkdir", "cp", "env"):
            (self.bin / name).symlink_to(shutil.which(name))
        self.mock("python3", PYTHON)
        self.mock("id", "echo 0")

    def mock(self, name, body=""):
        (self.bin / name).write_text(f"#!/bin/sh\n{LOG}\n{body}\n")
        (self.bin / name).chmod(0o755)

    def make(self, *arguments, status=0):
        self.log.write_text("")
        done = subprocess.run(
            ["make", *arguments],
            cwd=self.project,
            env={"PATH": str(self.bin), "LOG": str(self.log)},
            input="",
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stderr
        return self.log.read_text() + done.stderr


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_set_up_is_redone_only_after_a_failure_or_a_change(machine):
    (machine.project / "offline").touch()
    machine.make("setup", status=2)
    (machine.project / "offline").unlink()
    assert "[install] [-c] [constraints.txt]" in machine.make("setup")
    assert "[install]" not in machine.make("setup")
    os.utime(machine.project / ".venv/.installed", (1, 1))
    (machine.project / "pyproject.toml").touch()
    assert "[install]" in machine.make("setup")


@pytest.mark.parametrize("data", ["figures", 'Ann\'s  "best" $figures (2)'])
def test_data_is_one_argument(machine, data):
    assert f"nutsbolts [run] [{data}]\n" in machine.make("run", f"DATA={data}")
    assert "nutsbolts [run]\n" in machine.make("run")


def test_an_old_python_is_explained(machine):
    machine.mock("python3", "exit 1")
    assert "needs Python 3.11" in machine.make("setup", status=2)


def test_sudo_is_used_only_when_needed(machine):
    machine.mock("apt-get")
    machine.mock("sudo")
    log = machine.make("setup")
    assert "[tesseract-ocr]" in log and "sudo" not in log
    machine.mock("id", "echo 1000")
    assert "sudo [-n] [apt-get]" in machine.make("setup")


def test_tesseract_falls_back_to_micromamba_and_is_then_found(machine):
    assert "warning: Tesseract" in machine.make("setup")
    machine.mock("apt-get", "exit 1")
    machine.mock("brew", "exit 1")
    machine.mock("micromamba", 'mkdir -p .tools/bin; cp "$0" .tools/bin/tesseract')
    log = machine.make("setup")
    assert log.index("apt-get") < log.index("brew") < log.index("micromamba")
    assert machine.make("setup") == ""
