"""What an item has in common with its copies alone. Finding it takes a `load`, so runs remember it."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from nutsbolts.datasets.folder import file_digest
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.fingerprint import fingerprint, own_packages
from nutsbolts.tasks.checkpoints import Checkpoint, checkpoints_in, key_of

_MARKS = "marks.json"


@contextmanager
def content_marks(pipeline: Blueprint, cache: Path | None) -> Iterator[Callable[[Path], str]]:
    """Gives a file's mark, or raises what `load` does. It loads no file that the last run in `cache` did."""
    code = fingerprint((type(pipeline).load, pipeline._load), own_packages(pipeline))
    kept = Checkpoint(checkpoints_in(cache, pipeline.name) / "marks", code) if cache else None
    known = json.loads((kept.folder / _MARKS).read_text()) if kept and kept.is_done() else {}
    found: dict[str, str | None] = {}

    def mark(path: Path) -> str:
        key = key_of(file_digest(path), path.name)
        digest = known[key] if key in known else getattr(pipeline.load(path), "digest", None)
        found[key] = digest if isinstance(digest, str) else None
        return found[key] or str(path)

    yield mark
    if kept and found != known:
        with kept.writing() as folder:
            (folder / _MARKS).write_text(json.dumps(found))
