"""`nutsbolts parse`: images to scene files and overlays."""

import json
from collections.abc import Collection, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Annotated

import typer

from nutsbolts.datasets.folder import OVERLAY_SUFFIX


def parse(
    images: Annotated[
        list[Path], typer.Argument(metavar="IMAGE...", help="Image files, or folders of them.")
    ],
    out: Annotated[Path, typer.Option(help="The folder for each image's scene file and overlay.")],
    model: Annotated[
        Path | None, typer.Option(help="A model that `run` wrote.", show_default="bundled")
    ] = None,
    profile: Annotated[str | None, typer.Option(help="default, or full for every approximator.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Print the reasons for each literal.")] = False,
) -> None:
    """Parse diagrams into scene files, with a picture of each parse."""
    from nutsbolts.physics import DiagramParser

    paths = _image_files(images)
    parser = DiagramParser(model, profile=profile)
    out.mkdir(parents=True, exist_ok=True)
    skipped = 0
    stems = {path.stem.casefold() for path in paths}
    for path in paths:
        try:
            target = _target(path, out, stems)
            parsed = parser.parse(path)
        except ValueError as error:
            typer.echo(f"Skipped: {error}", err=True)
            skipped += 1
            continue
        parsed.save(target, path)
        parsed.overlay().save(out / f"{target.stem}{OVERLAY_SUFFIX}", compress_level=1)
        scene = parsed.scene
        counts = f"{len(scene.elements)} elements, {len(scene.texts)} texts, {len(scene.literals)} literals"
        typer.echo(f"{target}: {f'no diagram: {parsed.reason}' if parsed.reason else counts}")
        for literal in parsed.literals if explain else ():
            typer.echo(parsed.explain(literal))
    if skipped:
        raise ValueError(f"{skipped} of {len(paths)} images were skipped")


def _image_files(given: Sequence[Path]) -> list[Path]:
    from nutsbolts.physics.diagram.figure import SUFFIXES

    def images_in(folder: Path) -> list[Path]:
        files = (p for p in folder.iterdir() if p.suffix.lower() in SUFFIXES and not p.name.startswith("."))
        if found := sorted(path for path in files if not path.name.endswith(OVERLAY_SUFFIX)):
            return found
        raise ValueError(f"{folder} holds no images ({', '.join(SUFFIXES)})")

    return list(dict.fromkeys(chain.from_iterable(images_in(p) if p.is_dir() else [p] for p in given)))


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
