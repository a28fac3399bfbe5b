"""Labels that miss a candidate only by how they are spelt, which would make the right candidate false."""

import unicodedata
import warnings
from collections.abc import Collection, Iterable
from decimal import Decimal, InvalidOperation

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.labels import Labels
from nutsbolts.solver.pipeline.polling import Polls

NearMiss = tuple[str, int, str, str]
"""A stage, how many of its labels nearly match a candidate, and the first such label and candidate."""


def warn_of_near_misses(pipeline: Blueprint, items: Collection[tuple[Polls, Labels]]) -> None:
    warn_of(near_misses(pipeline, items))


def near_misses(pipeline: Blueprint, items: Collection[tuple[Polls, Labels]]) -> list[NearMiss]:
    found = []
    for name, stage in pipeline.stages.items():
        if stage.same or stage.match:
            continue
        pairs: list[tuple[str, str]] = []
        for polls, labels in items:
            true, values = labels[name].true if name in labels else (), polls[name].values
            if missed := [label for label in true if isinstance(label, str) and label not in values]:
                alike = {_loosely(value): value for value in values if isinstance(value, str)}
                pairs += [(label, alike[_loosely(label)]) for label in missed if _loosely(label) in alike]
        if pairs:
            found.append((name, len(pairs), *pairs[0]))
    return found


def warn_of(misses: Iterable[NearMiss]) -> None:
    """Only the user can tell whether "1.1" is "1.10", so such labels are named and not matched."""
    by_stage: dict[str, tuple[int, str, str]] = {}
    for name, count, label, value in misses:
        before, label, value = by_stage.get(name, (0, label, value))
        by_stage[name] = before + count, label, value
    for name, (count, label, value) in by_stage.items():
        warnings.warn(
            f"{count} of the labels of {name!r} differ from a candidate only in spelling, as "
            f"{label!a} does from {value!a}, and so make it false; mend them, or set `match`",
            stacklevel=1,
        )


def _loosely(text: str) -> object:
    """What is left of a text once spacing, Unicode forms and a number's format are set aside.

    >>> _loosely("12,9") == _loosely("12.90"), _loosely(" a\\xa0b") == _loosely("a b")
    (True, True)
    """
    plain = " ".join(unicodedata.normalize("NFKC", text).split())
    try:
        number = Decimal(plain.replace(",", "."))
    except InvalidOperation:
        return plain
    return number if number.is_finite() else plain
