"""Unattended runs: one at a time, with no backlog, and a line about each."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from prefect import Flow, get_client, get_run_logger
from prefect.client.schemas.objects import FlowRun, State
from prefect.runtime import deployment, flow_run
from prefect.states import Cancelled

from nutsbolts.datasets.folder import Skipped
from nutsbolts.tasks.terminal import one_line
from nutsbolts.tasks.workspace import BusyError, Workspace

P = ParamSpec("P")
R = TypeVar("R")

_LOOK_EVERY = 2  # seconds


@contextmanager
def turn(workspace: Workspace, data: Path | None) -> Iterator[None]:
    """Wait for any other run in the workspace, and keep others out until the block ends."""
    workspace.create(data)
    with ExitStack() as held:
        if not _reserve(workspace, held):
            announce(f"Waiting for another run in {workspace.root}")
            while not _reserve(workspace, held):
                time.sleep(_LOOK_EVERY)
        announce("Started")
        _skip_overdue()
        yield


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


def skipped_warnings(skipped: Sequence[Skipped]) -> list[str]:
    """Nobody watches the run, so one line tells of all that it left out."""
    return [f"Skipped: {len(skipped):,}, first {each.path}: {each.reason}" for each in skipped[:1]]


def announce_failure(flow: Flow[..., Any], flow_run: FlowRun, state: State) -> None:
    """A hook. Prefect logs the error itself."""
    _say(
        f"{flow.name} {flow_run.name}",
        f"Error: {state.data if isinstance(state.data, Exception) else state.message}",
    )


def _reserve(workspace: Workspace, held: ExitStack) -> bool:
    try:
        held.enter_context(workspace.reserved())
    except BusyError:
        return False
    return True


def _skip_overdue() -> None:
    """This run stands for those of its schedule that are overdue."""
    if deployment.id:
        with get_client(sync_client=True) as client:
            due = client.get_scheduled_flow_runs_for_deployments([deployment.id], datetime.now(UTC))
            for overdue in (each for each in due if each.auto_scheduled):
                skipped: State = Cancelled(name="Skipped", message=f"The run {flow_run.name} does its work.")
                client.set_flow_run_state(overdue.id, skipped, force=True)


def _say(run: str, words: str) -> None:
    print(f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} {run}: {one_line(words)}", flush=True)
