"""Shards that stay on disk while they are learned from, so that any worker can take any step."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from nutsbolts.solver.pipeline.evidence import Evidence
from nutsbolts.solver.pipeline.packing import packed, unpacked
from nutsbolts.solver.pipeline.shards import GraphShard
from nutsbolts.tasks.workers import Workers

R = TypeVar("R")
T = TypeVar("T", Evidence, GraphShard)

_IN_MEMORY = 8  # The shards that a process holds on to, which spares a small run all the reading.


@dataclass(frozen=True)
class _Visit:
    """One step's visit to a packed `file`. What lasts of earlier steps is in `before`, and goes to `after`.

    As `before` is never changed, a step that is repeated after its worker died gives the same result.
    """

    file: Path
    before: Path | None
    after: Path
    arguments: tuple[object, ...]


class StoredShards(Generic[T]):
    """`Shards` over files of packed `Evidence`, or of packed graphs. `scratch` is a new folder."""

    def __init__(self, files: Sequence[Path], scratch: Path, workers: Workers) -> None:
        self._files, self._scratch, self._workers = files, scratch, workers
        self._changes: dict[int, Path] = {}
        self._steps = 0

    def map(self, step: Callable[[T], R], among: Sequence[int] | None = None) -> Iterator[R]:
        return self.map_with(step, dict.fromkeys(range(len(self._files)) if among is None else among, ()))

    def map_with(self, step: Callable[..., R], arguments: Mapping[int, tuple[object, ...]]) -> Iterator[R]:
        """`step(shard, *arguments[number])`, for each numbered shard."""
        self._steps += 1
        visits = {
            n: _Visit(self._files[n], self._changes.get(n), self._scratch / f"{n}-{self._steps}", own)
            for n, own in arguments.items()
        }
        results = self._workers.map(partial(_take, step), visits.values(), brief=True)
        for (number, visit), (result, changed) in zip(visits.items(), results, strict=True):
            if changed:
                self._changes[number] = visit.after
                if visit.before:
                    visit.before.unlink()
            yield result


def _take(step: Callable[..., R], visit: _Visit) -> tuple[R, bool]:
    """The step's result, and whether it changed the shard."""
    stored, is_first = _read(visit.file, visit.after.parent), visit.before is None
    first = stored.votes if isinstance(stored, Evidence) else {}
    before = visit.before.read_bytes() if visit.before else packed(first)
    lasting = unpacked(before)
    if isinstance(stored, Evidence):
        result = step(replace(stored, votes=lasting), *visit.arguments)
    else:
        result = step(GraphShard(stored, lasting, {} if is_first else _memo(visit.before)), *visit.arguments)
    if changed := (after := packed(lasting)) != before:
        visit.after.write_bytes(after)
    return result, changed


@lru_cache(_IN_MEMORY)
def _read(file: Path, run: Path) -> Any:
    """A later `run` may find another shard in the same file."""
    return unpacked(file.read_bytes())


@lru_cache(_IN_MEMORY)
def _memo(notes: Path) -> dict[str, Any]:
    return {}
