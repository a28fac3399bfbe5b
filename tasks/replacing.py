"""Putting a new folder in place of an old one, so that a kill at any moment leaves one of them whole."""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_CURRENT_FOLDER, _EXCHANGE = -100, 2  # AT_FDCWD and RENAME_EXCHANGE, of Linux.


@contextmanager
def replacing_folder(folder: Path) -> Iterator[Path]:
    """An empty folder beside `folder`, which takes its place if the block ends well."""
    recover_folder(folder)
    folder, new, old = _places(folder)
    new.mkdir(parents=True)
    try:
        yield new
        for file in filter(Path.is_file, new.rglob("*")):
            with file.open("rb+") as written:  # A network disk may tell only now that it is full.
                os.fsync(written.fileno())
        if not folder.exists():
            new.rename(folder)
        elif not _exchanged(new, folder):
            folder.rename(old)
            new.rename(folder)
    finally:
        recover_folder(folder)


def recover_folder(folder: Path) -> None:
    """Clear up after a replacement, and undo one that was stopped between its two renames."""
    folder, new, old = _places(folder)
    if old.exists() and not folder.exists():
        old.rename(folder)
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)


def _places(folder: Path) -> tuple[Path, Path, Path]:
    folder = folder.resolve()
    return folder, folder.with_name(f".{folder.name}.new"), folder.with_name(f".{folder.name}.old")


def _exchanged(one: Path, other: Path) -> bool:
    """Swap two folders in one step, as Linux can on a local disk. Elsewhere nothing happens."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    return bool(rename and not rename(_CURRENT_FOLDER, bytes(one), _CURRENT_FOLDER, bytes(other), _EXCHANGE))
