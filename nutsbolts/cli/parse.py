"""`nutsbolts parse`: images to scene files and overlays."""

import json
from collections.abc import Collection
from itertools import chain, count
from pathlib import Path
from typing import Annotated

import typer

from nutsbolts.cli.images import ImagesArgument, for_each_image, image_files
from nutsbolts.cli.options import DEFAULT_WORKSPACE, ModelOption, WorkspaceOption, model_folder
from nutsbolts.datasets.folder import OVERLAY_SUFFIX


def parse(
    images: ImagesArgument,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for each image's scene file and overlay.")
    ],
    model: ModelOption = None,
    profile: Annotated[str | None, typer.Option(help="default, or full for every approximator.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Print the reasons for each literal.")] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Parse diagrams into scene files, with a picture of each parse."""
    from nutsbolts.physics import DiagramParser

    paths = image_files(images)
    with model_folder(model, workspace) as folder:
        parser = DiagramParser(folder, profile=profile)
    out.mkdir(parents=True, exist_ok=True)
    stems = {path.stem.casefold() for path in paths}

    def write(path: Path) -> None:
        target = _target(path, out, stems)
        parsed = parser.parse(path)
        parsed.save(target, path)
        parsed.overlay().save(out / f"{target.stem}{OVERLAY_SUFFIX}", compress_level=1)
        scene = parsed.scene
        counts = f"{len(scene.elements)} elements, {len(scene.texts)} texts, {len(scene.literals)} literals"
        typer.echo(f"{target}: {f'no diagram: {parsed.reason}' if parsed.reason else counts}")
        for literal in parsed.literals if explain else ():
            typer.echo(parsed.explain(literal))

    for_each_image(paths, write)


def _target(image: Path, out: Path, stems: Collection[str]) -> Path:
    """`<stem>.json`, numbered if another image's parse has that name in any case. `stems` are all inputs'.

    Only an unedited parse of the same image is written over: any other file may be somebody's labels.
    """
    from nutsbolts.physics.scene_file import content_checksum

    present = {path.name.casefold(): path for path in out.iterdir()}
    numbered = (f"{image.stem}-{number}" for number in count(2))
    names = chain([image.stem], (name for name in numbered if name.casefold() not in stems))
    while earlier := present.get((name := f"{next(names)}.json").casefold()):
        try:
            document = json.loads(earlier.read_bytes())
            if document["origin"]["file"] != str(image.resolve()):
                continue
            if document["producer"] and document["checksum"] == content_checksum(document):
                return earlier
        except (ValueError, KeyError, TypeError):
            pass
        raise ValueError(f"{earlier} exists and is not an unedited parse; move it, or choose another --out")
    return out / name
