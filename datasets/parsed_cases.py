"""Our model-labelled parses: of the problems in a corpus, and of problems of our own that can join it."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from nutsbolts.datasets.corpus import Case, Corpus
from nutsbolts.datasets.parses import FOLDER, LabelledParse, read_parses
from nutsbolts.physics.answering.item_files import ItemTruth
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.problem import Problem
from nutsbolts.physics.text.alignment import same_amount
from nutsbolts.physics.text.passage import Passage

ANSWERED, UNANSWERED = "own-*.txt", "wording-*.txt"
FEWEST_KEYS = 200
"""Of keyed parts. With fewer, the judge of answers and its confidence are too poorly fitted to use."""
FEWEST_PARSES = 100
"""Of parsed problems, which are the only labels of the text's stages."""

_FILES = {"train": "train-*.txt", "dev": "dev.txt"}
_OPENSTAX_ID = re.compile(r"m\d+-.+")
_LIBRARY = "question-library"
_NUMBER = re.compile(r"[\d.,]+")


def with_parse(case: Case) -> Case:
    """With our parse of it, if there is one for its split. Only train gets the labeller's answers."""
    is_ours_to_label = _OPENSTAX_ID.fullmatch(case.problem.id) or case.source == _LIBRARY
    if not is_ours_to_label or case.split not in _FILES:
        return case
    parse = _parses(FOLDER, _FILES[case.split]).get(case.problem.id)
    if parse is None or not _describes(parse, Passage(case.problem)):
        return case
    worked = parse.answers if case.split == "train" else {}
    return replace(case, truth=replace(case.truth, statements=parse.statements, worked=worked))


def own_cases(files: str) -> Iterator[Case]:
    """Our own problems, of `ANSWERED` or `UNANSWERED`, in one fixed order that mixes their topics."""
    parses = _parses(FOLDER, files)
    for name in sorted(parses, key=lambda name: zlib.crc32(name.encode())):
        parse = parses[name]
        problem = Problem(parse.text, (), tuple(parse.choices.items()), name)
        truth = ItemTruth(parse.answers, parse.statements, own=True)
        yield Case(f"nutsbolts#{name}", "train", problem, truth, "nutsbolts", FOLDER, name)


def top_up(corpus: Corpus) -> None:
    """Add our own problems until the train split has `FEWEST_KEYS` and `FEWEST_PARSES`."""
    keys = sum(len(case.truth.fitted.answers) for case in corpus.train)
    parsed = sum(case.truth.statements is not None for case in corpus.train)
    for case in own_cases(ANSWERED):
        if keys >= FEWEST_KEYS and parsed >= FEWEST_PARSES:
            return
        if corpus.add(case):
            keys, parsed = keys + len(case.truth.answers), parsed + 1


@cache
def _parses(folder: Path, files: str) -> dict[str, LabelledParse]:
    return read_parses(sorted(folder.glob(files)))


def _describes(parse: LabelledParse, passage: Passage) -> bool:
    """Whether the text has each amount. Its digits will do, so that what we misread is still scored."""
    text = " ".join([passage.plain, *(option for _, option in passage.choices)])
    written = set(map(_digits, _NUMBER.findall(text)))
    return all(
        _digits(f"{amount.value:.12e}".partition("e")[0]) in {*written, ""}
        or any(same_amount(amount, mention.amount) for mention in passage.mentions)
        for amount in (statement.amount for statement in parse.statements)
        if isinstance(amount, Quantity)
    )


def _digits(number: str) -> str:
    """Less the zeros at either end.

    >>> _digits("0.0250"), _digits("2,500")
    ('25', '25')
    """
    return re.sub(r"\D", "", number).strip("0")
