"""How learning reaches its shards, which may be in memory, on disk or on other machines.

Learning never holds a shard. It sends a step to each, and adds up the statistics that come back.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from numpy.typing import NDArray

from nutsbolts.solver.pipeline.graph import Graph

MOST_ROWS = 200_000
"""The candidates of one stage that a learner or a calibration is fitted to. Of more, it takes a sample."""

R = TypeVar("R")
T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Shards(Protocol[T_co]):
    def map(self, step: Callable[[T_co], R], among: Sequence[int] | None = None) -> Iterator[R]:
        """What a step returns for each shard, or for those numbered in `among`, in order. Take all of it.

        The step may run in another process, so it is a function or a `partial` of one, and returns little.
        Its only effects that last are on the `votes` of an `Evidence` and the `notes` of a `GraphShard`.
        """


@dataclass(frozen=True)
class InMemory(Generic[T]):
    shards: Sequence[T]

    def map(self, step: Callable[[T], R], among: Sequence[int] | None = None) -> Iterator[R]:
        return map(step, self.shards if among is None else (self.shards[number] for number in among))


@dataclass(frozen=True)
class GraphShard:
    """A graph while it is learned from.

    `notes` are what one step leaves for the next, such as the solution to start from. `memo` is for what
    can be worked out again from the graph and the notes: it may be emptied between any two steps.
    """

    graph: Graph
    notes: dict[str, NDArray[Any]] = field(default_factory=dict)
    memo: dict[str, Any] = field(default_factory=dict)


def apply(shards: Shards[T], step: Callable[[T], None]) -> None:
    """Run a step for its effect."""
    for _ in shards.map(step):
        pass
