"""`nutsbolts serve` and `nutsbolts ui`, as real processes with real servers."""

import os
import shlex
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Timer

import httpx
import psutil
import pytest
import yaml
from prefect import get_client
from prefect.utilities.importtools import import_object

from nutsbolts import Pipeline
from nutsbolts.cli.main import main
from nutsbolts.flows.learn import learn_flow
from nutsbolts.tasks.registry import Registry
from nutsbolts.tasks.workspace import Workspace

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it signals process groups")

PROGRAM = sys.executable, "-c", "from nutsbolts.cli.main import main; raise SystemExit(main())"
MODULE = """
import subprocess
from pathlib import Path

from nutsbolts import Pipeline

pipeline = Pipeline(Path.read_text, name="pantry", suffixes=[".txt"], timeout=None)

@pipeline.stage("word").proposer
def digits(text):
    if text == "stuck":
        helper = subprocess.Popen(["sleep", "900"], start_new_session=True)
        print("stuck", flush=True)
        helper.wait()
    return [word for word in text.split() if word.isdigit()]
"""
EVERY_FEW_SECONDS = "* * * * * */3"
PATIENCE = 600  # seconds


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture
def data(tmp_path):
    (folder := tmp_path / "data").mkdir()
    for name in ("a", "dev"):
        (folder / f"{name}.txt").write_text(f"6 {name}")
        (folder / f"{name}.json").write_text('{"word": "6"}')
    return folder


@contextmanager
def command(folder, *arguments, **variables):
    """It has a process group of its own, as in a terminal."""
    process = psutil.Popen(
        [*PROGRAM, *map(str, arguments)],
        cwd=folder,
        env={name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
        | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )
    watchdog = Timer(PATIENCE, process.terminate)
    watchdog.start()
    try:
        yield process
    finally:
        watchdog.cancel()
        with suppress(psutil.NoSuchProcess):
            process.terminate()
        process.wait()


def read_until(process, words):
    lines = []
    for line in process.stdout:
        lines.append(line)
        if words in line:
            return "".join(lines)
    pytest.fail(f"it ended without {words!r}:\n{''.join(lines)}")


def listening(process):
    family = [process, *process.children(recursive=True)]
    return {
        tuple(c.laddr) for each in family for c in each.net_connections() if c.status == psutil.CONN_LISTEN
    }


def survivors(processes):
    return [each for each in processes if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]


def test_a_schedule_fires_and_ctrl_c_in_a_run_leaves_no_process(tmp_path, data, workspace):
    (tmp_path / "pantry.py").write_text(MODULE)
    port = free_port()
    options = "--pipeline", "pantry:pipeline", "--workspace", workspace, "--port", port
    with command(tmp_path, "serve", "data", "--cron", EVERY_FEW_SECONDS, *options) as serve:
        output = read_until(serve, "Version 1 became the champion")
        (data / "b.txt").write_text("stuck")
        output += read_until(serve, "stuck\n")
        with httpx.Client(base_url=f"http://127.0.0.1:{port}/api", trust_env=False, timeout=PATIENCE) as api:
            deployments = api.post("deployments/filter").json()
            runs = api.post("flow_runs/filter", json={"sort": "EXPECTED_START_TIME_ASC"}).json()
            foreign = api.get("health", headers={"Origin": "http://page.invalid"})
        sockets, family = listening(serve), serve.children(recursive=True)
        os.killpg(serve.pid, signal.SIGINT)
        output += serve.stdout.read()
        assert serve.wait() == 0 and "Traceback" not in output

    assert not survivors(family)
    assert ("127.0.0.1", port) in sockets and {host for host, _ in sockets} == {"127.0.0.1"}
    assert "access-control-allow-origin" not in foreign.headers
    assert {each["entrypoint"].rpartition(".")[2] for each in deployments} == {"learn", "predict", "ablate"}
    first, *later = (run for run in runs if run["auto_scheduled"] and run["run_count"])
    assert first["state_name"] == "Completed" and later[0]["start_time"] >= first["end_time"]
    assert "Skipped" in {run["state_name"] for run in runs}
    assert int(Registry(Workspace(workspace), "pantry").aliased("champion").version) == 1


def test_serve_joins_the_users_prefect_server_and_pauses_its_schedule_as_it_ends(tmp_path, data, workspace):
    options = "--cron", "0 0 29 2 *", "--dask", "local", "--workspace", workspace
    with get_client(sync_client=True) as prefect:
        with command(tmp_path, "serve", "data", *options, PREFECT_API_URL=str(prefect.api_url)) as serve:
            assert "Starting" not in read_until(serve, "Ctrl+C") and not listening(serve)
            learn = prefect.read_deployment_by_name("nutsbolts-learn/physics")
        assert serve.wait() == 0 and prefect.read_deployment(learn.id).paused
    assert not learn.paused and [each.schedule.cron for each in learn.schedules] == ["0 0 29 2 *"]
    assert learn.parameters.items() >= {"data": str(data), "dask": "local"}.items()


def test_ui_ends_cleanly_on_sigterm_and_a_run_that_loses_mlflow_keeps_the_last_model(
    tmp_path, data, new_workspace, monkeypatch
):
    theirs, ours, ports = new_workspace(), new_workspace(), (free_port(), free_port())
    with command(tmp_path, "ui", "--workspace", theirs, "--port", ports[0], "--prefect-port", ports[1]) as ui:
        output = read_until(ui, "Ctrl+C")
        assert listening(ui) == {("127.0.0.1", port) for port in ports}
        for port in ports:
            assert f"http://127.0.0.1:{port}" in output
            assert "<html" in httpx.get(f"http://127.0.0.1:{port}/", trust_env=False, timeout=PATIENCE).text
        family, process_id = ui.children(recursive=True), ui.pid

        def words(text):
            if text == "stop":
                psutil.Process(process_id).terminate()
                os.waitid(os.P_PID, process_id, os.WEXITED | os.WNOWAIT)
            return text.split()

        pipeline = Pipeline(Path.read_text, suffixes=[".txt"], timeout=None)
        pipeline.stage("word").proposer(words)
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{ports[0]}")
        good = learn_flow(pipeline, data, ours).model.version
        (data / "b.txt").write_text("stop")
        with pytest.raises(ValueError, match=rf"MLflow at http://127.0.0.1:{ports[0]} can't be used"):
            learn_flow(pipeline, data, ours)
        assert ui.wait() == 0
    assert not survivors(family)
    assert pipeline.load_model(ours / "model").version == good


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("serve data --cron nightly", "'nightly' is no cron schedule"),
        ("serve data --predict-cron '0 0 30 2 *'", "never falls due"),
        ("serve data --port {taken}", "choose another --port"),
        ("ui --port {taken}", "choose another --port"),
        ("ui --port {free} --prefect-port {taken}", "choose another --prefect-port"),
        ("ui --port {free} --prefect-port {free}", "two ports"),
    ],
)
def test_a_mistake_is_told_before_any_server_starts(data, workspace, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(data.parent)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        words = shlex.split(arguments.format(taken=taken.getsockname()[1], free=free_port()))
        assert main([*words, "--workspace", str(workspace)]) != 0
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and not list(workspace.glob("prefect/*.log"))


def test_the_work_pools_deployments_name_flows_and_their_parameters():
    deployments = yaml.safe_load((Path(__file__).parents[2] / "prefect.yaml").read_text())["deployments"]
    for each in deployments:
        schema = import_object(each["entrypoint"]).parameters
        assert set(schema.required) <= each["parameters"].keys() <= schema.properties.keys()
    assert len(deployments) == 3
