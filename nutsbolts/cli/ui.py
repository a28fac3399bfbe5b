"""`nutsbolts ui`: MLflow's dashboard."""

import os
import socket
import sys
from typing import Annotated

import typer

from nutsbolts.cli.options import DEFAULT_WORKSPACE, WorkspaceOption

_HIGHEST_PORT = 65535


def ui(
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    port: Annotated[
        int, typer.Option(min=1, max=_HIGHEST_PORT, metavar="N", help="The port to serve on.")
    ] = 5000,
) -> None:
    """Serve the dashboard of runs, to this machine only."""
    from nutsbolts.tasks.addresses import LOOPBACK
    from nutsbolts.tasks.workspace import TRACKING_VARIABLE, Workspace

    space = Workspace(workspace)
    if space.tracking_uri.startswith(("http:", "https:")):
        typer.echo(f"Runs go to the server that {TRACKING_VARIABLE} names: open {space.tracking_uri}")
        return
    if not os.environ.get(TRACKING_VARIABLE) and not space.database.is_file():
        raise ValueError(f"{workspace} holds no runs; use `nutsbolts run` first, or name a --workspace")
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError as error:
        raise ValueError(f"port {port} is in use or not allowed; choose another --port") from error
    typer.echo(f"Starting the dashboard at http://{LOOPBACK}:{port} (Ctrl+C stops it)")
    options = {
        "--backend-store-uri": space.tracking_uri,
        "--default-artifact-root": space.artifacts.as_uri(),
        "--host": LOOPBACK,
        "--port": str(port),
        "--workers": "1",
    }
    words = [word for option in options.items() for word in option]
    # MLflow's job runner is several more processes, of no use to a dashboard.
    environment = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false", **os.environ}
    os.execve(sys.executable, [sys.executable, "-m", "mlflow", "server", *words], environment)
