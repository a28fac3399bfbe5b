"""`nutsbolts describe`: images to alt text."""

from pathlib import Path

import typer

from nutsbolts.cli.images import ImagesArgument, for_each_image, image_files
from nutsbolts.cli.options import DEFAULT_WORKSPACE, ModelOption, WorkspaceOption, model_folder


def describe(
    images: ImagesArgument, model: ModelOption = None, workspace: WorkspaceOption = DEFAULT_WORKSPACE
) -> None:
    """Describe diagrams in words, as alt text."""
    from nutsbolts.physics import DiagramParser

    paths = image_files(images)
    with model_folder(model, workspace) as folder:
        parser = DiagramParser(folder)

    def say(path: Path) -> None:
        text = parser.parse(path).describe()
        typer.echo(text if images == [path] else f"{path}: {text}")

    for_each_image(paths, say)
