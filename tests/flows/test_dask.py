"""Flows on a real Dask scheduler, with two worker processes that were started apart from the project."""

import os
import socket
import subprocess
import sys
import threading
import time

import pytest
from distributed import Client, LocalCluster

from nutsbolts.flows.ablate import ablate_flow
from nutsbolts.flows.learn import learn_flow
from nutsbolts.flows.predict import predict_flow
from nutsbolts.tasks import cluster
from nutsbolts.tasks.workers import workers_at

LOOPBACK = "127.0.0.1"


def scheduler():
    places = {
        "host": LOOPBACK,
        "dashboard_address": f"{LOOPBACK}:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    return LocalCluster(n_workers=0, **places)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with scheduler() as running:
        options = f"--no-nanny --nthreads 1 --host {LOOPBACK} --no-dashboard --dashboard-address {LOOPBACK}:0"
        command = [sys.executable, "-m", "dask", "worker", running.scheduler_address, *options.split()]
        home = tmp_path_factory.mktemp("elsewhere")
        workers = [subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            running.wait_for_workers(2, timeout=120)
            yield running
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


@pytest.fixture
def address(running):
    return running.scheduler_address


def test_workers_learn_and_predict_exactly_what_one_process_does(market, workspace, address, monkeypatch):
    monkeypatch.chdir(market.root)
    market.log()
    outcome = learn_flow(market.pipeline, "data", workspace, dask=address)
    assert len({process for *_, process in market.log("words", "gather")}) == 2
    assert outcome.model.version == market.outcome.model.version
    assert outcome.evaluations == market.outcome.evaluations
    there = predict_flow(market.pipeline, "data", workspace, dask=address)
    assert there.table == predict_flow(market.pipeline, "data", workspace).table


def test_an_ablation_has_the_same_numbers_on_workers(market, new_workspace, address, monkeypatch):
    monkeypatch.chdir(market.root)

    def report(**where):
        done = ablate_flow("unlabelled", "data", new_workspace(), market.pipeline, quick=True, **where)
        return (done.folders["unlabelled"] / "report.md").read_text("utf-8")

    market.log()
    there = report(dask=address)
    assert {process for *_, process in market.log("words")} - {str(os.getpid())}
    assert there == report()


def test_brief_jobs_go_in_batches_and_come_back_in_order(address, tmp_path):
    with workers_at(address, tmp_path) as workers:
        assert list(workers.map(str, range(101), brief=True)) == list(map(str, range(101)))
        assert list(workers.map(str, [], brief=True)) == []


def test_a_jobs_error_comes_back_as_it_was_raised(address, tmp_path):
    with workers_at(address, tmp_path) as workers, pytest.raises(ValueError, match="invalid literal"):
        list(workers.map(int, ["1", "one"]))


def test_what_cant_be_sent_is_told(address, tmp_path):
    lock = threading.Lock()
    with workers_at(address, tmp_path) as workers, pytest.raises(ValueError, match="can't be sent.*lock"):
        list(workers.map(lambda _: lock.locked(), [1]))


def test_a_worker_that_cant_see_the_workspace_is_refused(address, tmp_path):
    with workers_at(address, tmp_path) as workers, pytest.raises(ValueError, match="can't see.*share"):
        next(tmp_path.iterdir()).unlink()
        list(workers.map(abs, [1]))


def test_a_worker_with_other_networks_is_refused(address, tmp_path, monkeypatch):
    monkeypatch.setenv("NUTSBOLTS_NETWORKS", str(tmp_path))
    with workers_at(address, tmp_path) as workers, pytest.raises(ValueError, match="NUTSBOLTS_NETWORKS"):
        list(workers.map(abs, [1]))


def test_a_worker_that_holds_older_code_is_refused(market, address, tmp_path):
    judge, source = market.pipeline.stages["price"].approximators["dear"].function, market.module.read_text()
    with workers_at(address, tmp_path) as workers:
        assert all(workers.map(lambda cost: judge("", cost), range(60, 80)))
    market.module.write_text(source.replace("> 50", "> 90"))
    try:
        with (
            workers_at(address, tmp_path) as workers,
            pytest.raises(ValueError, match="module market; restart"),
        ):
            list(workers.map(lambda cost: judge("", cost), range(60, 80)))
    finally:
        market.module.write_text(source)


def test_a_run_outlives_a_killed_worker(market, workspace, address):
    (market.root / "die").touch()
    outcome = learn_flow(market.pipeline, market.data, workspace, dask=address)
    assert (market.root / "die.done").exists()
    assert outcome.model.version == market.outcome.model.version


def test_a_job_that_kills_its_workers_is_given_up(running, address, tmp_path, monkeypatch):
    monkeypatch.setattr(running.scheduler, "allowed_failures", 0)
    with workers_at(address, tmp_path) as workers, pytest.raises(ValueError, match="died on one shard"):
        list(workers.map(os._exit, [1]))


def test_a_lost_scheduler_is_told_during_a_step_and_before_the_next(tmp_path):
    with scheduler() as doomed, Client(doomed, set_as_default=False) as client:

        def close_once_it_has_work():
            while not doomed.scheduler.tasks:
                time.sleep(0.01)
            doomed.close()

        workers = cluster.DaskWorkers(client, tmp_path)
        threading.Thread(target=close_once_it_has_work, daemon=True).start()
        for brief in (False, True):
            with pytest.raises(ValueError, match="scheduler was lost"):
                list(workers.map(abs, [1], brief))


def test_no_scheduler_or_no_worker_is_told(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.5)
    with socket.socket() as deaf:
        deaf.bind((LOOPBACK, 0))
        for address in (f"tcp://{LOOPBACK}:{deaf.getsockname()[1]}", "no://where"):
            with pytest.raises(ValueError, match="no Dask scheduler answers"), workers_at(address, tmp_path):
                pass
    monkeypatch.setattr(cluster, "PATIENCE", 2.0)
    with scheduler() as idle, pytest.raises(ValueError, match="has no workers"):
        workers_at(idle.scheduler_address, tmp_path).__enter__()
