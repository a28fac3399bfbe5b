"""Unattended runs: one at a time, with no backlog, and a line about each."""

import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from prefect import Flow, get_client, get_run_logger
from prefect.client.schemas.objects import FlowRun, State
from prefect.runtime import deployment, flow_run
from prefect.states import Cancelled

from nutsbolts.tasks.workspace import Workspace

P = ParamSpec("P")
R = TypeVar("R")

_LOOK_EVERY = 2  # seconds


def take_turn(workspace: Workspace, data: Path | None) -> None:
    """Wait for any other run in the workspace. This run then stands for its schedule's overdue ones too."""
    workspace.create(data)
    if not _is_free(workspace):
        announce(f"Waiting for another run in {workspace.root}")
        while not _is_free(workspace):
            time.sleep(_LOOK_EVERY)
    announce("Started")
    if deployment.id:
        with get_client(sync_client=True) as client:
            due = client.get_scheduled_flow_runs_for_deployments([deployment.id], datetime.now(UTC))
            for overdue in (each for each in due if each.auto_scheduled):
                skipped: State = Cancelled(name="Skipped", message=f"The run {flow_run.name} does its work.")
                client.set_flow_run_state(overdue.id, skipped, force=True)


def namesake(subflow: Flow[P, R]) -> Flow[P, R]:
    """Its run takes this run's name, so that the terminal and both dashboards agree on it."""
    return subflow.with_options(flow_run_name=flow_run.name)


def announce(news: str, warnings: Iterable[str] = ()) -> None:
    """To the run's log, and to the terminal that serves it."""
    get_run_logger().info(news)
    _say(f"{flow_run.flow_name} {flow_run.name}", news)
    for warning in warnings:
        get_run_logger().warning(warning)
        _say(f"{flow_run.flow_name} {flow_run.name}", f"Warning: {warning}")


def announce_failure(flow: Flow[..., Any], flow_run: FlowRun, state: State) -> None:
    """A hook. Prefect logs the error itself."""
    _say(
        f"{flow.name} {flow_run.name}",
        f"Error: {state.data if isinstance(state.data, Exception) else state.message}",
    )


def _is_free(workspace: Workspace) -> bool:
    with suppress(ValueError), workspace.reserved():
        return True
    return False


def _say(run: str, words: str) -> None:
    line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in " ".join(words.splitlines()))
    print(f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} {run}: {line}", file=sys.stdout, flush=True)
