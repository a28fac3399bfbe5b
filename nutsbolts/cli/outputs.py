"""Output files that never harm an input, or an earlier output."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from nutsbolts.solver.files import drafted


def check_outputs(*outputs: Path | None, inputs: Iterable[Path]) -> None:
    """Raises ValueError if an output is an input or another output, under any name."""
    taken = dict.fromkeys(map(_identity, inputs), "is an input, and would be overwritten")
    for output in filter(None, outputs):
        if clash := taken.get(_identity(output)):
            raise ValueError(f"{output} {clash}; choose another name")
        taken[_identity(output)] = "is named for two outputs"


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if all goes well. A pipe or device is written directly."""
    if path.exists() and not path.is_file():
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    with ExitStack() as stack:
        try:
            draft = stack.enter_context(drafted(target))
            stream = stack.enter_context(draft.open("wb"))
        except OSError as error:
            raise ValueError(f"{path} can't be written: {error.strerror}: {target.parent}") from error
        if target.exists():
            shutil.copymode(target, draft)
        yield stream


def _identity(path: Path) -> object:
    try:
        real = os.path.realpath(path)
        status = Path(real).stat()
    except ValueError:  # No file can have this name.
        return path
    except OSError:
        return real
    return status.st_dev, status.st_ino
