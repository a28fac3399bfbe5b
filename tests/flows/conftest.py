"""One temporary Prefect server for all tests, and workspaces whose MLflow tables are made only once."""

import json
import os
import shutil
from importlib import import_module
from pathlib import Path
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


class Market:
    """A project with the pipeline of `market.py`, two shards of train items and one of dev."""

    def __init__(self, root):
        self.root, self.data, self.module = root, root / "data", root / "market.py"
        shutil.copy(Path(__file__).with_name("market.py"), self.module)
        self.data.mkdir()
        for number in range(22):
            count, cost = 1 + number % 9, 30 + 7 * number
            item = self.data / f"{'dev' if number >= 20 else 'stall'}-{number:02}.txt"
            item.write_text(f"#{number} sells {count} pears for {cost}")
            if number % 5:
                labels = {"word": [str(count), str(cost)], "price": cost}
                item.with_suffix(".json").write_text(json.dumps(labels))

    def log(self, *steps):
        """The step, item and process of what the pipeline did since this was last called."""
        (log := self.root / "log").touch()
        lines = [tuple(line.split()) for line in log.read_text().splitlines()]
        log.unlink()
        return [line for line in lines if not steps or line[0] in steps]


@pytest.fixture(scope="session")
def market(tmp_path_factory, new_workspace):
    """It has the `outcome` of an undisturbed run in one process, and that run's `workspace`."""
    from nutsbolts.flows.learn import learn_flow

    project = Market(tmp_path_factory.mktemp("market"))
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(project.root)
        project.pipeline, project.workspace = import_module("market").pipeline, new_workspace()
        project.outcome = learn_flow(project.pipeline, project.data, project.workspace)
        yield project
