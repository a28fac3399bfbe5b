"""`labels.csv`: the labels of the items in its folder and below, a column per stage."""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nutsbolts.datasets.folder import LABEL_TABLE, Entry, Folder, Skipped, files_below
from nutsbolts.solver.pipeline.sheet import read_sheet
from nutsbolts.solver.pipeline.vote_table import item_names

_ITEM = "item"


def with_label_tables(root: Path, folder: Folder) -> Folder:
    """Give entries their `cells`. A row that names none is skipped, and one that names two is refused."""
    cells: dict[str, list[tuple[str, str]]] = defaultdict(list)
    skipped = list(folder.skipped)
    for table in (path for path in files_below(root, []) if path.name.lower() == LABEL_TABLE):
        named = _by_name(table.parent, folder.entries)
        for number, row in read_sheet(table, [_ITEM]).items():
            found = named.get(_folded(name := row.pop(_ITEM)), [])
            if len(found) > 1:
                both = f"{found[0].id} and {found[1].id}"
                raise ValueError(f"{table}, row {number}: {name!r} names both {both}; give more of its path")
            if found:
                cells[found[0].id] += [(heading, cell) for heading, cell in row.items() if cell]
            else:
                skipped.append(Skipped(table, f"row {number}: {name!r} is not among the usable items"))
    return Folder(tuple(_with_cells(entry, cells[entry.id]) for entry in folder.entries), tuple(skipped))


def _by_name(folder: Path, entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    """An entry's whole path below the folder names it alone, though it may be the end of another's."""
    below = {entry.path.relative_to(folder): entry for entry in entries if entry.path.is_relative_to(folder)}
    endings, whole = defaultdict(list), defaultdict(list)
    for path, entry in below.items():
        whole[_folded(path.as_posix())].append(entry)
        for name in set(map(_folded, item_names(None, path))):
            endings[name].append(entry)
    return endings | whole


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().replace("\\", "/").removeprefix("./")


def _with_cells(entry: Entry, cells: Sequence[tuple[str, str]]) -> Entry:
    if not cells:
        return entry
    digest = hashlib.sha256(ascii([entry.label_digest, cells]).encode()).hexdigest()
    return replace(entry, cells=tuple(dict.fromkeys(cells)), label_digest=digest)
