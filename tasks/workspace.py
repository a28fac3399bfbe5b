"""The folder in which runs leave their results."""

import errno
import os
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path

from nutsbolts.datasets.folder import WORKSPACE_MARKER
from nutsbolts.tasks.replacing import recover_folder

TRACKING_VARIABLE = "MLFLOW_TRACKING_URI"
PHYSICS = "physics"
"""The name of the experiment, the registered model and the deployments of the built-in pipelines."""
PROBLEM_PHASE = "problem"
"""The subfolder of `model` and of `factors` that is for problems, and the prefix of their records."""

_LEAST_ROOM = 10_000_000  # Bytes. With less, Prefect's and MLflow's databases can't be written.
_URL_SYNTAX = re.compile(r"\?|%[0-9a-fA-F]{2}")
_reserved: ContextVar[Path | None] = ContextVar("reserved", default=None)


class BusyError(ValueError):
    """Another run has the workspace."""


class Workspace:
    """Where each thing goes. `docs/workspace.md` describes them."""

    def __init__(self, root: Path) -> None:
        self.root = root = root.resolve()
        self.artifacts = root / "artifacts"
        self.cache = root / "cache"
        self.database = root / WORKSPACE_MARKER
        self.factors = root / "factors"
        self.generated = root / "generated"
        self.model = root / "model"
        self.networks = root / "networks"
        self.predictions = root / "predictions.parquet"
        self.prefect = root / "prefect"

    @property
    def predicted(self) -> "Workspace":
        """Where `predict` leaves its table and factors, apart from those of learning."""
        return Workspace(self.root / "predict")

    @property
    def tracking_uri(self) -> str:
        """The user's MLflow store if they have named one, else the workspace's."""
        return os.environ.get(TRACKING_VARIABLE) or f"sqlite:///{self.database.as_posix()}"

    @property
    def has_own_store(self) -> bool:
        return self.tracking_uri.endswith(self.database.as_posix())

    @property
    def nearest(self) -> Path:
        """The folder itself, or the one below which it would be made."""
        return next(path for path in (self.root, *self.root.parents) if path.exists())

    def check(self) -> None:
        """Raises ValueError if no run could use this place."""
        if not self.nearest.is_dir():
            raise ValueError(f"{self.nearest} is not a folder; choose another --workspace")
        if not os.access(self.nearest, os.W_OK | os.X_OK):
            mend = "change its permissions, or choose another --workspace"
            raise ValueError(f"{self.nearest} can't be written to; {mend}")
        if found := _URL_SYNTAX.search(str(self.root)):
            raise ValueError(
                f"a database's path can't hold {found[0]!r}, as {self.root} does; use --workspace"
            )

    def create(self, data: Path | None = None) -> None:
        """Make the folder, and mark it, so that it is never read as part of the data."""
        if data and data.resolve() == self.root:
            raise ValueError(f"{data} can't be both the data and the workspace; choose another --workspace")
        self.check()
        self.root.mkdir(parents=True, exist_ok=True)
        if self._is_full():
            raise self._disk_full()
        self.database.touch()

    @contextmanager
    def draft(self) -> Iterator["Workspace"]:
        """A scratch workspace for results that must not yet replace this one's. Hold `reserved` first."""
        folder = self.root / ".draft"
        shutil.rmtree(folder, ignore_errors=True)  # A killed run leaves its draft.
        folder.mkdir()
        try:
            yield Workspace(folder)
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def reserved(self) -> Iterator[None]:
        """Keep other runs out, but not the flows that the block calls.

        SQLite's lock works on every system, and ends with its process.
        """
        if _reserved.get() == self.root:
            yield
            return
        with closing(sqlite3.connect(self.root / ".lock", timeout=0)) as lock:
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise OSError(f"the workspace {self.root} can't be locked: {error}") from error
                raise BusyError(
                    f"another run is using {self.root}; wait for it, or choose another --workspace"
                ) from error
            for folder in (self.model, self.predicted.factors):
                recover_folder(folder)
            token = _reserved.set(self.root)
            try:
                yield
            finally:
                _reserved.reset(token)

    @contextmanager
    def telling_of_a_full_disk(self) -> Iterator[None]:
        """Also put this around the call of a flow: Prefect tells only that its server failed."""
        try:
            yield
        except Exception as error:
            if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or self._is_full():
                raise self._disk_full() from error
            raise

    def _is_full(self) -> bool:
        return shutil.disk_usage(self.root).free < _LEAST_ROOM

    def _disk_full(self) -> OSError:
        return OSError(
            "the disk is full; free some space and run again, which resumes. No model was lost, "
            f"and {self.cache} may be deleted"
        )
