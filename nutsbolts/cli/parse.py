"""`nutsbolts parse`: images to scene files and overlays."""

import json
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path
from typing import Annotated

import typer

OVERLAY_SUFFIX = ".overlay.png"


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
    for path, stem in zip(paths, _distinct_stems(paths), strict=True):
        target = out / f"{stem}.json"
        try:
            _check_replaceable(target)
            parsed = parser.parse(path)
        except ValueError as error:
            typer.echo(f"Skipped: {error}", err=True)
            skipped += 1
            continue
        parsed.save(target, path.name)
        parsed.overlay().save(out / f"{stem}{OVERLAY_SUFFIX}", compress_level=1)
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


def _distinct_stems(paths: Sequence[Path]) -> list[str]:
    """A repeated stem gets a number, such that no file system takes it for another input's."""
    reserved, seen, stems = {path.stem.casefold() for path in paths}, set[str](), []
    for path in paths:
        stem = path.stem
        if stem.casefold() in seen:
            numbered = (f"{path.stem}-{number}" for number in count(2))
            stem = next(name for name in numbered if name.casefold() not in reserved | seen)
        seen.add(stem.casefold())
        stems.append(stem)
    return stems


def _check_replaceable(target: Path) -> None:
    """Only an earlier parse may be written over: any other file there may be somebody's labels."""
    try:
        replaceable = not target.exists() or json.loads(target.read_bytes())["producer"] is not None
    except (ValueError, KeyError, TypeError):
        replaceable = False
    if not replaceable:
        raise ValueError(f"{target} exists and is not a parse; move it, or choose another --out")
