"""Read any folder as a data set: its items, their label files and their splits."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from nutsbolts.datasets.manifest import MANIFEST_NAME, read_manifest
from nutsbolts.datasets.splits import Split, split_by_name

LABEL_SUFFIX = ".json"
LABEL_TABLE = "labels.csv"
OVERLAY_SUFFIX = ".overlay.png"  # A picture of a prediction, perhaps of a held-out item, is no item.
WORKSPACE_MARKER = "mlflow.db"
SYSTEM_NAMES = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
_UNDECODED = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Entry:
    """An item. Its `id` is its path below the folder, with forward slashes; digests are SHA-256.

    Its labels are in the file `label`, or in its `cells` of a label table: pairs of a heading and a text.
    """

    id: str
    path: Path
    label: Path | None
    split: Split
    digest: str
    label_digest: str | None
    cells: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Skipped:
    path: Path
    reason: str


@dataclass(frozen=True)
class Folder:
    """The entries in order of id, and the files that were left out."""

    entries: tuple[Entry, ...]
    skipped: tuple[Skipped, ...]

    @property
    def fingerprint(self) -> str:
        """Changes with any id, content, label or split, but not when the folder moves."""
        facts = [(entry.id, entry.digest, entry.label_digest, entry.split) for entry in self.entries]
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def read_folder(
    root: Path, suffixes: Collection[str] | None, fingerprint: Callable[[Path], str] | None = None
) -> Folder:
    """As `scan_folder`, but a folder with no items is an error."""
    folder = scan_folder(root, suffixes, fingerprint)
    if not folder.entries:
        raise nothing_usable(root, suffixes, folder.skipped)
    return folder


def nothing_usable(root: Path, suffixes: Collection[str] | None, skipped: Sequence[Skipped]) -> ValueError:
    kinds = "" if suffixes is None else f" ({', '.join(sorted(suffixes))})"
    example = f"; {len(skipped)} skipped, such as {skipped[0].path}: {skipped[0].reason}" if skipped else ""
    return ValueError(f"{root} holds no usable files{kinds}{example}")


def scan_folder(
    root: Path, suffixes: Collection[str] | None, fingerprint: Callable[[Path], str] | None = None
) -> Folder:
    """Find the files below `root` with one of `suffixes`, or with None all but labels and the manifest.

    An item's label is the `.json` beside it with the same stem. Its split is the manifest's, else that of
    its name. A train item is skipped if a held-out one has the same bytes, or the same `fingerprint`.
    """
    skipped: list[Skipped] = []
    files = files_below(root, skipped)
    labels = _pair([path for path in files if not _is_table(path, root)], suffixes, skipped)
    splits = splits_of(root, files, {label for label in labels.values() if label})

    marks: dict[Path, tuple[str, ...]] = {}
    for path in labels:
        try:
            marks[path] = (file_digest(path), fingerprint(path)) if fingerprint else (file_digest(path),)
        except Exception as error:  # A caller's decoder may raise anything.
            skipped.append(Skipped(path, f"unreadable: {error}"))
    held_out = {mark: path for path in marks if splits[path] != "train" for mark in marks[path]}
    owners = _grouped(list(labels))

    entries = []
    for path, (digest, *_) in marks.items():
        label, split = labels[path], splits[path]
        originals = [held_out[mark] for mark in marks[path] if mark in held_out]
        rivals = [other.name for other in owners[path.with_suffix("")] if other != path]
        if split == "train" and originals:
            skipped.append(
                Skipped(path, f"a copy of the held-out {originals[0].relative_to(root).as_posix()}")
            )
        elif label and rivals:
            skipped.append(Skipped(path, f"shares the label file {label.name} with {', '.join(rivals)}"))
        else:
            try:
                label_digest = file_digest(label) if label else None
                entries.append(
                    Entry(path.relative_to(root).as_posix(), path, label, split, digest, label_digest)
                )
            except OSError as error:
                skipped.append(Skipped(path, f"its label file is unreadable: {error}"))

    skipped.sort(key=lambda each: each.path)
    return Folder(tuple(sorted(entries, key=lambda entry: entry.id)), tuple(skipped))


def list_items(data: Path, suffixes: Collection[str] | None) -> Folder:
    """One file, or all the items below a folder, to be predicted: with no labels, and all held out."""
    skipped: list[Skipped] = []
    if data.is_file():
        if suffixes is not None and data.suffix.lower() not in wanted_suffixes(suffixes):
            raise ValueError(f"{data} is no item: the pipeline takes {', '.join(sorted(suffixes))}")
        root, paths = data.parent, [data]
    else:
        files = [path for path in files_below(data, skipped) if not _is_table(path, data)]
        root, paths = data, list(_pair(files, suffixes, []))
    entries = []
    for path in paths:
        try:
            entries.append(
                Entry(path.relative_to(root).as_posix(), path, None, "test", file_digest(path), None)
            )
        except OSError as error:
            skipped.append(Skipped(path, f"unreadable: {error}"))
    return Folder(tuple(sorted(entries, key=lambda entry: entry.id)), tuple(skipped))


def wanted_suffixes(suffixes: Collection[str]) -> set[str]:
    return {f".{suffix.lower().removeprefix('.')}" for suffix in suffixes}


def files_below(root: Path, skipped: list[Skipped]) -> list[Path]:
    """The visible files. A folder that can't be read is added to `skipped`."""
    if not root.is_dir():
        raise ValueError(f"{root} is not a folder" if root.exists() else f"there is no folder {root}")
    if _is_workspace(root):
        raise ValueError(f"{root} is a workspace (it holds {WORKSPACE_MARKER}): keep the data apart from it")
    return list(_walk(root, skipped))


