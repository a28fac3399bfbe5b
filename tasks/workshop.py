"""What all the steps of one pipeline's run share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.cache import PollCache
from nutsbolts.solver.pipeline.fingerprint import fingerprint, own_packages
from nutsbolts.tasks.checkpoints import checkpoints_in, key_of
from nutsbolts.tasks.workers import HERE, Workers


class Workshop:
    """A pipeline with its cache, the folder of its checkpoints, and the workers that take its shards.

    It is no dataclass, since Prefect would search all of one for futures, on each call.
    """

    def __init__(self, pipeline: Blueprint, cache: Path, scratch: Path, workers: Workers) -> None:
        self.pipeline, self.workers, self._scratch = pipeline, workers, scratch
        self.cache = PollCache(pipeline, cache)
        self.checkpoints = checkpoints_in(cache, pipeline.name)
        parts = self.cache.fingerprints
        self._declared = key_of(
            [*parts.stages.items(), *parts.voters.items()],
            [(voter.fit is None, voter.table is None) for _, voter in pipeline.voters()],
            list(map(str, pipeline.rules)),
            fingerprint((pipeline.relations, pipeline.load_labels), own_packages(pipeline)),
        )

    def digest(self, *code: object) -> str:
        """Of some code, and of all that the pipeline declares but how it scores and draws."""
        return key_of(self._declared, fingerprint(code, own_packages(self.pipeline)))

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A new folder that the workers can reach."""
        self._scratch.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def ticker(self, advance: Callable[[float], None]) -> "Ticker":
        return Ticker(advance, self.workers is HERE)


class Ticker:
    """Counts progress in shards. A job in this process may `tick` off shares of its shard as it goes."""

    def __init__(self, advance: Callable[[float], None], is_here: bool) -> None:
        self._advance, self._ticked = advance, 0.0
        self.tick: Callable[[float], None] = self._tick if is_here else lambda share: None

    def end_shard(self) -> None:
        self._advance(1 - self._ticked)
        self._ticked = 0.0

    def _tick(self, share: float) -> None:
        self._ticked += share
        self._advance(share)
