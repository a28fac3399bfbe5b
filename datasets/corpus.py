"""All the problems of a data set, from its problem files and its books, each with its split."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nutsbolts.datasets.cnxml import is_book, read_book
from nutsbolts.datasets.folder import Skipped, files_below, splits_of
from nutsbolts.datasets.problems import Record, read_problems
from nutsbolts.datasets.splits import Split, split_by_name
from nutsbolts.physics.answering.item_files import ItemTruth
from nutsbolts.physics.problem import Problem
from nutsbolts.physics.text.passage import Passage

PROBLEMS_SUFFIX = ".jsonl"


@dataclass(frozen=True)
class Case:
    """A problem, and what is known of it. Its `id` is `<file or book>#<the problem's id>`.

    `place` says where in `path` it is.
    """

    id: str
    split: Split
    problem: Problem
    truth: ItemTruth
    source: str
    path: Path
    place: str

    @cached_property
    def marks(self) -> list[tuple[str, str]]:
        """What gives a copy away. An id that is only the line's number, as a missing one is, does not."""
        numbered = self.place == f"line {self.problem.id}"
        return [("text", Passage(self.problem).plain.casefold()), *[("id", self.problem.id)] * (not numbered)]

    def skipped(self, reason: str) -> Skipped:
        return Skipped(self.path, f"{self.place}: {reason}")


class Corpus:
    """No train case is a copy of a held-out one. It is no dataclass, since Prefect would search each case."""

    def __init__(self, cases: Iterable[Case] = (), skipped: Iterable[Skipped] = ()) -> None:
        cases = list(cases)
        self._held_out = {mark: case.id for case in cases if case.split != "train" for mark in case.marks}
        self.cases: list[Case] = []
        self.skipped = list(skipped)
        for case in cases:
            self.add(case)

    def add(self, case: Case) -> bool:
        """Whether it was taken. A copy of a held-out case is added to `skipped` instead."""
        if case.split == "train" and self._held_out:
            for mark in filter(self._held_out.__contains__, case.marks):
                self.skipped.append(case.skipped(f"has the {mark[0]} of the held-out {self._held_out[mark]}"))
                return False
        self.cases.append(case)
        return True

    @property
    def train(self) -> list[Case]:
        return [case for case in self.cases if case.split == "train"]


def read_corpus(data: Path) -> Corpus:
    """The problems of a problem file, or of the problem files and books in a folder, which may be a book.

    A book's problem is left out if a file or an earlier book has it in the same split.
    """
    if data.is_file():
        root, splits = data.parent, {data: split_by_name(data, data)}
    else:
        root, splits = data, splits_of(data, files_below(data, []))
    skipped: list[Skipped] = []
    files = [path for path in splits if path.suffix.lower() == PROBLEMS_SUFFIX]
    cases = [case for file in files for case in _of_file(file, root, splits[file], skipped)]
    folders = dict.fromkeys(path.parents[1] for path in splits if path.parent.name == "collections")
    for book in (folder for folder in folders if folder.is_relative_to(data) and is_book(folder)):
        known = {(case.split, mark) for case in cases for mark in case.marks}
        found = _of_book(book, root, splits, skipped)
        cases += [case for case in found if known.isdisjoint((case.split, mark) for mark in case.marks)]
    return Corpus(cases, skipped)


def _of_file(file: Path, root: Path, split: Split, skipped: list[Skipped]) -> list[Case]:
    try:
        records, malformed = read_problems(file)
        if not records:
            raise ValueError(malformed[0].reason)
    except (OSError, ValueError) as error:
        skipped.append(Skipped(file, f"not a problem file: {str(error).replace(str(file), 'it')}"))
        return []
    skipped += malformed
    return [_case(record, file.relative_to(root).as_posix(), file, split) for record in records]


def _of_book(book: Path, root: Path, splits: Mapping[Path, Split], skipped: list[Skipped]) -> Iterator[Case]:
    """A problem has the split of its module's file."""
    records, unreadable = read_book(book)
    skipped += unreadable
    name = book.resolve().name if book == root else book.relative_to(root).as_posix()
    for record in records:
        module = book / "modules" / record.origin.rpartition(", ")[0]
        yield _case(record, name, module, splits.get(module) or split_by_name(module, root))


def _case(record: Record, within: str, path: Path, split: Split) -> Case:
    problem, place = record.problem, record.origin.rpartition(", ")[2]
    return Case(
        f"{within}#{problem.id}", split, problem, ItemTruth(record.answers), record.source, path, place
    )
