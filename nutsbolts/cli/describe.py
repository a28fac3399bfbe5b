"""`nutsbolts describe`: images to alt text."""

from pathlib import Path
from typing import Annotated

import typer

from nutsbolts.cli.parse import _image_files


def describe(
    images: Annotated[
        list[Path], typer.Argument(metavar="IMAGE...", help="Image files, or folders of them.")
    ],
    model: Annotated[
        Path | None, typer.Option(help="A model that `run` wrote.", show_default="bundled")
    ] = None,
) -> None:
    """Describe diagrams in words, as alt text."""
    from nutsbolts.physics import DiagramParser

    paths = _image_files(images)
    parser = DiagramParser(model)
    skipped = 0
    for path in paths:
        try:
            text = parser.parse(path).describe()
        except ValueError as error:
            typer.echo(f"Skipped: {error}", err=True)
            skipped += 1
        else:
            typer.echo(text if images == [path] else f"{path}: {text}")
    if skipped:
        raise ValueError(f"{skipped} of {len(paths)} images were skipped")
