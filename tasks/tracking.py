"""One MLflow run."""

import hashlib
import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from mlflow import MlflowClient
from mlflow.entities import Metric, Param
from mlflow.exceptions import MlflowException
from mlflow.utils.mlflow_tags import MLFLOW_PARENT_RUN_ID
from PIL import Image

from nutsbolts.tasks.workspace import Workspace

_LONGEST_PART = 64
_DIGEST_DIGITS = 6
_LONGEST_TAG = 1000


class Tracker:
    """Logs to a run by its id, and so from any thread."""

    def __init__(self, client: MlflowClient, run_id: str, prefix: str = "") -> None:
        self._client, self.run_id, self._prefix = client, run_id, prefix

    def within(self, name: str) -> "Tracker":
        """The same run, with all but its folders logged under `name/`."""
        return Tracker(self._client, self.run_id, f"{self._prefix}{name}/")

    @contextmanager
    def nested(self, name: str) -> Iterator["Tracker"]:
        """A child run, which the dashboard lists under this one."""
        experiment = self._client.get_run(self.run_id).info.experiment_id
        child = self._client.create_run(experiment, tags={MLFLOW_PARENT_RUN_ID: self.run_id}, run_name=name)
        with _ending(self._client, child.info.run_id) as tracker:
            yield tracker

    def parameters(self, values: Mapping[str, object]) -> None:
        batch = [Param(self._prefix + name, str(value)) for name, value in values.items()]
        self._client.log_batch(self.run_id, params=batch)

    def metrics(self, values: Mapping[str, float | None], step: int = 0) -> None:
        """Log those that are not None, each under its `safe_name`."""
        now = int(time.time() * 1000)
        known = {self._prefix + name: value for name, value in values.items() if value is not None}
        batch = [Metric(safe_name(name), value, now, step) for name, value in known.items()]
        self._client.log_batch(self.run_id, metrics=batch)

    def table(self, name: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Log `<name>.json`, which the dashboard shows as a table, unless there are no rows."""
        if by_column := dict(zip(columns, map(list, zip(*rows, strict=True)), strict=False)):
            self._client.log_table(self.run_id, by_column, f"{self._prefix}{name}.json")

    def image(self, picture: Image.Image, *path: str) -> None:
        self._client.log_image(self.run_id, picture, f"{self._prefix}{safe_name('/'.join(path))}.png")

    def file(self, file: Path) -> None:
        self._client.log_artifact(self.run_id, str(file))

    def folder(self, folder: Path) -> None:
        self._client.log_artifacts(self.run_id, str(folder), folder.name)


@contextmanager
def tracked(workspace: Workspace, experiment: str) -> Iterator[Tracker]:
    """A new run, which ends as finished, failed or killed."""
    try:
        client = MlflowClient(workspace.tracking_uri)
        run_id = client.create_run(_experiment(client, workspace, experiment)).info.run_id
    except MlflowException as error:
        raise ValueError(f"MLflow can't start a run: {error.message}") from error
    with _ending(client, run_id) as tracker:
        yield tracker


@contextmanager
def _ending(client: MlflowClient, run_id: str) -> Iterator[Tracker]:
    try:
        yield Tracker(client, run_id)
    except BaseException as error:
        client.set_tag(run_id, "error", ascii(error)[:_LONGEST_TAG])
        client.set_terminated(run_id, "FAILED" if isinstance(error, Exception) else "KILLED")
        raise
    client.set_terminated(run_id)


def safe_name(name: str) -> str:
    """A name that MLflow accepts. Where a part has to change, a digest keeps it apart from others.

    >>> safe_name("trust/line/hough"), safe_name("weight/Arrow(A) -> Line(A)")
    ('trust/line/hough', 'weight/Arrow_A_Line_A-...')
    """
    return "/".join(map(_safe_part, name.split("/")))


def _safe_part(part: str) -> str:
    if re.fullmatch(r"\w[\w. -]*", part) and len(part) <= _LONGEST_PART:
        return part
    words = "_".join(re.findall(r"\w+", part))[:_LONGEST_PART]
    return f"{words}-{hashlib.sha256(ascii(part).encode()).hexdigest()[:_DIGEST_DIGITS]}"


def _experiment(client: MlflowClient, workspace: Workspace, name: str) -> str:
    """The id of the experiment. Its artifacts go in the workspace, unless a tracking server keeps them."""
    found = client.get_experiment_by_name(name)
    if found is None:
        local = workspace.tracking_uri.startswith("sqlite")
        return client.create_experiment(name, workspace.artifacts.as_uri() if local else None)
    if found.lifecycle_stage == "deleted":
        client.restore_experiment(found.experiment_id)
    return str(found.experiment_id)
