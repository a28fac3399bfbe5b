"""The results of finished steps, from which a later run resumes."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from nutsbolts.datasets.folder import file_digest
from nutsbolts.tasks.store import safe_name

_RECEIPT = ".checkpoint"


def key_of(*facts: object) -> str:
    """A digest of plain values."""
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def checkpoints_in(cache: Path, pipeline: str) -> Path:
    return cache / ".checkpoints" / safe_name(pipeline)


@dataclass(frozen=True)
class Checkpoint:
    """A folder that holds one result, the latest. `key` is a digest of all that the result depends on."""

    folder: Path
    key: str

    def is_done(self) -> bool:
        """Whether the folder has this key's result, with no file missing or changed."""
        try:
            return (self.folder / _RECEIPT).read_bytes() == self._receipt(self.folder)
        except OSError:
            return False

    @property
    def digest(self) -> str:
        """Of the key and the files of a result that is done."""
        return (self.folder / _RECEIPT).read_text()

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """A new folder, which takes the place of this one if the block ends well.

        It has a name of its own, since a worker of a killed run may still be writing the same result.
        """
        for stale in self.folder.parent.glob(f".{self.folder.name}.*"):
            shutil.rmtree(stale, ignore_errors=True)
        draft = self.folder.with_name(f".{self.folder.name}.{uuid4().hex}")
        draft.mkdir(parents=True)
        try:
            yield draft
            (draft / _RECEIPT).write_bytes(self._receipt(draft))
            shutil.rmtree(self.folder, ignore_errors=True)
            draft.rename(self.folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _receipt(self, folder: Path) -> bytes:
        files = sorted(path for path in folder.rglob("*") if path.is_file() and path.name != _RECEIPT)
        return key_of(self.key, [(p.relative_to(folder).as_posix(), file_digest(p)) for p in files]).encode()
