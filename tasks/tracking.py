"""One MLflow run."""

import shutil
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, Run
from mlflow.utils.mlflow_tags import MLFLOW_PARENT_RUN_ID, MLFLOW_RUN_NOTE
from mlflow.utils.validation import MAX_TAG_VAL_LENGTH
from PIL import Image

from nutsbolts.tasks.addresses import mlflow_page
from nutsbolts.tasks.flow_page import flow_run_link, flow_run_name, show_summary
from nutsbolts.tasks.store import StoreError, connect, is_database, reaching, safe_name
from nutsbolts.tasks.workspace import Workspace

_LONGEST_ERROR = 1000
_PARAGRAPH = "\n\n"
# Else the dashboard takes it for an experiment on language models.
_EXPERIMENT_TAGS = {"mlflow.experimentKind": "custom_model_development"}


@dataclass(frozen=True)
class Tracker:
    """Logs to a run by its id, and so from any thread or process. Raises StoreError if it can't.

    `scratch` is a folder that lasts as long as the run.
    """

    uri: str
    experiment_id: str
    run_id: str
    scratch: Path
    prefix: str = ""

    def within(self, name: str) -> "Tracker":
        """The same run, with all but its folders logged under `name/`."""
        return replace(self, prefix=f"{self.prefix}{name}/", scratch=self.scratch / name)

    @contextmanager
    def nested(self, name: str) -> Iterator["Tracker"]:
        """A child run, which the dashboard lists under this one."""
        with self._client() as client:
            run = client.create_run(
                self.experiment_id, tags={MLFLOW_PARENT_RUN_ID: self.run_id}, run_name=name
            )
        child = replace(self, run_id=run.info.run_id, scratch=self.scratch / run.info.run_id, prefix="")
        with child._ending():
            yield child

    def parameters(self, values: Mapping[str, object]) -> None:
        batch = [Param(self.prefix + name, str(value)) for name, value in values.items()]
        with self._client() as client:
            client.log_batch(self.run_id, params=batch)

    def metrics(self, values: Mapping[str, float | None], step: int = 0) -> None:
        """Log those that are not None, each under its `safe_name`."""
        now = int(time.time() * 1000)
        known = {self.prefix + name: value for name, value in values.items() if value is not None}
        batch = [Metric(safe_name(name), value, now, step) for name, value in known.items()]
        with self._client() as client:
            client.log_batch(self.run_id, metrics=batch)

    def history(self, name: str) -> list[float]:
        """The values that a metric has had, in order of step."""
        with self._client() as client:
            points = client.get_metric_history(self.run_id, safe_name(self.prefix + name))
        return [point.value for point in sorted(points, key=lambda point: point.step)]

    def table(self, name: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Log `<name>.json`, which the dashboard shows as a table, unless there are no rows."""
        if by_column := dict(zip(columns, map(list, zip(*rows, strict=True)), strict=False)):
            with self._client() as client:
                client.log_table(self.run_id, by_column, f"{self.prefix}{name}.json")

    def image(self, picture: Image.Image, *path: str) -> str:
        """Log a picture, and return the address at which a `note` can show it."""
        name = f"{self.prefix}{safe_name('/'.join(path))}.png"
        with self._client() as client:
            client.log_image(self.run_id, picture, name)
        return f"get-artifact?run_uuid={self.run_id}&path={quote(name)}"

    def file(self, file: Path) -> None:
        with self._client() as client:
            client.log_artifact(self.run_id, str(file))

    def folder(self, folder: Path) -> None:
        with self._client() as client:
            client.log_artifacts(self.run_id, str(folder), folder.name)

    def note(self, *paragraphs: str, first: bool = False) -> None:
        """Add Markdown to the run's description. Paragraphs that MLflow has no room for are left out."""
        present = self.description()
        text = _PARAGRAPH.join(filter(None, [*paragraphs, present] if first else [present, *paragraphs]))
        if len(text) > MAX_TAG_VAL_LENGTH:
            text = text[:MAX_TAG_VAL_LENGTH].rpartition(_PARAGRAPH)[0]
        with self._client() as client:
            client.set_tag(self.run_id, MLFLOW_RUN_NOTE, text)

    def description(self) -> str:
        return str(self.read().data.tags.get(MLFLOW_RUN_NOTE, ""))

    def link(self, artifact: str) -> str:
        """The address of an artifact's page, for a `note`."""
        return mlflow_page(
            "experiments", self.experiment_id, "runs", self.run_id, "artifacts", self.prefix + artifact
        )

    def read(self) -> Run:
        with self._client() as client:
            return client.get_run(self.run_id)

    @contextmanager
    def _client(self) -> Iterator[MlflowClient]:
        with reaching(self.uri):
            yield MlflowClient(self.uri, self.uri)

    @contextmanager
    def _ending(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            with suppress(StoreError), self._client() as client:  # The first error is the one to tell.
                client.set_tag(self.run_id, "error", ascii(error)[:_LONGEST_ERROR])
                client.set_terminated(self.run_id, "FAILED" if isinstance(error, Exception) else "KILLED")
            raise
        with self._client() as client:
            client.set_terminated(self.run_id)


@contextmanager
def tracked(workspace: Workspace, experiment: str) -> Iterator[Tracker]:
    """A new run, which ends as finished, failed or killed. A flow's page gets its summary."""
    client = connect(workspace)
    with reaching(workspace.tracking_uri):
        run = client.create_run(_experiment(client, workspace, experiment), run_name=flow_run_name())
    tracker = _tracker(workspace, run)
    shutil.rmtree(tracker.scratch, ignore_errors=True)  # A killed run leaves it.
    try:
        with tracker._ending():
            if link := flow_run_link(workspace):
                tracker.note(link)
            yield tracker
    finally:
        shutil.rmtree(tracker.scratch, ignore_errors=True)
    show_summary(workspace, tracker.read())


def reopened(workspace: Workspace, run_id: str) -> Tracker:
    """To add to the records of a run that has ended."""
    client = connect(workspace)
    with reaching(workspace.tracking_uri):
        return _tracker(workspace, client.get_run(run_id))


def _tracker(workspace: Workspace, run: Run) -> Tracker:
    return Tracker(
        workspace.tracking_uri, run.info.experiment_id, run.info.run_id, workspace.root / ".scratch"
    )


def _experiment(client: MlflowClient, workspace: Workspace, name: str) -> str:
    """The id of the experiment. Its artifacts go in the workspace, unless a tracking server keeps them."""
    found = client.get_experiment_by_name(name)
    if found is None:
        location = workspace.artifacts.as_uri() if is_database(workspace.tracking_uri) else None
        return client.create_experiment(name, location, _EXPERIMENT_TAGS)
    if found.lifecycle_stage == "deleted":
        client.restore_experiment(found.experiment_id)
    return str(found.experiment_id)
