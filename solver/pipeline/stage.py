"""A step of a pipeline: what its values are, and which approximators vote on them."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from numbers import Real
from os import PathLike
from typing import Any, TypedDict, TypeVar, Unpack, overload

import pandas as pd

from nutsbolts.solver.pipeline.approximator import Approximator, Function, Role, Scope, stages_read
from nutsbolts.solver.pipeline.vote_table import VoteTable, listed_values, listed_vote, read_votes

F = TypeVar("F", bound=Function)
Key = Callable[[Any], Hashable | None]
Support = Callable[[Mapping[str, float], Mapping[str, float]], float]


class Options(TypedDict, total=False):
    """What may be said of an approximator when it is added.

    name: Its name in tables and saved models; by default the function's.
    version: Change it when the approximator changes for a reason that isn't in its code, such as a new model
        file. Cached votes, and saved trust, are for one version.
    scope: The kinds that it knows, or a test of a candidate. It abstains on all others.
    batch: A judge or learner takes all of an item's candidates, and returns a list.
    held_out: Stands in for it while fitting. A tool that was trained on the same items uses this to give its
        out-of-fold votes.
    fit: Trains a proposer or a judge. `fit(examples)` is given a list of `Example`s, and returns numbers,
        strings and arrays in plain containers. The approximator takes that as its parameter `state`.
    timeout: The seconds that it may spend on one item, in place of the pipeline's; None for no limit.
    """

    name: str
    version: str
    scope: Scope
    batch: bool
    held_out: Function
    fit: Function
    timeout: float | None


@dataclass(eq=False)
class Stage:
    """Made by `Pipeline.stage`, which describes the fields."""

    name: str
    after: tuple[str, ...]
    same: Callable[[Any, Any], bool] | None
    match: Callable[[Any, Any], float] | None
    merge: Callable[[Sequence[Any]], Hashable] | None
    kind: Callable[[Any], str] | None
    value_type: Any
    exactly_one: Key | bool
    at_most_one: Key | bool
    support: Support | None
    plausible: float
    approximators: dict[str, Approximator] = field(default_factory=dict)
    tune_threshold: bool = False

    @property
    def proposer(self) -> "Adder":
        """Adds `function(item, <earlier stages>)`, which returns values, or a dict of values and votes."""
        return Adder(self, Role.PROPOSER)

    @property
    def judge(self) -> "Adder":
        """Adds `function(item, candidate, <earlier stages>)`, which returns a vote in [0, 1], or None."""
        return Adder(self, Role.JUDGE)

    @property
    def learner(self) -> "Adder":
        """Adds a judge that is fitted to the labels. Its function returns a dict of numeric features."""
        return Adder(self, Role.LEARNER)

    def remove(self, name: str) -> None:
        """Take out the approximator of this name."""
        if self.approximators.pop(name, None) is None:
            raise ValueError(f"stage {self.name!r} has no {name!r}; it has {list(self.approximators)}")

    def with_role(self, role: Role) -> list[Approximator]:
        return [approximator for approximator in self.approximators.values() if approximator.role is role]

    def opening(self) -> "Stage | None":
        """The part of the stage that is polled before its trained judges, if it has any."""
        if not any(voter.fit for voter in self.with_role(Role.JUDGE)):
            return None
        first = [*self.with_role(Role.PROPOSER), *(v for v in self.with_role(Role.JUDGE) if not v.fit)]
        return replace(self, approximators={voter.name: voter for voter in first})

    def kind_of(self, value: object) -> str:
        return str(self.kind(value)) if self.kind else ""

    def agreement(self, label: object, candidate: object) -> float:
        """Above 0 where a candidate counts as the labelled value; the higher, the better."""
        return float((self.match or self.same or _equal)(label, candidate))


def checked_timeout(seconds: float | None) -> float:
    """Infinite for None."""
    if seconds is None:
        return math.inf
    if not isinstance(seconds, Real) or not float(seconds) > 0:
        raise ValueError(f"a timeout is a number of seconds above 0, or None, not {seconds!r}")
    return float(seconds)


def _equal(label: Any, candidate: Any) -> bool:
    """A number also equals a text that spells it, since spreadsheets turn the one into the other.

    >>> _equal(12.9, "12.90"), _equal("12.9", "12.90")
    (True, False)
    """
    if isinstance(label, str) != isinstance(candidate, str):
        with suppress(ArithmeticError):
            if all(isinstance(side, str | Real | Decimal) for side in (label, candidate)):
                return Decimal(str(label)) == Decimal(str(candidate))
    return bool(label == candidate)


@dataclass(frozen=True)
class Adder:
    """A decorator, with or without `Options`, that adds a function to a stage and returns it unchanged."""

    stage: Stage
    role: Role

    @overload
    def __call__(self, function: F, /, **options: Unpack[Options]) -> F: ...
    @overload
    def __call__(self, /, **options: Unpack[Options]) -> Callable[[F], F]: ...
    def __call__(self, function: F | None = None, /, **options: Unpack[Options]) -> F | Callable[[F], F]:
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"unknown option {min(unknown)!r}; there are {sorted(Options.__optional_keys__)}")
        if function is None:
            return partial(self, **options)
        self._add(function, options)
        return function

    def table(
        self,
        votes: pd.DataFrame | str | PathLike[str],
        *,
        name: str | None = None,
        version: str = "",
        scope: Scope | None = None,
    ) -> None:
        """Add approximators whose votes are ready-made, in a DataFrame or a CSV or Parquet file.

        The columns are `item`, `value`, `vote` (1 if there is no such column), and `approximator` unless
        `name` is given. An item is named by its key in a dict of items, its text, or the end of its path.
        """
        if self.role is Role.LEARNER:
            raise ValueError("a table holds votes, so it is a proposer or a judge, and not a learner")
        agreement = self.stage.match or self.stage.same or _equal
        function: Function = listed_values if self.role is Role.PROPOSER else partial(listed_vote, agreement)
        scoped: Options = {} if scope is None else {"scope": scope}
        for voter, table in read_votes(votes, name, self.stage.value_type).items():
            self._add(function, {"name": voter, "version": version, **scoped}, table)

    def _add(self, function: Function, options: Options, table: VoteTable | None = None) -> None:
        stage, scope = self.stage, options.get("scope")
        name = options.get("name", getattr(function, "__name__", ""))
        if not name or name == "<lambda>":
            raise ValueError(f"a {self.role} of stage {stage.name!r} has no name; give it `name=`")
        if name in stage.approximators:
            raise ValueError(f"stage {stage.name!r} already has a {name!r}; give this one another `name=`")
        if scope is not None and not callable(scope) and stage.kind is None:
            raise ValueError(f"{stage.name}/{name} has a scope of kinds, but its stage has no `kind`")
        try:
            fit = options.get("fit")
            if fit and (self.role is Role.LEARNER or "held_out" in options):
                raise ValueError("`fit` is for a proposer or a judge, and takes the place of `held_out`")
            timeout = checked_timeout(options["timeout"]) if "timeout" in options else None
            reads = stages_read(function, self.role, stage.after, fit is not None or table is not None)
        except ValueError as error:
            raise ValueError(f"{stage.name}/{name}: {error}") from None
        stage.approximators[name] = Approximator(
            name,
            self.role,
            function,
            reads,
            version=str(options.get("version", "")),
            scope={scope} if isinstance(scope, str) else scope,
            batch=options.get("batch", False),
            held_out=options.get("held_out"),
            fit=fit,
            timeout=timeout,
            table=table,
        )
