"""Values as JSON, and a cache of polls and trained states on disk."""

import gzip
import hashlib
import json
import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar
from uuid import uuid4

import numpy as np
from pydantic import AfterValidator, ConfigDict, PlainSerializer, PydanticUserError, TypeAdapter

from nutsbolts.solver.pipeline.approximator import Approximator, package_of
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.fingerprint import fingerprint, stage_fingerprints
from nutsbolts.solver.pipeline.polling import Overruns, Poll, Polls, poll_stage
from nutsbolts.solver.pipeline.stage import Stage
from nutsbolts.solver.pipeline.state import State, States
from nutsbolts.solver.pipeline.training import Example, Labelled, Training

T = TypeVar("T")

FORMAT = 1
_EXACT = ConfigDict(ser_json_inf_nan="constants", ser_json_bytes="base64", val_json_bytes="base64")


def _as_lists(value: object) -> object:
    if type(value) is tuple:
        return [_as_lists(part) for part in value]
    plain = value.item() if isinstance(value, np.generic) else value
    if type(plain) not in (str, int, float, bool, type(None)):
        raise ValueError(f"a {type(value).__name__} needs a type")
    return plain


def _as_tuples(value: object) -> object:
    if isinstance(value, dict):
        raise ValueError("a JSON object can't be a value unless the stage has a `value_type`")
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value


_Untyped = Annotated[Any, PlainSerializer(_as_lists), AfterValidator(_as_tuples)]


class Codec:
    """Writes and reads the values of one stage as JSON, by its `value_type`."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        kind: Any = _Untyped if stage.value_type is Any else stage.value_type
        # Only a container of the type may be given a configuration.
        try:
            self._values: TypeAdapter[list[Hashable]] = TypeAdapter(list[kind], config=_EXACT)
            self._polls: TypeAdapter[list[Poll[Any]]] = TypeAdapter(list[Poll[kind]], config=_EXACT)
        except PydanticUserError as error:
            raise ValueError(
                f"the `value_type` of stage {stage.name!r} can't be stored as JSON; "
                "use a dataclass, a NamedTuple or a frozen pydantic model of plain fields"
            ) from error

    def write(self, value: Hashable) -> str:
        return self._values.dump_json([value], warnings=False).decode()[1:-1]

    def read(self, text: str) -> Hashable:
        return self._values.validate_json(f"[{text}]")[0]

    def read_poll(self, content: bytes) -> Poll[Any]:
        (poll,) = self._polls.validate_json(content)
        return poll

    def round_trip(self, poll: Poll[Any]) -> tuple[bytes, Poll[Any]]:
        """A poll as JSON, and as read back. Raises ValueError if that changes a value."""
        try:
            content = self._polls.dump_json([poll], warnings=False)
            if (back := self.read_poll(content)).values == poll.values:
                return content, back
        except ValueError:
            if all(map(self._survives, poll.values)):
                raise
        lost = next(value for value in poll.values if not self._survives(value))
        raise ValueError(
            f"the value {lost!r} of stage {self._stage.name!r} doesn't come back from JSON as it was; "
            f"give the stage a `value_type` that describes this {type(lost).__name__} and all that it holds"
        )

    def _survives(self, value: Hashable) -> bool:
        try:
            return self.read(self.write(value)) == value
        except ValueError:
            return False


class PollCache:
    """`poll_stage`, remembered by the item's content and the code that polled it."""

    def __init__(self, pipeline: Blueprint, folder: Path) -> None:
        self._pipeline, self._folder = pipeline, folder
        self._codecs = {name: Codec(stage) for name, stage in pipeline.stages.items()}
        self._fingerprints = stage_fingerprints(pipeline)
        self._overruns: Overruns = Counter()

    def poll(
        self,
        stage: Stage,
        item: object,
        digest: str,
        earlier: Polls,
        *,
        fitting: bool,
        states: States | None = None,
        begun: Poll[Any] | None = None,
    ) -> Poll[Any]:
        """`digest` identifies the item. A poll with failures, or one built on such, is never kept."""
        used = sorted(
            (owner, name, state.digest)
            for (owner, name), state in (states or {}).items()
            if owner in stage.after or (owner == stage.name and name in stage.approximators)
        )
        facts = [digest, fitting, self._fingerprints[stage.name], list(stage.approximators), used]
        path = self._path(stage, facts, "json")
        codec, sound = self._codecs[stage.name], not any(earlier[name].failures for name in stage.after)
        if sound and (kept := _read(path, codec.read_poll)):
            return kept
        if begun is None and (opening := stage.opening()):  # Kept apart, so that new labels don't repeat it.
            begun = self.poll(opening, item, digest, earlier, fitting=fitting, states=states)
        poll = poll_stage(
            self._pipeline,
            stage,
            item,
            earlier,
            fitting=fitting,
            states=states,
            overruns=self._overruns,
            begun=begun,
        )
        failures, poll.failures = poll.failures, {}
        # What was read back is returned, so that a first run sees just what later ones do.
        content, poll = codec.round_trip(poll)
        if sound and not failures:
            _write(path, content)
        poll.failures = failures
        return poll

    def state_path(
        self, stage: Stage, voter: Approximator, examples: Sequence[Example], digests: Sequence[str]
    ) -> Path:
        """Where the state is kept that an approximator's `fit` makes of some examples."""
        shown = [
            (
                e.true,
                e.false,
                e.complete,
                [[(v, seen.support(v)) for v in seen] for seen in e.earlier.values()],
            )
            for e in examples
        ]
        code = fingerprint((voter.fit, voter.version, self._pipeline._load), {package_of(voter.fit)})
        return self._path(stage, [code, list(digests), ascii(shown)], "safetensors")

    def _path(self, stage: Stage, facts: list[object], suffix: str) -> Path:
        key = json.dumps([FORMAT, *facts]).encode()
        return self._folder / stage.name / f"{hashlib.sha256(key).hexdigest()}.{suffix}.gz"


class CachedTraining(Training):
    """`Training` that repeats no poll, and no `fit` of the same code to the same examples."""

    def __init__(self, pipeline: Blueprint, cache: PollCache) -> None:
        super().__init__(pipeline)
        self._cache = cache

    def poll(
        self, stage: Stage, each: Labelled, earlier: Polls, states: States, begun: Poll[Any] | None
    ) -> Poll[Any]:
        return self._cache.poll(
            stage, each.item, each.digest, earlier, fitting=True, states=states, begun=begun
        )

    def fit(
        self, stage: Stage, voter: Approximator, examples: Sequence[Example], digests: Sequence[str]
    ) -> State:
        path = self._cache.state_path(stage, voter, examples, digests)
        if not (state := _read(path, State.read)):
            state = super().fit(stage, voter, examples, digests)
            _write(path, state.content)
        return state


def _read(path: Path, parse: Callable[[bytes], T]) -> T | None:
    """None if the file is missing or damaged."""
    try:
        return parse(gzip.decompress(path.read_bytes()))
    except (OSError, EOFError, ValueError, zlib.error):
        return None


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.partial")
    draft.write_bytes(gzip.compress(content, compresslevel=1))
    draft.replace(path)
