"""Running jobs on a Dask cluster, whose workers share the run's folders.

This uses `distributed` itself. A Prefect task on a worker reports to a Prefect server, and learning sends
hundreds of steps to each shard, most of them shorter than that report.
"""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import cloudpickle
import dask
from dask.system import CPU_COUNT
from distributed import Client, KilledWorker, LocalCluster
from distributed.comm.core import CommClosedError
from distributed.system import MEMORY_LIMIT

from nutsbolts.tasks.addresses import LOOPBACK
from nutsbolts.tasks.jobs import Origin, run_job

A = TypeVar("A")
R = TypeVar("R")

PATIENCE = 30.0
"""The seconds to wait for a scheduler, and then for its first worker."""

_WORKER_BYTES = 2 << 30  # About what a worker of the diagram pipeline needs.
_BATCHES_PER_WORKER = 2
_LOST = "the Dask scheduler was lost; run again to resume"
_SETTINGS = {
    "distributed.admin.large-graph-warning-threshold": "1 TB",  # A pipeline may hold a model.
    "distributed.worker.daemon": False,  # An approximator may start processes.
    "distributed.worker.profile.enabled": False,
}


class DaskWorkers:
    def __init__(self, client: Any, scratch: Path) -> None:
        self._client, self._origin = client, Origin.here(scratch)

    def map(self, job: Callable[[A], R], arguments: Iterable[A], brief: bool = False) -> Iterator[R]:
        try:
            parcel = cloudpickle.dumps(job)
        except Exception as error:  # An object may refuse with any error.
            advice = "make such things in a module, not in a closure or a script"
            raise ValueError(f"the pipeline can't be sent to Dask workers: {error}; {advice}") from error
        client, given = self._client, list(arguments)
        if client.status != "running":
            raise ValueError(_LOST)
        try:
            size = 1 + len(given) // (_BATCHES_PER_WORKER * max(1, len(client.nthreads()))) if brief else 1
            batches = [cloudpickle.dumps(given[i : i + size]) for i in range(0, len(given), size)]
            # Unlike scattered data, the result of a task outlives the worker that held it.
            sent = client.submit(tuple, [self._origin, parcel], pure=False)
            futures = deque(client.map(run_job, batches, sent=sent, pure=False))
            while futures:
                yield from futures.popleft().result()
        except KilledWorker as error:
            cause = "they may lack memory, or an approximator crashes them"
            raise ValueError(f"several Dask workers in turn died on one shard: {cause}") from error
        except (CancelledError, CommClosedError) as error:
            raise ValueError(_LOST) from error


@contextmanager
def started(scratch: Path) -> Iterator[DaskWorkers]:
    """A worker process for each core that memory allows, on the loopback address."""
    with (
        dask.config.set(_SETTINGS),
        LocalCluster(
            n_workers=max(1, min(CPU_COUNT, MEMORY_LIMIT // _WORKER_BYTES)),
            threads_per_worker=1,
            memory_limit=0,
            host=LOOPBACK,
            dashboard_address=f"{LOOPBACK}:0",
            worker_dashboard_address=f"{LOOPBACK}:0",
            scheduler_kwargs={"dashboard": False},
            local_directory=str(scratch),
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield DaskWorkers(client, scratch)


@contextmanager
def joined(address: str, scratch: Path) -> Iterator[DaskWorkers]:
    """The cluster is left running."""
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ValueError(
            f"no Dask scheduler answers at {address}; give `local`, or tcp://HOST:PORT"
        ) from error
    with dask.config.set(_SETTINGS), client:
        try:
            client.wait_for_workers(1, PATIENCE)
        except TimeoutError as error:
            raise ValueError(f"the Dask scheduler has no workers; start `dask worker {address}`") from error
        yield DaskWorkers(client, scratch)
