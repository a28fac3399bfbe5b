"""The documents of some files and folders, each with its split."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from nutsbolts.datasets.folder import Skipped, files_below, splits_of
from nutsbolts.datasets.relations.files import SUFFIXES, as_labelled, read_records, read_supplied
from nutsbolts.datasets.relations.records import Place, Record
from nutsbolts.datasets.splits import Split, split_by_name
from nutsbolts.relations.declaration import RelationType
from nutsbolts.relations.document import LabelledDocument

DEV_WORDS = ("dev", "devel", "development")
"""Corpora of relations spell the word out."""


class Case(NamedTuple):
    """`id` is the file's name, `#` and the document's id."""

    id: str
    place: Place
    split: Split
    labelled: LabelledDocument


class Corpus:
    """It is no dataclass, since Prefect would search each case."""

    def __init__(self, cases: Sequence[Case], skipped: Sequence[Skipped]) -> None:
        self.cases, self.skipped = cases, skipped

    @property
    def train(self) -> list[LabelledDocument]:
        return [case.labelled for case in self.cases if case.split == "train"]


def read_corpus(sources: Sequence[Path], relation: RelationType, mentions: Path | None = None) -> Corpus:
    """Every document. The file of `mentions` may lie in one of the folders, and is then none of them."""
    skipped: list[Skipped] = []
    found: list[tuple[str, Split, Record]] = []
    for path, (name, split) in _files(sources, mentions, skipped).items():
        if not (records := read_records(path)):
            skipped.append(Skipped(path, "it is empty"))
        found += [(name, split, record) for record in records]
    if not found:
        where, endings = ", ".join(map(str, sources)), ", ".join(SUFFIXES)
        cause = (
            f"{skipped[0].path}: {skipped[0].reason}"
            if skipped
            else f"a folder's files must end in one of {endings}"
        )
        raise ValueError(f"there are no documents in {where}; {cause}")
    supplied = None if mentions is None else read_supplied(mentions, [record for _, _, record in found])
    cases = [
        Case(f"{name}#{record.id}", record.place, split, as_labelled(record, relation, supplied))
        for name, split, record in found
    ]
    return Corpus(cases, skipped)


def without_copies(corpus: Corpus) -> Corpus:
    """Less each train document that has the words of a held-out one."""
    held_out = {_words(case): case.id for case in corpus.cases if case.split != "train"}
    cases, skipped = [], list(corpus.skipped)
    for case in corpus.cases:
        if case.split == "train" and (original := held_out.get(_words(case))):
            skipped.append(
                Skipped(case.place.path, f"line {case.place.line}: a copy of the held-out {original}")
            )
        else:
            cases.append(case)
    return Corpus(cases, skipped)


def _words(case: Case) -> str:
    return " ".join(case.labelled.document.text.casefold().split())


def _files(
    sources: Sequence[Path], mentions: Path | None, skipped: list[Skipped]
) -> dict[Path, tuple[str, Split]]:
    """Each file once, with its split and a name that no other has."""
    files: dict[Path, tuple[str, Split]] = {}
    seen, names = set[Path](), set[str]()
    for source in sources:
        if source.is_dir():
            splits = splits_of(source, files_below(source, skipped), dev_words=DEV_WORDS)
            own = {
                path: (path.relative_to(source).as_posix(), split)
                for path, split in splits.items()
                if path.suffix.lower() in SUFFIXES and not (mentions and path.resolve() == mentions.resolve())
            }
        else:
            own = {source: (source.name, split_by_name(source, source.parent, DEV_WORDS))}
        for path, (name, split) in own.items():
            if path.resolve() not in seen:
                files[path] = path.as_posix() if name in names else name, split
                seen.add(path.resolve())
                names.add(name)
    return files
