"""Writing files so that a failure leaves their predecessors as they were."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from uuid import uuid4


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """Where to write a file that takes the place of `path` if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.partial")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_files(folder: Path, contents: Mapping[str, bytes]) -> None:
    """All are written in full before any replaces its predecessor."""
    with ExitStack() as drafts:
        for name, content in contents.items():
            drafts.enter_context(drafted(folder / name)).write_bytes(content)
