"""Whatever stops a run, the last model stays, and the next run resumes and gives the same model."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from nutsbolts.cli.main import main
from nutsbolts.flows import learn
from nutsbolts.flows.learn import learn_flow
from nutsbolts.solver.pipeline.storage import stored_version

STEPS = ["ingest", "candidates", "grounding", "joint learning", "evaluation on train", "publish"]


@pytest.fixture
def earlier(workspace):
    """The version of the model that the workspace already has."""
    (workspace / "model").mkdir()
    (workspace / "model" / "model.json").write_text("the last good model")
    return stored_version(workspace / "model")


@pytest.fixture
def finished(market, workspace):
    """A workspace with the checkpoints of a finished run."""
    for name in ("cache", "factors", "model"):
        shutil.copytree(market.workspace / name, workspace / name)
    market.log()
    return workspace


def assert_as_undisturbed(market, workspace):
    outcome = learn_flow(market.pipeline, market.data, workspace)
    assert stored_version(workspace / "model") == market.outcome.model.version
    assert outcome.evaluations == market.outcome.evaluations


def written(workspace):
    files = [*workspace.glob("cache/**/*"), *workspace.glob("factors/**/*")]
    return {file: file.stat().st_mtime_ns for file in files}


def test_a_run_that_is_killed_in_each_step_in_turn_repeats_no_finished_work(market, workspace, earlier):
    from prefect.server.api.server import SubprocessASGIServer

    market.log()
    script = shutil.copy(Path(__file__).with_name("killed_runs.py"), market.root)
    environment = os.environ | {"PREFECT_API_URL": SubprocessASGIServer().api_url}
    said = subprocess.check_output([sys.executable, script, market.data, workspace, *STEPS], env=environment)
    assert said.decode().splitlines() == [f"{-signal.SIGKILL} {earlier}"] * len(STEPS)
    asked = Counter(item for _, item, _ in market.log("words"))
    assert len(asked) == 22 and set(asked.values()) == {1}

    before = written(workspace)
    assert_as_undisturbed(market, workspace)
    assert market.log() == [] and written(workspace) == before
    assert not [*workspace.glob("factors/.*"), *workspace.glob("cache/.checkpoints/*/.*")]


def test_a_rerun_computes_nothing_and_records_all_that_the_first_run_did(market, finished, logged):
    def records(workspace):
        client, run = logged(workspace)
        artifacts = workspace / "artifacts" / run.info.run_id
        curve = client.get_metric_history(run.info.run_id, "trust/word/digits")
        files = sorted(file.relative_to(artifacts) for file in artifacts.rglob("*"))
        return run.data.metrics, [point.value for point in curve], files

    before = written(finished)
    assert_as_undisturbed(market, finished)
    assert market.log() == [] and written(finished) == before
    assert records(finished) == records(market.workspace)


def test_a_new_label_reaches_the_model_and_only_its_shard_is_gathered_again(market, finished, tmp_path):
    data = shutil.copytree(market.data, tmp_path / "data")
    (data / "stall-19.json").write_text('{"word": ["pears"]}')
    assert learn_flow(market.pipeline, data, finished).model.version != market.outcome.model.version
    gathered = {item for _, item, _ in market.log("words", "gather")}
    assert gathered == {f"#{number}" for number in range(16, 22)}  # Dev is grounded for the new model.


@pytest.mark.parametrize("files", ["factors/shard-001/*.parquet", "cache/**/*"])
def test_truncated_files_are_made_again(market, finished, files):
    for file in filter(Path.is_file, finished.glob(files)):
        os.truncate(file, file.stat().st_size // 2)
    assert_as_undisturbed(market, finished)
    for table in market.workspace.glob("factors/*/*.parquet"):
        assert table.read_bytes() == (finished / table.relative_to(market.workspace)).read_bytes()


def test_a_full_disk_is_told_and_loses_nothing(market, workspace, earlier, monkeypatch):
    write = Path.write_bytes
    for place in ("cache/word/", ".checkpoints/market/.train-001", ".scratch/", ".draft/model/"):

        def fill(path, content, place=place):
            if place not in path.as_posix():
                return write(path, content)
            write(path, content[: len(content) // 2])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with monkeypatch.context() as patch, pytest.raises(OSError, match="the disk is full.*run again"):
            patch.setattr(Path, "write_bytes", fill)
            learn_flow(market.pipeline, market.data, workspace)
        assert stored_version(workspace / "model") == earlier and not list(workspace.rglob("*.partial"))
    assert_as_undisturbed(market, workspace)


def test_a_full_disk_is_told_also_when_a_database_is_what_fails(market, workspace, monkeypatch, capsys):
    disk, calls = SimpleNamespace(free=10**9), []

    def fill(*arguments, **options):
        disk.free = 0
        calls.append(arguments)
        raise RuntimeError("Server error '500 Internal Server Error'")

    monkeypatch.setattr(shutil, "disk_usage", lambda path: disk)
    monkeypatch.setattr(learn, "learn_flow", fill)
    arguments = ["run", str(market.data), "--pipeline", "market:pipeline", "--workspace", str(workspace)]
    for _ in range(2):
        assert main(arguments) == 1
        assert capsys.readouterr().err.startswith("Error: the disk is full; free some space")
    assert len(calls) == 1  # The second run didn't start.


@pytest.mark.skipif(sys.platform != "linux", reason="It pins the run to one core, and so to one worker.")
def test_a_run_keeps_others_out_listens_on_loopback_and_leaves_nothing_after_ctrl_c(
    market, workspace, earlier, capsys
):
    arguments = ["run", str(market.data), "--pipeline", "market:pipeline", "--workspace", str(workspace)]
    script = (
        "import os, sys; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]);"
        "from nutsbolts.cli.main import main; sys.exit(main())"
    )
    (market.root / "hang").touch()
    run = psutil.Popen(
        [sys.executable, "-c", script, *arguments, "--dask", "local"],
        cwd=market.root,
        env={name: value for name, value in os.environ.items() if name != "PREFECT_HOME"},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    try:
        while (market.root / "hang").exists():
            assert run.poll() is None, run.stderr.read()
            time.sleep(0.1)
        family = [run, *run.children(recursive=True)]
        sockets = [each for process in family for each in process.net_connections()]
        assert len(family) >= 3  # With Prefect's server and a worker.
        assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}

        assert main(arguments) == 1
        assert "another run is using" in capsys.readouterr().err

        os.killpg(run.pid, signal.SIGINT)
        assert "Traceback" not in run.communicate(timeout=45)[1] and run.returncode == 130
        alive = psutil.wait_procs(family[1:], timeout=5)[1]
        assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
        assert stored_version(workspace / "model") == earlier
    finally:
        (market.root / "hang").unlink(missing_ok=True)
        with suppress(ProcessLookupError):
            os.killpg(run.pid, signal.SIGKILL)
