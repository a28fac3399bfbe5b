"""A job on a Dask worker, which must see the files and run the code that the run itself would."""

import os
import pickle
import socket
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import chdir
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from uuid import uuid4

from nutsbolts.datasets.folder import file_digest
from nutsbolts.solver.pipeline.fingerprint import is_installed

_SETTINGS = ["NUTSBOLTS_NETWORKS"]
_SCRIPTS = {"__main__", "__mp_main__"}
_ONE_AT_A_TIME = threading.Lock()  # Approximators needn't be safe in threads.
_imported: dict[str, str] = {}  # By module, the digest that its file had when this process imported it.


@dataclass(frozen=True)
class Origin:
    """Where a run was started. `token` is a file that only this run has made."""

    token: Path
    folder: Path = field(compare=False)
    import_path: list[str] = field(compare=False)
    settings: Mapping[str, str | None] = field(compare=False)
    sources: Mapping[str, str] = field(compare=False)

    @classmethod
    def here(cls, scratch: Path) -> "Origin":
        (token := scratch.resolve() / uuid4().hex).touch()
        folders = (Path(entry).resolve() for entry in sys.path)
        python = [Path(prefix).resolve() for prefix in (sys.prefix, sys.base_prefix)]
        own = [str(folder) for folder in folders if not any(map(folder.is_relative_to, python))]
        return cls(token, Path.cwd(), own, {name: os.environ.get(name) for name in _SETTINGS}, _sources())


def run_job(arguments: bytes, sent: tuple[Origin, bytes]) -> list[Any]:
    """The job and its arguments are opened only here, once the run's own modules can be imported."""
    origin, job = sent
    with _ONE_AT_A_TIME:
        _join(origin)
        with chdir(origin.folder):
            try:
                return list(map(_opened(origin, job), pickle.loads(arguments)))
            finally:
                _note_imports(len(sys.modules))


@lru_cache(maxsize=1)
def _opened(origin: Origin, job: bytes) -> Callable[[Any], Any]:
    """A job is opened once for all its arguments, when the worker has all the modules that it names."""
    try:
        opened: Callable[[Any], Any] = pickle.loads(job)
    except (ImportError, AttributeError) as error:
        raise _unfit(f"can't import the pipeline: {error}") from error
    _note_imports(len(sys.modules))
    _check_code(origin.sources)
    return opened


@cache
def _join(origin: Origin) -> None:
    for path in (origin.token, origin.folder):
        if not path.exists():
            raise _unfit(f"can't see {path.parent}; share the data and the workspace, under the same paths")
    for name, value in origin.settings.items():
        if os.environ.get(name) != value:
            raise _unfit(f"has another {name} than this run; restart it with the same")
    sys.path += [folder for folder in origin.import_path if folder not in sys.path]
    _check_code(_sources() | dict(origin.sources))


def _check_code(wanted: Mapping[str, str]) -> None:
    """A worker never imports a module twice, and what older code found would be cached as the newer's."""
    for module, digest in _imported.items():
        if wanted.get(module, digest) != digest:
            raise _unfit(f"has another version of the module {module}; restart it with this run's code")


@lru_cache(maxsize=1)
def _note_imports(modules: int) -> None:
    _imported.update(_sources() | _imported)


def _sources() -> dict[str, str]:
    """The digest of each imported module of this package, or of the user's project."""
    found = {}
    for name, module in list(sys.modules.items()):
        package, file = name.partition(".")[0], getattr(module, "__dict__", {}).get("__file__")
        if not file or package in _SCRIPTS or package in sys.stdlib_module_names:
            continue
        if (package == "nutsbolts" or not is_installed(package)) and Path(file).is_file():
            found[name] = file_digest(Path(file))
    return found


def _unfit(complaint: str) -> ValueError:
    return ValueError(f"the Dask worker on {socket.gethostname()} {complaint}")
