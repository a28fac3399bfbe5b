"""One problem as a file, with what is known of it in a `.json` beside it: the items that a flow reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from nutsbolts.physics.answering.supervision import Truth
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.problem import Problem

SUFFIX = ".problem"
OWN = "own/"
"""Opens the names of the scores on our own problems, which are kept apart from those on the user's."""


@dataclass(frozen=True)
class ItemTruth(Truth):
    """`worked` answers are a labeller's: they are fitted where a part has no key, and never scored."""

    worked: Mapping[str, Quantity | str] = field(default_factory=dict)
    own: bool = False

    @property
    def fitted(self) -> Truth:
        return Truth({**self.worked, **self.answers}, self.statements)


@cache
def _problems() -> TypeAdapter[Problem]:
    """No constant, since `load` reaches it, and the memory address in it would enter every cache key."""
    return TypeAdapter(Problem)


_TRUTH = TypeAdapter(ItemTruth)


def write_item(path: Path, problem: Problem, truth: ItemTruth) -> Path | None:
    """`path` ends in `SUFFIX`. Returns the label file, if anything is known."""
    path.write_bytes(_problems().dump_json(problem))
    if truth == ItemTruth():
        return None
    label = path.with_suffix(".json")
    label.write_bytes(_TRUTH.dump_json(truth))
    return label


def read_item(path: Path) -> Problem:
    return _problems().validate_json(path.read_bytes())


def read_truth(path: Path) -> ItemTruth:
    return _TRUTH.validate_json(path.read_bytes())
