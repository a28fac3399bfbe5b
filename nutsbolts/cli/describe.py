"""`nutsbolts describe`: images to alt text."""

from pathlib import Path

import typer

from nutsbolts.cli.images import ImagesArgument, ModelOption, for_each_image, image_files


def describe(images: ImagesArgument, model: ModelOption = None) -> None:
    """Describe diagrams in words, as alt text."""
    from nutsbolts.physics import DiagramParser

    paths = image_files(images)
    parser = DiagramParser(model)

    def say(path: Path) -> None:
        text = parser.parse(path).describe()
        typer.echo(text if images == [path] else f"{path}: {text}")

    for_each_image(paths, say)