def splits_of(
    root: Path, files: Collection[Path], labels: Collection[Path] = (), dev_words: Collection[str] = ("dev",)
) -> dict[Path, Split]:
    """Each file's split: the manifest's, else that of its name. The manifest may not name `labels`."""
    manifest = next((path for path in files if _is_manifest(path, root)), None)
    listed = read_manifest(manifest, files, labels) if manifest else {}
    return {path: listed.get(path) or split_by_name(path, root, dev_words) for path in files}


def _is_manifest(path: Path, root: Path) -> bool:
    return path.parent == root and path.name.lower() == MANIFEST_NAME


def _is_table(path: Path, root: Path) -> bool:
    return _is_manifest(path, root) or path.name.lower() == LABEL_TABLE


def _is_workspace(folder: Path) -> bool:
    return (folder / WORKSPACE_MARKER).exists()


def _walk(folder: Path, skipped: list[Skipped], above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """The visible files below a folder. Links are followed, unless they lead back up."""
    real = folder.resolve()
    try:
        if real in above or _is_workspace(folder):
            return
        paths = [path for path in sorted(folder.iterdir()) if not path.name.startswith(".")]
        is_folder = {path: path.is_dir() for path in paths if path.name.lower() not in SYSTEM_NAMES}
    except OSError as error:
        skipped.append(Skipped(folder, f"unreadable: {error}"))
        return
    for path in is_folder:
        if _UNDECODED.search(path.name):
            skipped.append(Skipped(folder, f"the name {path.name!a} is not UTF-8; rename it"))
        else:
            yield from _walk(path, skipped, above | {real, *real.parents}) if is_folder[path] else [path]


def _grouped(files: Sequence[Path]) -> dict[Path, list[Path]]:
    """Files by folder and stem."""
    groups = defaultdict(list)
    for path in files:
        groups[path.with_suffix("")].append(path)
    return groups


def _pair(
    files: Sequence[Path], suffixes: Collection[str] | None, skipped: list[Skipped]
) -> dict[Path, Path | None]:
    """Each item's label file. A lone JSON file is an item if such are asked for, or there is nothing else."""
    present = {path.suffix.lower() for path in files}
    wanted = (present - {LABEL_SUFFIX} or present) if suffixes is None else wanted_suffixes(suffixes)
    labels: dict[Path, Path | None] = {}
    for group in _grouped(files).values():
        label = next((path for path in group if path.suffix.lower() == LABEL_SUFFIX), None)
        items = [path for path in group if path != label and path.suffix.lower() in wanted]
        items = [path for path in items if not path.name.endswith(OVERLAY_SUFFIX)]
        labels |= dict.fromkeys(items, label)
        if label and not items:
            if LABEL_SUFFIX in wanted:
                labels[label] = None
            else:
                skipped.append(Skipped(label, "a label file with no item of the same name beside it"))
    return labels


def file_digest(path: Path) -> str:
    if not path.is_file():
        raise OSError(f"{path.name} is a broken link, or not a regular file")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
