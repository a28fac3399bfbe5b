"""A cache on disk of what approximators reply, of the polls made of that, and of trained states.

A key covers all that an approximator is shown. So a change to one reaches another only by way of the
candidates that the other reads.
"""

import gzip
import hashlib
import json
import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic_core import from_json, to_json

from nutsbolts.solver.files import drafted
from nutsbolts.solver.pipeline.approximator import Approximator, Role, package_of
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.codec import Codec
from nutsbolts.solver.pipeline.fingerprint import Fingerprints, fingerprint
from nutsbolts.solver.pipeline.polling import Overruns, Poll, Polls, poll_stage
from nutsbolts.solver.pipeline.stage import Stage
from nutsbolts.solver.pipeline.state import State, States
from nutsbolts.solver.pipeline.training import Example, Labelled, Training

T = TypeVar("T")

FORMAT = 2
_ABSTAINED = b"null"


class PollCache:
    """`poll_stage`, remembered by the item's content, the code that polled it, and what that code read."""

    def __init__(self, pipeline: Blueprint, folder: Path) -> None:
        self._pipeline, self._folder = pipeline, folder
        self.codecs = {name: Codec(stage) for name, stage in pipeline.stages.items()}
        self.fingerprints = Fingerprints.of(pipeline)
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
        """`digest` identifies the item. A failure is never kept, so its approximator is asked again."""
        keys = self._keys(stage, [digest, fitting], earlier, states or {})
        ask = partial(
            poll_stage,
            self._pipeline,
            item=item,
            earlier=earlier,
            fitting=fitting,
            states=states,
            overruns=self._overruns,
            recall=partial(self._recall, stage, keys),
        )
        learners = {voter.name: voter for voter in stage.with_role(Role.LEARNER)}
        voters = {name: voter for name, voter in stage.approximators.items() if name not in learners}
        codec, facts = self.codecs[stage.name], [(name, keys[name]) for name in voters]
        path = self._path(stage, [self.fingerprints.stages[stage.name], facts], "poll.json")
        if not (poll := _read(path, codec.read_poll)):
            poll = ask(replace(stage, approximators=voters), begun=begun)
            failures, poll.failures = poll.failures, {}
            # What was read back is used, so that a first run sees just what later ones do.
            content, poll = codec.round_trip(poll)
            if not failures:
                _write(path, content)
            poll.failures = failures
        return ask(replace(stage, approximators=learners), begun=poll) if learners else poll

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

    def _keys(self, stage: Stage, item: object, earlier: Polls, states: States) -> dict[str, object]:
        """By approximator, all that decides its reply but the stage's own candidates."""
        read = {name for voter in stage.approximators.values() for name in voter.reads}
        seen = {name: self._plausible(name, earlier[name]) for name in read}
        return {
            name: [
                item,
                self.fingerprints.voters[stage.name, name],
                [seen[other] for other in voter.reads],
                (state := states.get((stage.name, name))) and state.digest,
            ]
            for name, voter in stage.approximators.items()
        }

    def _plausible(self, stage: str, poll: Poll[Any]) -> str:
        """A digest of what later stages see of a poll."""
        least = self._pipeline.stages[stage].plausible
        kept = [i for i, support in enumerate(poll.support) if support >= least]
        return self.codecs[stage].digest([poll.values[i] for i in kept], [poll.support[i] for i in kept])

    def _recall(
        self,
        stage: Stage,
        keys: Mapping[str, object],
        voter: Approximator,
        poll: Poll[Any],
        ask: Callable[[], Any],
    ) -> Any:
        codec, proposes = self.codecs[stage.name], voter.role is Role.PROPOSER
        shown = None if proposes else codec.digest(poll.values, poll.support if voter.batch else ())
        path = self._path(stage, [keys[voter.name], shown], "reply.json")

        def parse(content: bytes) -> tuple[Any]:
            read = codec.read_proposals if proposes else from_json
            return (None if content == _ABSTAINED else read(content),)

        if kept := _read(path, parse):
            return kept[0]
        reply = ask()
        content = codec.write_proposals(reply) if proposes and reply is not None else to_json(reply)
        if content is None or voter.name in poll.failures:
            return reply
        _write(path, content)
        return parse(content)[0] if proposes else reply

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
    with drafted(path) as draft:
        draft.write_bytes(gzip.compress(content, compresslevel=1))
