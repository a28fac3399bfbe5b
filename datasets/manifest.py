"""`manifest.csv`: the splits of files and folders, where their names don't say or say wrongly."""

import csv
import io
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath

from nutsbolts.datasets.splits import SPLITS, Split

MANIFEST_NAME = "manifest.csv"
COLUMNS = ("path", "split")
DELIMITERS = ",;\t"


def read_manifest(manifest: Path, files: Collection[Path], labels: Collection[Path]) -> dict[Path, Split]:
    """The split of each of `files` that a row covers. The row nearest to a file wins."""
    root = manifest.parent
    places = {file: [file, *file.parents[: len(file.relative_to(root).parts)]] for file in files}
    spellings: dict[str, set[Path]] = defaultdict(set)
    for place in {place for chain in places.values() for place in chain}:
        spellings[_folded(place.relative_to(root).as_posix())].add(place)

    assigned: dict[Path, Split] = {}
    for number, written, word in _rows(manifest):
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


def _rows(manifest: Path) -> Iterator[tuple[int, str, str]]:
    """The number, path and split of each row below the header that has either."""
    try:
        text = manifest.read_text(encoding="utf-8-sig")
        readings = [
            list(csv.reader(io.StringIO(text), delimiter=d, skipinitialspace=True)) for d in DELIMITERS
        ]
    except (OSError, UnicodeError, csv.Error) as error:
        raise ValueError(f"{manifest} can't be read: save it as CSV UTF-8 ({error})") from error
    for rows in readings:
        for top, header in enumerate(rows, start=1):
            headings = [cell.strip().lower() for cell in header]
            if set(COLUMNS) <= set(headings):
                for number, row in enumerate(rows[top:], start=top + 1):
                    cells = dict(zip(headings, row, strict=False))
                    path, split = (cells.get(column, "").strip() for column in COLUMNS)
                    if path or split:
                        yield number, path, split
                return
    raise ValueError(f"{manifest} needs a header row with the columns {' and '.join(COLUMNS)}")
