"""Where a workspace's dashboards are served, so that each can link to the other."""

from enum import Enum
from urllib.parse import quote

from nutsbolts.tasks.workspace import Workspace

LOOPBACK = "127.0.0.1"


class Dashboard(Enum):
    """The value is its usual port."""

    MLflow = 5000
    Prefect = 4200

    def address(self, workspace: Workspace) -> str:
        """Where it was last served, or else where it usually is."""
        return self.last_address(workspace) or f"http://{LOOPBACK}:{self.value}"

    def last_address(self, workspace: Workspace) -> str | None:
        file = workspace.prefect / f"{self.name}.url"
        return file.read_text("utf-8") if file.is_file() else None

    def remember(self, workspace: Workspace, address: str) -> None:
        workspace.prefect.mkdir(parents=True, exist_ok=True)
        (workspace.prefect / f"{self.name}.url").write_text(address, "utf-8")


def mlflow_page(*path: object) -> str:
    """The end of a page's address. It asks for the view of trained models: the other one hides runs.

    >>> mlflow_page("models", "my notes")
    '#/models/my%20notes?workflowType=machine_learning'
    """
    return f"#/{quote('/'.join(map(str, path)))}?workflowType=machine_learning"


def tracking_server(workspace: Workspace) -> str | None:
    """The address of the user's own MLflow server, if runs go to one."""
    uri = workspace.tracking_uri
    return uri.rstrip("/") if uri.startswith(("http:", "https:")) else None
