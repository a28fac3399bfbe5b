"""`nutsbolts serve`: learning, prediction and ablations as Prefect deployments."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from nutsbolts.cli.options import (
    DEFAULT_WORKSPACE,
    HIGHEST_PORT,
    DaskOption,
    HostOption,
    Mode,
    ModeOption,
    OwnProblemsOption,
    PipelineOption,
    Profile,
    ProfileOption,
    SeedOption,
    WorkspaceOption,
    check_learning,
    program,
    workspace_words,
)
from nutsbolts.tasks import keep_flow_logs
from nutsbolts.tasks.addresses import LOOPBACK, Dashboard
from nutsbolts.tasks.workspace import PHYSICS, Workspace


def serve(
    data: Annotated[
        Path, typer.Argument(exists=True, metavar="DATA", help="What to learn from, as for `run`.")
    ],
    cron: Annotated[
        str | None,
        typer.Option(metavar="'M H D M W'", help="When to learn, in UTC: '0 2 * * *' is daily at 02:00."),
    ] = None,
    predict: Annotated[
        Path | None,
        typer.Option(metavar="DIR", exists=True, help="What the champion predicts.", show_default="DATA"),
    ] = None,
    predict_cron: Annotated[str | None, typer.Option(metavar="'M H D M W'", help="When to predict.")] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    pipeline: PipelineOption = None,
    mode: ModeOption = Mode.DEFAULT,
    seed: SeedOption = 0,
    profile: ProfileOption = None,
    own_problems: OwnProblemsOption = False,
    dask: DaskOption = None,
    port: Annotated[
        int, typer.Option(min=1, max=HIGHEST_PORT, metavar="N", help="Prefect's port.")
    ] = Dashboard.Prefect.value,
    host: HostOption = LOOPBACK,
) -> None:
    """Relearn on a schedule, and keep the best model as the champion. Runs until it is stopped.

    Whatever has no schedule is started from Prefect's dashboard.
    """
    check_learning(data, pipeline, profile, own_problems)
    from nutsbolts.flows.dashboards import Listener, own_prefect, running_prefect, start_prefect
    from nutsbolts.flows.processes import supervised
    from nutsbolts.flows.server import settle

    name = PHYSICS if pipeline is None else _checked_name(pipeline)
    space = Workspace(workspace)
    space.create(data)
    settle(space)
    keep_flow_logs()
    from nutsbolts.flows import scheduled
    from nutsbolts.flows.serving import deployment, running, using_server
    from nutsbolts.tasks.registry import Registry, registered_name
    from nutsbolts.tasks.store import shown

    name = registered_name(name)
    shared = {"data": str(data.resolve()), "workspace": str(space.root), "pipeline": pipeline}
    recipe = {"mode": mode.value, "seed": seed, "profile": (profile or Profile.DEFAULT).value}
    batch = {"data": str((predict or data).resolve()), "dask": dask}
    deployments = [
        deployment(
            scheduled.learn, name, cron, {**shared, **recipe, "own_problems": own_problems, "dask": dask}
        ),
        deployment(scheduled.predict, name, predict_cron, {**shared, **batch}),
        deployment(scheduled.ablate, name, None, {**shared, "seed": seed, "dask": dask}),
    ]
    if not (theirs := own_prefect()) and (address := running_prefect(space)):
        raise ValueError(
            f"another `serve` or `ui` has this workspace's Prefect at {address}; stop that first"
        )
    prefect = theirs or Listener(host, port, "--port")
    with supervised() as servers:
        if isinstance(prefect, Listener):
            typer.echo("Starting Prefect's server", err=True)
            start_prefect(servers, space, prefect)
        Registry(space, name).latest()  # Trouble with MLflow is better told now than by a run at night.
        servers.wait_until_up()
        ours = (
            using_server(f"{prefect.local}/api", prefect.address) if isinstance(prefect, Listener) else None
        )
        with ours or nullcontext(), running(servers, deployments) as ended:
            for each, schedule in zip(deployments, (cron, predict_cron, None), strict=True):
                typer.echo(f"{each.flow_name}/{name}: {f'{schedule} (UTC)' if schedule else 'on request'}")
            typer.echo(f"Prefect:  {shown(prefect) if isinstance(prefect, str) else prefect.address}")
            typer.echo(f"MLflow:   {program()} ui{workspace_words(workspace)}\nCtrl+C stops this.")
            while not ended.done():
                servers.watch()
            raise ValueError(f"Prefect's server no longer answers: {ended.exception()}")


def _checked_name(reference: str) -> str:
    from nutsbolts.tasks.pipelines import find_pipeline

    pipeline = find_pipeline(reference)
    pipeline.check()
    return pipeline.name
