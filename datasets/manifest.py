"""`manifest.csv`: the splits of files and folders, where their names don't say or say wrongly."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from nutsbolts.datasets.splits import SPLITS, Split

MANIFEST_NAME = "manifest.csv"
COLUMNS = ("path", "split")


def read_manifest(manifest: Path, files: Collection[Path], labels: Collection[Path]) -> dict[Path, Split]:
    """The split of each of `files` that a row covers. The row nearest to a file wins."""
    from nutsbolts.solver.pipeline.sheet import read_sheet  # It imports Arrow, which `--help` can't wait for.

    root = manifest.parent
    places = {file: [file, *file.parents[: len(file.relative_to(root).parts)]] for file in files}
    spellings: dict[str, set[Path]] = defaultdict(set)
    for place in {place for chain in places.values() for place in chain}:
        spellings[_folded(place.relative_to(root).as_posix())].add(place)

    assigned: dict[Path, Split] = {}
    for number, cells in read_sheet(manifest, COLUMNS).items():
        written, word = (cells[column] for column in COLUMNS)
        if not (written or word):
            continue
        row = f"{manifest}, row {number}"
        split = next((split for split in SPLITS if split == word.lower()), None)
        if split is None:
            raise ValueError(f"{row}: the split {word!r} is not one of {', '.join(SPLITS)}")
        name = PurePosixPath(written.replace("\\", "/")).as_posix()
        found = spellings.get(_folded(name)) if written else None
        if not found:
            raise ValueError(f"{row}: {written!r} is not a file, or a folder with files, below {root}")
        for place in found & {root / name} or found:
            if place in labels:
                raise ValueError(f"{row}: {written!r} is a label file: name its item instead")
            if assigned.setdefault(place, split) != split:
                raise ValueError(f"{row}: an earlier row puts {written!r} in {assigned[place]}")
    # Outermost first, so that a nearer row overwrites it.
    return {file: assigned[place] for file in files for place in reversed(places[file]) if place in assigned}


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
