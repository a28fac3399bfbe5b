"""Starting MLflow's and Prefect's servers for a workspace. Call `settle` before Prefect is imported."""

import ipaddress
import json
import socket
import warnings
from contextlib import suppress

from nutsbolts.flows.processes import Servers, answers
from nutsbolts.flows.server import without_proxy
from nutsbolts.tasks.addresses import LOOPBACK, Dashboard, mlflow_page
from nutsbolts.tasks.workspace import Workspace

_EVERY_ADDRESS = {"0.0.0.0": LOOPBACK, "::": "::1"}


class Listener:
    """A free port of this machine. `address` is for browsers, and `local` for this machine's programs."""

    def __init__(self, host: str, port: int, option: str) -> None:
        """Raises ValueError, naming `option` or --host, if it can't be listened on."""
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            with socket.create_server((host, 0), family=family) as trial:
                self.is_private = ipaddress.ip_address(trial.getsockname()[0]).is_loopback
        except (OSError, TypeError) as error:
            raise ValueError(f"{host!r} is no address of this machine; choose another --host") from error
        try:
            socket.create_server((host, port), family=family).close()
        except OSError as error:
            raise ValueError(f"port {port} is in use or not allowed; choose another {option}") from error
        self.options = ["--host", host, "--port", str(port)]
        self.address = _url(socket.gethostname() if host in _EVERY_ADDRESS else host, port)
        self.local = _url(_EVERY_ADDRESS.get(host, host), port)
        without_proxy(_EVERY_ADDRESS.get(host, host))


def start_mlflow(servers: Servers, workspace: Workspace, listener: Listener) -> None:
    from mlflow.server.security_utils import get_default_allowed_hosts

    hosts = [
        *get_default_allowed_hosts(),
        *(url.removeprefix("http://") for url in (listener.address, listener.local)),
    ]
    settings = {
        "MLFLOW_BACKEND_STORE_URI": workspace.tracking_uri,  # An argument would show its password.
        "MLFLOW_ENABLE_AI_GATEWAY": "false",
        "MLFLOW_SERVER_ALLOWED_HOSTS": ",".join(hosts),
        "MLFLOW_SERVER_CORS_ALLOWED_ORIGINS": listener.address,
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",  # It is several more processes, of no use here.
    }
    command = [
        "-m",
        "mlflow",
        "server",
        "--workers",
        "1",
        "--default-artifact-root",
        workspace.artifacts.as_uri(),
    ]
    _start(servers, workspace, Dashboard.MLflow, listener, command, settings, "health")


def latest_runs(workspace: Workspace) -> str:
    """The end of the address at which MLflow lists the latest run. The store must answer."""
    from nutsbolts.tasks.store import connect, reaching

    client = connect(workspace)
    with reaching(workspace.tracking_uri):
        runs = client.search_runs([each.experiment_id for each in client.search_experiments()], max_results=1)
    return mlflow_page("experiments", *((runs[0].info.experiment_id, "runs") if runs else ()))


def start_prefect(servers: Servers, workspace: Workspace, listener: Listener) -> None:
    settings = {
        "PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS": listener.address,  # Else any web page could start runs.
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(workspace.prefect / "ui"),  # Else it writes to its package.
    }
    command = ["-m", "prefect", "server", "start", "--log-level", "WARNING"]
    _start(servers, workspace, Dashboard.Prefect, listener, command, settings, "api/health")


def own_prefect() -> str | None:
    """The address of the user's own Prefect dashboard, if they have named a server."""
    from prefect.settings import get_current_settings

    settings = get_current_settings()
    return (settings.ui_url or settings.api.url) if settings.api.url else None


def running_prefect(workspace: Workspace) -> str | None:
    """The address of the server that another command has started for this workspace, if it is still up."""
    from prefect.settings import get_current_settings

    if address := Dashboard.Prefect.last_address(workspace):
        with suppress(ValueError, KeyError, TypeError):  # Some other program has the port now.
            if json.loads(answers(f"{address}/api/admin/settings") or "")["home"] == str(
                get_current_settings().home
            ):
                return address
    return None


def _start(
    servers: Servers,
    workspace: Workspace,
    dashboard: Dashboard,
    listener: Listener,
    command: list[str],
    settings: dict[str, str],
    health: str,
) -> None:
    if not listener.is_private:
        warnings.warn(
            f"{dashboard.name} has no login: whoever reaches {listener.address} has full use of it",
            stacklevel=1,
        )
    log = workspace.prefect / f"{dashboard.name}.log"
    servers.start(dashboard.name, [*command, *listener.options], settings, f"{listener.local}/{health}", log)
    dashboard.remember(workspace, listener.address)


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
