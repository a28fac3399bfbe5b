"""Finding the pipeline that `--pipeline module:name` names."""

import sys
import traceback
from importlib import import_module
from pathlib import Path

from nutsbolts.solver.pipeline.pipeline import Pipeline


def find_pipeline(reference: str) -> Pipeline:
    """`name` is a Pipeline, or a function that returns one. The module may be a path to a `.py` file."""
    source, _, name = reference.rpartition(":")
    if not source or not name:
        raise ValueError(f"--pipeline takes module:name, such as my_project:pipeline, not {reference!r}")
    folder, module = (Path(source).parent, Path(source).stem) if source.endswith(".py") else (Path(), source)
    sys.path.insert(0, str(folder.resolve()))
    try:
        found = getattr(import_module(module), name)
        pipeline = found() if callable(found) else found
    except Exception as error:  # A user's module may raise anything.
        cause = f"{type(error).__name__}: {error}{_place(error, folder.resolve())}"
        raise ValueError(f"the pipeline {reference} can't be loaded: {cause}") from error
    if not isinstance(pipeline, Pipeline):
        raise ValueError(f"{reference} gives a {type(pipeline).__name__}, not a Pipeline")
    return pipeline


def _place(error: Exception, folder: Path) -> str:
    """The last line of the user's own code that ran."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        path = Path(frame.filename)
        if path.is_relative_to(folder) and not {"site-packages", "nutsbolts"} & set(
            path.relative_to(folder).parts
        ):
            return f" ({path.name}, line {frame.lineno})"
    return ""
