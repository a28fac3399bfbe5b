"""Where the work on each shard is done: in this process, or on Dask."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol, TypeVar

A = TypeVar("A")
R = TypeVar("R")

LOCAL = "local"


class Workers(Protocol):
    def map(self, job: Callable[[A], R], arguments: Iterable[A], brief: bool = False) -> Iterator[R]:
        """The results, in order. A job may be run twice for one argument, if its worker dies.

        A `brief` job takes about as long as sending it does, so a worker is given many arguments at once.
        """


class ThisProcess:
    def map(self, job: Callable[[A], R], arguments: Iterable[A], brief: bool = False) -> Iterator[R]:
        return map(job, arguments)


HERE = ThisProcess()


@contextmanager
def workers_at(dask: str | None, scratch: Path) -> Iterator[Workers]:
    """`dask` is "local", a scheduler's address, or nothing. `scratch` is a folder that the run owns."""
    if not dask:
        yield HERE
        return
    from nutsbolts.tasks.cluster import joined, started

    with started(scratch) if dask == LOCAL else joined(dask, scratch) as workers:
        yield workers
