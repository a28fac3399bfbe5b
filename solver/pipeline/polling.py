"""Running a stage's approximators on one item."""

import math
import warnings
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Generic, TypeVar

from nutsbolts.solver.pipeline.approximator import Approximator, Role
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.candidates import Candidates, V
from nutsbolts.solver.pipeline.stage import Stage

T = TypeVar("T")


class ApproximatorWarning(UserWarning):
    """An approximator raised an error, and so cast no votes on an item."""


@dataclass
class Poll(Generic[V]):
    """The candidates of one stage and item. The lists run in step with `values`.

    An approximator that abstained is absent from a candidate's `votes`. `features` is by learner, and None
    outside its scope. `failures` holds the error of each approximator that raised one.
    """

    values: list[V] = field(default_factory=list)
    votes: list[dict[str, float]] = field(default_factory=list)
    support: list[float] = field(default_factory=list)
    features: dict[str, list[dict[str, float] | None]] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)

    def candidates(self, least_support: float = 0.0) -> Candidates[V]:
        pairs = zip(self.values, self.support, strict=True)
        return Candidates({value: support for value, support in pairs if support >= least_support})


Polls = Mapping[str, Poll[Any]]
"""One item's polls, by stage."""


def poll_item(pipeline: Blueprint, item: object, *, fitting: bool) -> Polls:
    polls: dict[str, Poll[Any]] = {}
    for name, stage in pipeline.stages.items():
        polls[name] = poll_stage(pipeline, stage, item, polls, fitting=fitting)
    return polls


def check_proposed(pipeline: Blueprint, polls: Collection[Polls]) -> None:
    """Raise ValueError if all of a stage's proposers failed on every item."""
    for name, stage in pipeline.stages.items():
        proposers = [voter.name for voter in stage.with_role(Role.PROPOSER)]
        if all(polled[name].failures.keys() >= set(proposers) for polled in polls):
            error = next(iter(polls))[name].failures[proposers[0]]
            raise ValueError(f"every proposer of {name!r} failed on every item; {proposers[0]}: {error}")


def poll_stage(
    pipeline: Blueprint, stage: Stage, item: object, earlier: Polls, *, fitting: bool
) -> Poll[Any]:
    """Propose, merge and judge. While `fitting`, approximators give their held-out votes."""
    seen = {name: earlier[name].candidates(pipeline.stages[name].plausible) for name in stage.after}
    return _Poller(stage, item, seen, fitting).run()


@dataclass
class _Poller:
    stage: Stage
    item: object
    seen: Mapping[str, Candidates[Any]]
    fitting: bool
    poll: Poll[Any] = field(default_factory=Poll)

    def run(self) -> Poll[Any]:
        stage, poll = self.stage, self.poll
        asked = ((voter, self._guarded(self._propose, voter)) for voter in stage.with_role(Role.PROPOSER))
        proposals = {voter.name: found for voter, found in asked if found is not None}
        for value, votes in _merged(stage, proposals).items():
            missed = [
                name for name in proposals if stage.approximators[name].covers(value, stage.kind_of(value))
            ]
            poll.values.append(value)
            poll.votes.append(dict.fromkeys(missed, 0.0) | votes)
        self._weigh()
        for judge in stage.with_role(Role.JUDGE):
            cast = self._guarded(lambda voter: self._ask(voter, _vote), judge) or []
            for votes, vote in zip(poll.votes, cast, strict=False):
                if vote is not None:
                    votes[judge.name] = vote
        self._weigh()
        for learner in stage.with_role(Role.LEARNER):
            features = self._guarded(lambda voter: self._ask(voter, _features), learner)
            poll.features[learner.name] = features or [None] * len(poll.values)
        return poll

    def _weigh(self) -> None:
        proposers = {voter.name for voter in self.stage.with_role(Role.PROPOSER)}
        support = self.stage.support or (
            lambda proposed, judged: fmean([*proposed.values(), *judged.values()])
        )
        self.poll.support = []
        for votes in self.poll.votes:
            proposed = {name: vote for name, vote in votes.items() if name in proposers}
            judged = {name: vote for name, vote in votes.items() if name not in proposers}
            self.poll.support.append(float(support(proposed, judged)))

    def _guarded(self, work: Callable[[Approximator], T], voter: Approximator) -> T | None:
        try:
            return work(voter)
        except Exception as error:
            cause = self.poll.failures[voter.name] = f"{type(error).__name__}: {error}"
            warnings.warn(f"{self.stage.name}/{voter.name} cast no votes: {cause}", ApproximatorWarning, 1)
            return None

    def _call(self, voter: Approximator, *arguments: object) -> Any:
        function = voter.held_out if self.fitting and voter.held_out else voter.function
        return function(self.item, *arguments, **{name: self.seen[name] for name in voter.reads})

    def _propose(self, voter: Approximator) -> dict[Hashable, float] | None:
        found = self._call(voter)
        if found is None:
            return None
        if isinstance(found, str | bytes) or not isinstance(found, Iterable):
            raise TypeError(f"a proposer returns a list or a dict of values, not {type(found).__name__}")
        if isinstance(found, set | frozenset):
            found = sorted(found, key=repr)
        votes = found if isinstance(found, Mapping) else dict.fromkeys(found, 1.0)
        return {value: _vote(vote) for value, vote in votes.items()}

    def _ask(self, voter: Approximator, check: Callable[[Any], T]) -> list[T | None]:
        everyone = self.poll.candidates()
        asked = Candidates(
            {v: everyone.support(v) for v in everyone if voter.covers(v, self.stage.kind_of(v))}
        )
        replied = self._call(voter, asked) if voter.batch and asked else [self._call(voter, v) for v in asked]
        replies = [None] * len(asked) if replied is None else list(replied)
        if len(replies) != len(asked):
            raise ValueError(f"it gave {len(replies)} results for {len(asked)} candidates")
        given = {
            value: check(reply) for value, reply in zip(asked, replies, strict=True) if reply is not None
        }
        return [given.get(value) for value in self.poll.values]


def _merged(
    stage: Stage, proposals: Mapping[str, Mapping[Hashable, float]]
) -> dict[Hashable, dict[str, float]]:
    """Each proposal joins the first group whose founder is the same. A proposer keeps its highest vote."""
    groups: dict[Hashable, list[tuple[Hashable, str, float]]] = {}
    for name, found in proposals.items():
        for value in sorted(found, key=lambda value: -found[value]):
            founder = value
            if stage.same and value not in groups:
                founder = next((other for other in groups if stage.same(other, value)), value)
            groups.setdefault(founder, []).append((value, name, found[value]))
    merged: dict[Hashable, dict[str, float]] = {}
    for founder, members in groups.items():
        votes = merged.setdefault(
            stage.merge([value for value, _, _ in members]) if stage.merge else founder, {}
        )
        for _, name, vote in members:
            votes[name] = max(vote, votes.get(name, 0.0))
    return merged


def _vote(given: Any) -> float:
    if not 0 <= float(given) <= 1:
        raise ValueError(f"a vote must be in [0, 1], not {given}")
    return float(given)


def _features(given: Mapping[str, Any]) -> dict[str, float]:
    return {str(name): float(x) for name, x in given.items() if x is not None and math.isfinite(x)}
