"""One problem as a file, with what is known of it in a `.json` file beside it: the items that a flow reads."""

from pathlib import Path

from pydantic import TypeAdapter

from nutsbolts.physics.answering.supervision import Truth
from nutsbolts.physics.problem import Problem

SUFFIX = ".problem"

_PROBLEM, _TRUTH = TypeAdapter(Problem), TypeAdapter(Truth)


def write_item(path: Path, problem: Problem, truth: Truth) -> None:
    """`path` ends in `SUFFIX`."""
    path.write_bytes(_PROBLEM.dump_json(problem))
    if truth != Truth():
        path.with_suffix(".json").write_bytes(_TRUTH.dump_json(truth))


def read_item(path: Path) -> Problem:
    return _PROBLEM.validate_json(path.read_bytes())


def read_truth(path: Path) -> Truth:
    return _TRUTH.validate_json(path.read_bytes())
