"""One temporary Prefect server for all tests, and workspaces whose MLflow tables are made only once."""

import os
import shutil
from tempfile import TemporaryDirectory

import pytest

from nutsbolts.flows.server import server_starting
from nutsbolts.tasks.workspace import Workspace

# Prefect reads these as it is imported, which is while tests are collected.
HOME = TemporaryDirectory(ignore_cleanup_errors=True)
os.environ["PREFECT_HOME"] = HOME.name
for name in ("PREFECT_API_URL", "PREFECT_PROFILE", "MLFLOW_TRACKING_URI"):
    os.environ.pop(name, None)


@pytest.fixture(scope="session")
def new_workspace(tmp_path_factory):
    blank = Workspace(tmp_path_factory.mktemp("blank"))
    with server_starting(blank):
        from mlflow import MlflowClient

        MlflowClient(blank.tracking_uri).search_experiments()
    return lambda: shutil.copytree(blank.root, tmp_path_factory.mktemp("run") / "my [work]space")


@pytest.fixture
def workspace(new_workspace):
    return new_workspace()


@pytest.fixture(scope="session")
def logged():
    """The MLflow client of a workspace, and its latest run."""
    from mlflow import MlflowClient

    def latest(workspace):
        client = MlflowClient(Workspace(workspace).tracking_uri)
        return client, client.search_runs([each.experiment_id for each in client.search_experiments()])[0]

    return latest
