"""The programs that one thread has started, as Linux lists them. Other systems list none."""

import os
import signal
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_PROCESSES = Path("/proc")


def children(thread: int) -> set[int]:
    """The ids of the processes that a thread of this one started. `thread` is its native id."""
    return _listed(_PROCESSES / f"self/task/{thread}/children")


def kill_trees(processes: Iterable[int]) -> None:
    """Kill some processes, and all that they started."""
    for process in processes:
        with suppress(OSError):  # It has ended already.
            lists = _PROCESSES.glob(f"{process}/task/*/children")
            below = [child for path in lists for child in _listed(path)]
            os.kill(process, signal.SIGKILL)
            kill_trees(below)


def _listed(path: Path) -> set[int]:
    try:
        return set(map(int, path.read_bytes().split()))
    except OSError:
        return set()
