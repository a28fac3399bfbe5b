import pickle
import shutil
import socket

import pytest

from nutsbolts.tasks.registry import Registry
from nutsbolts.tasks.tracking import tracked
from nutsbolts.tasks.workspace import Workspace


def test_a_nested_run_has_its_own_name_records_and_ending(workspace, logged):
    with tracked(Workspace(workspace), "trial") as parent:
        with pytest.raises(KeyError), parent.nested("without rules") as child:
            child.metrics({"f1": 0.5})
            raise KeyError("rule")
        parent.metrics({"arms": 1})
    client, _ = logged(workspace)
    inner, outer = client.get_run(child.run_id), client.get_run(parent.run_id)
    assert client.get_parent_run(child.run_id).info.run_id == parent.run_id
    assert (inner.info.run_name, inner.info.status, inner.data.metrics) == (
        "without rules",
        "FAILED",
        {"f1": 0.5},
    )
    assert (outer.info.status, outer.data.metrics) == ("FINISHED", {"arms": 1})


def test_a_store_that_cant_be_used_is_named_without_its_password(tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    (tmp_path / "torn.db").write_text("no database")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{closed.getsockname()[1]}"
        for uri, cause in {
            f"http://ml:secret@{place}": rf"http://ml@{place} can't be used \(.*refused\); start it",
            f"mysql+pymysql://ml:secret@{place}/runs": "install pymysql",
            f"sqlite:///{tmp_path}/torn.db": "file is not a database",
            "pigeon://loft": "refused a request",
        }.items():
            monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
            with pytest.raises(ValueError, match=cause) as raised, tracked(Workspace(tmp_path), "trial"):
                pass
            assert "secret" not in str(raised.value) and "\n" not in str(raised.value)


def test_a_moved_workspace_finds_its_models_and_writes_nothing_to_its_old_place(workspace, tmp_path):
    (model := tmp_path / "model").mkdir()
    (model / "model.json").write_text("first")
    with tracked(Workspace(workspace), "trial") as tracker:
        tracker.folder(model)
    Registry(Workspace(workspace), "trial").add(tracker, "")
    moved = Workspace(shutil.move(workspace, tmp_path / "Zoë's #1 50%"))

    registry = Registry(moved, "trial")
    with registry.files(version := registry.latest()) as folder:
        assert (folder / "model.json").read_text() == "first"
    assert version.source.startswith(moved.artifacts.as_uri())
    with tracked(moved, "trial") as tracker:
        tracker.folder(model)
    assert len(list(moved.artifacts.rglob("model.json"))) == 2 and not workspace.exists()


def test_a_description_that_overflows_loses_whole_paragraphs_from_its_end(workspace):
    with tracked(Workspace(workspace), "trial") as tracker:
        tracker.note("a" * 3000, "b" * 3000)
        pickle.loads(pickle.dumps(tracker)).note("c" * 3000, first=True)
    assert tracker.read().data.tags["mlflow.note.content"] == f"{'c' * 3000}\n\n{'a' * 3000}"
