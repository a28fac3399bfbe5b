"""The cells of a file of votes, as classes. `named` are the classes' names, where they have any."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from nutsbolts.datasets.table_files import TableFile
from nutsbolts.labelling.fitted import MOST_CLASSES
from nutsbolts.solver.labelling.votes import ABSTAIN

_WORDS = dict.fromkeys(("", "abstain", "na", "n/a", "#n/a", "nan", "none", "null", "-"), ABSTAIN)
_WORDS |= {"false": 0, "true": 1}
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?")
_COUNTER_FROM = 10  # Rows.


def is_vote(word: str, named: Sequence[str]) -> bool:
    return _value(word, _known(named)) is not None


def column_classes(file: TableFile, name: str, named: Sequence[str]) -> NDArray[np.float32]:
    known, (words, index) = _known(named), file.distinct(name)
    values = [_value(word, known) for word in words]
    if None in values:
        code = values.index(None)
        fix = f"one of {', '.join(named)}" if named else "a number: name the --classes, or choose the --votes"
        raise file.fault(np.argmax(index == code), name, f"{words[code]!r:.60} is not {fix}")
    return np.array(values, np.float32)[index]


def count_classes(file: TableFile, cells: dict[str, NDArray[np.float32]]) -> int:
    """The number of classes, unless a stray value or a column of row numbers would decide it."""
    distinct = {name: np.unique(values) for name, values in cells.items()}
    for name, values in distinct.items():
        if len(values) == len(file.table) >= _COUNTER_FROM and values[-1] > 1:
            raise ValueError(
                f"{file.path}: no two cells of {name!r} are alike; choose the --votes, or give --classes"
            )
    used, count = set(np.concatenate(list(distinct.values())).tolist()), 2
    while count in used and count < MOST_CLASSES:
        count += 1
    for name, values in cells.items():
        for row in np.flatnonzero((values > count) & (values % 1 == 0)):
            cause = f"nothing has the class {count}; correct it, or give the number of --classes"
            raise file.fault(row, name, f"{values[row]:g} is out of range, as {cause}")
    return count


def _known(named: Sequence[str]) -> dict[str | float, int]:
    """Classes by their names, and by the value of a name that is a number, so that 2.0 is the class "2"."""
    return dict([*_WORDS.items(), *((_plain(name), number) for number, name in enumerate(named))])


def _plain(word: str) -> str | float:
    plain = word.casefold().replace("−", "-")
    return min(float(plain.replace(",", ".")), 1e30) if _NUMBER.fullmatch(plain) else plain


def _value(word: str, known: Mapping[str | float, int]) -> float | None:
    """A number is a class's place, unless other numbers are the names of classes."""
    plain = _plain(word)
    if isinstance(plain, str) or plain in known:
        return known.get(plain)
    renumbered = any(isinstance(name, float) and name != number for name, number in known.items())
    return None if renumbered and plain != ABSTAIN else plain
