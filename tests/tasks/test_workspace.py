import os
import subprocess
import sys
from contextvars import Context

import pytest

from nutsbolts.datasets.folder import read_folder
from nutsbolts.tasks.workspace import Workspace


def test_one_run_at_a_time_with_the_flows_that_it_calls(tmp_path):
    def run():
        with Workspace(tmp_path).reserved():
            pass

    with Workspace(tmp_path).reserved():
        run()
        with pytest.raises(ValueError, match="another run"):
            Context().run(run)
    Context().run(run)


def test_a_read_only_place_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # Permissions don't bind root.
    with pytest.raises(ValueError, match="can't be written to; change its permissions"):
        Workspace(tmp_path / "runs").create()


def test_a_workspace_inside_the_data_is_not_read_as_data(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    workspace.create(tmp_path)
    for path in (tmp_path / "a.txt", workspace.root / "b.txt"):
        path.write_text(path.name)
    assert [entry.id for entry in read_folder(tmp_path, None).entries] == ["a.txt"]


@pytest.mark.parametrize(("name", "cause"), [("file", "not a folder"), ("why?", "'\\?'"), ("a%20b", "'%20'")])
def test_an_unusable_place_is_refused(tmp_path, name, cause):
    (tmp_path / "file").touch()
    with pytest.raises(ValueError, match=cause):
        Workspace(tmp_path / name).create()


def test_telemetry_is_off_unless_the_user_says_otherwise():
    script = (
        "import os, nutsbolts.flows; print(*map(os.getenv, ['DO_NOT_TRACK', 'MLFLOW_DISABLE_TELEMETRY']))"
    )
    environment = {name: value for name, value in os.environ.items() if name != "MLFLOW_DISABLE_TELEMETRY"}
    said = subprocess.check_output([sys.executable, "-c", script], env=environment | {"DO_NOT_TRACK": "no"})
    assert said.split() == [b"no", b"true"]
