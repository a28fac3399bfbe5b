"""`nutsbolts ui`: MLflow's and Prefect's dashboards."""

import os
from typing import Annotated

import typer

from nutsbolts.cli.options import DEFAULT_WORKSPACE, HIGHEST_PORT, HostOption, WorkspaceOption
from nutsbolts.tasks.addresses import LOOPBACK, Dashboard, tracking_server
from nutsbolts.tasks.workspace import TRACKING_VARIABLE, Workspace


def ui(
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    port: Annotated[
        int, typer.Option(min=1, max=HIGHEST_PORT, metavar="N", help="MLflow's port.")
    ] = Dashboard.MLflow.value,
    prefect_port: Annotated[
        int, typer.Option(min=1, max=HIGHEST_PORT, metavar="N", help="Prefect's port.")
    ] = Dashboard.Prefect.value,
    host: HostOption = LOOPBACK,
) -> None:
    """Serve the dashboards: MLflow for scores, trust and models, and Prefect for schedules and logs."""
    space = Workspace(workspace)
    if not os.environ.get(TRACKING_VARIABLE) and not space.database.is_file():
        raise ValueError(f"{workspace} holds no runs; use `nutsbolts run` first, or name a --workspace")
    from nutsbolts.flows.dashboards import (
        Listener,
        latest_runs,
        own_prefect,
        running_prefect,
        start_mlflow,
        start_prefect,
    )
    from nutsbolts.flows.processes import supervised
    from nutsbolts.flows.server import settle

    settle(space)
    mlflow = tracking_server(space) or Listener(host, port, "--port")
    prefect = own_prefect() or running_prefect(space) or Listener(host, prefect_port, "--prefect-port")
    if isinstance(mlflow, Listener) and isinstance(prefect, Listener) and port == prefect_port:
        raise typer.BadParameter("the two dashboards need two ports", param_hint="--prefect-port")
    from nutsbolts.tasks.store import shown

    with supervised() as servers:
        page = latest_runs(space)
        if isinstance(mlflow, Listener):
            typer.echo("Starting the dashboards", err=True)
            start_mlflow(servers, space, mlflow)
        if isinstance(prefect, Listener):
            start_prefect(servers, space, prefect)
        servers.wait_until_up()
        first, second = (shown(each) if isinstance(each, str) else each.address for each in (mlflow, prefect))
        typer.echo(f"MLflow, for scores, trust and models:  {first}/{page}")
        typer.echo(f"Prefect, for schedules and logs:       {second}")
        if servers:
            typer.echo("Ctrl+C stops this.")
        while servers:
            servers.watch()
