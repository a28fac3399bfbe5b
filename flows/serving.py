"""Registering the deployments, and running their flows as they fall due."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import copy_context
from threading import Thread
from typing import Any

from prefect import Flow
from prefect.client.schemas.schedules import CronSchedule
from prefect.deployments.runner import RunnerDeployment
from prefect.runner import Runner
from prefect.server.schemas import schedules
from prefect.settings import PREFECT_API_URL, PREFECT_UI_URL, temporary_settings
from prefect.types.entrypoint import EntrypointType

from nutsbolts.flows.processes import Servers
from nutsbolts.flows.server import check_server

_LONGEST_STOP = 20  # seconds


def deployment(
    flow: Flow[..., Any], name: str, cron: str | None, parameters: Mapping[str, object]
) -> RunnerDeployment:
    return RunnerDeployment.from_flow(
        flow,
        name,
        schedules=[] if cron is None else [_schedule(cron)],
        parameters=dict(parameters),
        description=(flow.description or "").partition("\n")[0],
        entrypoint_type=EntrypointType.MODULE_PATH,
    )


def _schedule(cron: str) -> CronSchedule:
    try:
        schedule = CronSchedule(cron=cron, timezone="UTC")
    except ValueError as error:
        raise ValueError(f"{cron!r} is no cron schedule; '0 2 * * *' is every day at 02:00 UTC") from error
    try:
        asyncio.run(schedules.CronSchedule(cron=cron, timezone="UTC").get_dates(n=1))
    except ValueError as error:
        raise ValueError(
            f"{cron!r} never falls due; its fields are minute, hour, day, month, weekday"
        ) from error
    return schedule


@contextmanager
def using_server(api: str, dashboard: str) -> Iterator[None]:
    """Prefect's clients use this server, here and in the flows that are started."""
    with temporary_settings({PREFECT_API_URL: api, PREFECT_UI_URL: dashboard}):
        yield


@contextmanager
def running(servers: Servers, deployments: Sequence[RunnerDeployment]) -> Iterator[Future[None]]:
    """Run one flow at a time, each in a process of its own. The future is done if that fails.

    When the block ends, a flow under way is cancelled, and the schedules are paused.
    """
    check_server()
    runner, ended = Runner(limit=1), Future[None]()
    for each in deployments:
        runner.add_deployment(each)

    def work() -> None:
        try:
            ended.set_result(asyncio.run(runner.start()))
        except Exception as error:
            ended.set_exception(error)

    # Off the main thread, the runner leaves signals to us.
    Thread(target=copy_context().run, args=[work], daemon=True).start()
    try:
        yield ended
    finally:
        servers.note_descendants()
        while not (runner.started or wait([ended], timeout=0.1).done):
            pass
        if not ended.done():
            runner.handle_sigterm()
            wait([ended], _LONGEST_STOP)
