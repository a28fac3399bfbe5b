"""What `parse` and `describe` share: their arguments, and going on past an image that fails."""

from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from nutsbolts.datasets.folder import OVERLAY_SUFFIX

ImagesArgument = Annotated[
    list[Path], typer.Argument(metavar="IMAGE...", help="Image files, or folders of them.")
]


def image_files(given: Sequence[Path]) -> list[Path]:
    from nutsbolts.physics.diagram.figure import SUFFIXES

    def images_in(folder: Path) -> list[Path]:
        files = (p for p in folder.iterdir() if p.suffix.lower() in SUFFIXES and not p.name.startswith("."))
        if found := sorted(path for path in files if not path.name.endswith(OVERLAY_SUFFIX)):
            return found
        raise ValueError(f"{folder} holds no images ({', '.join(SUFFIXES)})")

    return list(dict.fromkeys(chain.from_iterable(images_in(p) if p.is_dir() else [p] for p in given)))


def for_each_image(paths: Sequence[Path], work: Callable[[Path], None]) -> None:
    """An image on which `work` raises ValueError is named and skipped, and counted in an error at the end."""
    skipped = 0
    for path in paths:
        try:
            work(path)
        except ValueError as error:
            typer.echo(f"Skipped: {error}", err=True)
            skipped += 1
    if skipped:
        raise ValueError(f"{skipped} of {len(paths)} images were skipped")
