"""Finding the pipeline that `--pipeline module:name` names, and telling where its code went wrong."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType

from nutsbolts.solver.pipeline.pipeline import Pipeline

_NOT_THE_USERS = {"site-packages", "dist-packages", "nutsbolts"}
_STANDARD_LIBRARY = Path(traceback.__file__).parent


def find_pipeline(reference: str) -> Pipeline:
    """`name` is a Pipeline, or a function that returns one. The module may be a path to a `.py` file."""
    folder, module_name, name = _parts(reference)
    sys.path.insert(0, str(folder))
    failed = f"the pipeline {reference} can't be loaded"
    with _told_in_one_line(failed, folder):
        module = import_module(module_name)
    _check_not_shadowed(module, folder / f"{module_name}.py")
    if not hasattr(module, name):
        others = [key for key, value in vars(module).items() if isinstance(value, Pipeline)]
        advice = f"; try {reference.removesuffix(name)}{others[0]}" if others else ""
        raise ValueError(f"{failed}: {module_name} has no attribute {name!r}{advice}")
    with _told_in_one_line(failed, folder):
        found = getattr(module, name)
        pipeline = found() if callable(found) else found
    if not isinstance(pipeline, Pipeline):
        raise ValueError(f"{reference} gives a {type(pipeline).__name__}, not a Pipeline")
    return pipeline


@contextmanager
def blaming(reference: str | None) -> Iterator[None]:
    """An error in a user's pipeline, such as one from a stage's `same`, becomes a line naming its place."""
    try:
        yield
    except Exception as error:
        if not reference:
            raise
        place = _place(error, _parts(reference)[0])
        if isinstance(error, ValueError | OSError):
            raise ValueError(f"{error}{place}") from error
        place = place or "; NUTSBOLTS_TRACEBACK=1 shows where"
        raise ValueError(
            f"the pipeline {reference} failed: {type(error).__name__}: {error}{place}"
        ) from error


def _parts(reference: str) -> tuple[Path, str, str]:
    """The folder to import from, the module, and the name in it."""
    source, _, name = reference.rpartition(":")
    if not source or not name:
        raise ValueError(f"--pipeline takes module:name, such as my_project:pipeline, not {reference!r}")
    if not source.endswith(".py") and Path(source).name == source:
        return Path.cwd(), source, name
    file = Path(f"{source.removesuffix('.py')}.py").expanduser()
    if not file.is_file():
        raise ValueError(f"the pipeline {reference} can't be loaded: there is no file {file}")
    if "." in file.stem:
        raise ValueError(f"Python can't import {file}; rename it, with no dot before .py")
    return file.parent.resolve(), file.stem, name


def _check_not_shadowed(module: ModuleType, file: Path) -> None:
    loaded = Path(getattr(module, "__file__", None) or "")
    if file.is_file() and (file.stem in sys.stdlib_module_names or loaded.resolve() != file.resolve()):
        raise ValueError(f"{file.name} has the name of another module, {file.stem}; rename it")


@contextmanager
def _told_in_one_line(failed: str, folder: Path) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:  # A user's module may raise anything, or be a script that exits.
        raise ValueError(f"{failed}: {type(error).__name__}: {error}{_place(error, folder)}") from error


def _place(error: BaseException, folder: Path) -> str:
    """The last line of the user's own code that ran, in the error or in its cause."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        path = Path(frame.filename)
        is_near = path.is_relative_to(folder) and not path.is_relative_to(_STANDARD_LIBRARY)
        if is_near and _NOT_THE_USERS.isdisjoint(path.relative_to(folder).parts):
            return f" ({path.name}, line {frame.lineno})"
    return _place(error.__cause__, folder) if error.__cause__ else ""
