"""The unit of work: a few items of one split, and what is known of them so far."""

from collections.abc import Sequence
from typing import Any

from nutsbolts.datasets.folder import Entry, Skipped
from nutsbolts.datasets.splits import Split
from nutsbolts.solver.pipeline.labels import Labels
from nutsbolts.solver.pipeline.polling import Poll

SHARD_SIZE = 16


class Shard:
    """Tasks fill in `items`, `labels` and `polls`, by item id; and `ignored`, labels' keys that are no stage.

    It is no dataclass, since Prefect would search every candidate of one for futures, on each call.
    """

    def __init__(self, split: Split, number: int, entries: Sequence[Entry]) -> None:
        self.split = split
        self.name = f"{split}-{number:03}"
        self.number = number
        self.entries = list(entries)
        self.skipped: list[Skipped] = []
        self.ignored: set[str] = set()
        self.items: dict[str, Any] = {}
        self.labels: dict[str, Labels] = {}
        self.polls: dict[str, dict[str, Poll[Any]]] = {}

    def unloaded(self) -> "Shard":
        """Another shard of the same entries, of which nothing is known yet."""
        return Shard(self.split, self.number, self.entries)

    def release(self) -> None:
        """Forget the items and the learners' features, which are most of the memory."""
        self.items.clear()
        for polls in self.polls.values():
            for poll in polls.values():
                poll.features.clear()


def cache_digest(entry: Entry) -> str:
    """`load` is given the path, so an item may depend on its file's name as well as its content."""
    return f"{entry.digest} {entry.path.name}"


def sharded(entries: Sequence[Entry], split: Split) -> list[Shard]:
    own = [entry for entry in entries if entry.split == split]
    starts = range(0, len(own), SHARD_SIZE)
    return [Shard(split, number, own[start : start + SHARD_SIZE]) for number, start in enumerate(starts)]
