"""One imperfect tool of a stage."""

import inspect
from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import Any

from nutsbolts.solver.pipeline.vote_table import VoteTable

Function = Callable[..., Any]
Scope = Collection[str] | Callable[[Any], bool]
"""The kinds of candidate that an approximator knows about, or a test of a candidate."""

STATE = "state"
"""The parameter by which an approximator takes what its `fit` returned."""


class Role(StrEnum):
    PROPOSER = "proposer"
    JUDGE = "judge"
    LEARNER = "learner"


@dataclass(frozen=True)
class Approximator:
    """`reads` names the earlier stages whose candidates `function` takes.

    `timeout` is None where the pipeline's applies, and infinite for no limit.
    """

    name: str
    role: Role
    function: Function
    reads: tuple[str, ...]
    version: str
    scope: Scope | None
    batch: bool
    held_out: Function | None
    fit: Function | None = None
    timeout: float | None = None
    table: VoteTable | None = None

    @property
    def takes_state(self) -> bool:
        return self.fit is not None or self.table is not None

    def covers(self, value: object, kind: str) -> bool:
        if self.scope is None:
            return True
        return bool(self.scope(value)) if callable(self.scope) else kind in self.scope


def package_of(function: object) -> str:
    while isinstance(function, partial):
        function = function.func
    return str(getattr(function, "__module__", "")).partition(".")[0]


def stages_read(
    function: Function, role: Role, earlier: Collection[str], takes_state: bool = False
) -> tuple[str, ...]:
    """The earlier stages that a function names among its parameters."""
    given = ["the item"] if role is Role.PROPOSER else ["the item", "the candidate"]
    parameters = list(inspect.signature(function).parameters.values())
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    if len(named) < len(given) and len(named) == len(parameters):
        raise ValueError(f"a {role} must take {' and '.join(given)}")
    further = named[len(given) :]
    if takes_state:
        if all(parameter.name != STATE for parameter in further):
            raise ValueError(f"after {' and '.join(given)}, it must take `{STATE}`: what `fit` returned")
        further = [parameter for parameter in further if parameter.name != STATE]
    for parameter in further:
        if parameter.name not in earlier and parameter.default is parameter.empty:
            raise ValueError(
                f"the parameter {parameter.name!r} is not an earlier stage: after {' and '.join(given)}, "
                f"a {role} may take {sorted(earlier) or 'nothing'}; add the stage to `after`"
            )
    return tuple(p.name for p in further if p.name in earlier)
