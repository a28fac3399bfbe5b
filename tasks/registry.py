"""The versions of one model in MLflow's registry, and its champion."""

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version as release
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import mlflow.pyfunc
from mlflow.entities.model_registry import ModelVersion, RegisteredModel
from mlflow.exceptions import MlflowException

from nutsbolts.tasks import pyfunc
from nutsbolts.tasks.store import connect, reaching, safe_name, shown
from nutsbolts.tasks.workspace import Workspace

if TYPE_CHECKING:  # It imports Prefect, which `parse` and `solve` have no use for.
    from nutsbolts.tasks.tracking import Tracker

CHAMPION = "champion"
_MODEL = "model"  # The artifact that a learning run leaves.
_URI = re.compile(r"models:/(?P<name>[^/@]+)(?:@(?P<alias>[\w-]+)|/(?P<number>\d+))")
_DESCRIPTION = (
    "Fitted by `nutsbolts serve`. The alias `champion` marks the version to use, and each version's "
    "description says why it got the alias or didn't."
)


def registered_name(experiment: str) -> str:
    """A name that both MLflow's registry and Prefect's deployments accept."""
    return safe_name(experiment.replace("/", "÷"))


class Registry:
    """Raises StoreError if MLflow can't be used."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self.name, self._uri = name, workspace.tracking_uri
        self._client = connect(workspace)

    def aliased(self, alias: str) -> ModelVersion | None:
        model = self._model()
        return self.numbered(model.aliases[alias]) if model and alias in model.aliases else None

    def latest(self) -> ModelVersion | None:
        versions = model.latest_versions if (model := self._model()) else ()
        return self.numbered(max(int(each.version) for each in versions)) if versions else None

    def numbered(self, number: int | str) -> ModelVersion:
        with reaching(self._uri):
            return self._client.get_model_version(self.name, str(number))

    def metrics(self, version: ModelVersion) -> Mapping[str, float]:
        """Those of the run that fitted it."""
        with reaching(self._uri):
            return dict(self._client.get_run(_run_of(version)).data.metrics)

    def add(self, tracker: "Tracker", description: str) -> ModelVersion:
        """Register a learning run's model. It gains MLflow's description of how to serve it, and no code."""
        with TemporaryDirectory() as scratch, warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*An input example")  # It would be one of the user's items.
            mlflow.pyfunc.save_model(
                Path(scratch, _MODEL),
                loader_module=pyfunc.__name__,
                signature=pyfunc.SIGNATURE,
                pip_requirements=[f"nutsbolts=={release('nutsbolts')}"],
            )
            tracker.folder(Path(scratch, _MODEL))
        source = f"{tracker.read().info.artifact_uri}/{_MODEL}"
        with reaching(self._uri):
            if not self._model():
                self._client.create_registered_model(self.name, description=_DESCRIPTION)
            return self._client.create_model_version(
                self.name, source, tracker.run_id, description=description
            )

    def tag(self, version: ModelVersion, tags: Mapping[str, object]) -> None:
        with reaching(self._uri):
            for name, value in tags.items():
                self._client.set_model_version_tag(self.name, version.version, name, value)

    def crown(self, version: ModelVersion) -> None:
        with reaching(self._uri):
            self._client.set_registered_model_alias(self.name, CHAMPION, version.version)

    @contextmanager
    def files(self, version: ModelVersion) -> Iterator[Path]:
        """A copy of its folder, which lasts for the block."""
        with TemporaryDirectory(prefix=f"{self.name}-version-{version.version}-") as scratch:
            with reaching(self._uri):
                folder = self._client.download_artifacts(_run_of(version), _MODEL, scratch)
            yield Path(folder)

    def _model(self) -> RegisteredModel | None:
        with reaching(self._uri):
            try:
                return self._client.get_registered_model(self.name)
            except MlflowException as error:
                if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                    raise
        return None


@contextmanager
def registered_model(reference: str, workspace: Workspace, experiment: str) -> Iterator[Path]:
    """The folder of `models:/NAME@ALIAS`, of `models:/NAME/NUMBER`, or of the experiment's `champion`."""
    uri = f"models:/{registered_name(experiment)}@{CHAMPION}" if reference == CHAMPION else reference
    if not (parts := _URI.fullmatch(uri)):
        raise ValueError(f"{reference!r} is not {CHAMPION}, models:/NAME@ALIAS or models:/NAME/NUMBER")
    absent = f"there is no {uri} in {shown(workspace.tracking_uri)}"
    if workspace.has_own_store and not workspace.database.is_file():
        raise ValueError(f"{absent}; name the --workspace that `nutsbolts serve` uses")
    registry = Registry(workspace, parts["name"])
    version = registry.aliased(parts["alias"]) if parts["alias"] else registry.numbered(parts["number"])
    if version is None:
        raise ValueError(
            f"{absent}; a run of `nutsbolts serve` names a champion if DATA has labelled dev items"
        )
    with registry.files(version) as folder:
        yield folder


def _run_of(version: ModelVersion) -> str:
    if not version.run_id:
        raise ValueError(f"version {version.version} of {version.name} comes from no run of nutsbolts")
    return str(version.run_id)
