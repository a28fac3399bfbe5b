"""A step of a pipeline: what its values are, and which approximators vote on them."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypedDict, TypeVar, Unpack, overload

from nutsbolts.solver.pipeline.approximator import Approximator, Function, Role, Scope, stages_read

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
    """

    name: str
    version: str
    scope: Scope
    batch: bool
    held_out: Function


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

    def kind_of(self, value: object) -> str:
        return str(self.kind(value)) if self.kind else ""

    def agreement(self, label: object, candidate: object) -> float:
        """Above 0 where a candidate counts as the labelled value; the higher, the better."""
        compare = self.match or self.same
        return float(compare(label, candidate) if compare else label == candidate)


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
        stage, scope = self.stage, options.get("scope")
        name = options.get("name", getattr(function, "__name__", ""))
        if not name or name == "<lambda>":
            raise ValueError(f"a {self.role} of stage {stage.name!r} has no name; give it `name=`")
        if name in stage.approximators:
            raise ValueError(f"stage {stage.name!r} already has a {name!r}; give this one another `name=`")
        if scope is not None and not callable(scope) and stage.kind is None:
            raise ValueError(f"{stage.name}/{name} has a scope of kinds, but its stage has no `kind`")
        try:
            reads = stages_read(function, self.role, stage.after)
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
        )
        return function
