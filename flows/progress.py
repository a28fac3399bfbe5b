"""Progress bars, on the error stream so that results can be piped."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

_REFRESHES_PER_SECOND = 2


def progress_bars() -> Progress:
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        refresh_per_second=_REFRESHES_PER_SECOND,
        redirect_stdout=False,
    )


def counting(progress: Progress, description: str, total: int) -> Callable[[float], None]:
    """A new bar, and the function that advances it."""
    return partial(progress.advance, progress.add_task(description, total=total, visible=bool(total)))


@contextmanager
def waiting(progress: Progress, description: str) -> Iterator[None]:
    """A bar for a step of unknown length."""
    bar = progress.add_task(description, total=None)
    yield
    progress.update(bar, total=1, completed=1)
