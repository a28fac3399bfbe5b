"""Running a stage's approximators on one item."""

import math
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean
from traceback import walk_tb
from typing import Any, Generic, TypeVar

from nutsbolts.solver.pipeline.approximator import STATE, Approximator, Role, package_of
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.candidates import Candidates, V
from nutsbolts.solver.pipeline.deadline import Overdue, call_within
from nutsbolts.solver.pipeline.stage import Stage
from nutsbolts.solver.pipeline.state import States
from nutsbolts.solver.pipeline.vote_table import item_names, votes_on

T = TypeVar("T")
Overruns = Counter[tuple[str, str]]
"""By stage and approximator, on how many items in a row it has overrun the pipeline's timeout."""

MOST_OVERRUNS = 3
_OWN_PACKAGE = "nutsbolts"


class ApproximatorWarning(UserWarning):
    """An approximator raised an error or ran out of time, and so cast no votes on an item."""


@dataclass
class Poll(Generic[V]):
    """The candidates of one stage and item. The lists run in step with `values`.

    An approximator that abstained is absent from a candidate's `votes`. `features` is by learner, and None
    outside its scope. `failures` holds the error of each approximator that failed.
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

Recall = Callable[[Approximator, Poll[Any], Callable[[], Any]], Any]
"""`recall(voter, poll, ask)` is an approximator's reply to the poll so far: a remembered one, or `ask()`."""


def poll_item(
    pipeline: Blueprint,
    item: object,
    *,
    fitting: bool,
    states: States | None = None,
    overruns: Overruns | None = None,
    done: Polls | None = None,
) -> Polls:
    """Poll every stage but the first few, which are `done`."""
    polls = dict(done or {})
    for name, stage in pipeline.stages.items():
        if name not in polls:
            polls[name] = poll_stage(
                pipeline, stage, item, polls, fitting=fitting, states=states, overruns=overruns
            )
    return polls


def ready_votes(pipeline: Blueprint, key: object, source: object) -> States:
    """What the pipeline's tables say of an item, as it was given. `key` is its id, or None."""
    tables = {(stage, v.name): v.table for stage, v in pipeline.voters() if v.table is not None}
    names = item_names(key, source) if tables else []
    return {voter: state for voter, table in tables.items() if (state := votes_on(table, names))}


def seen_by(pipeline: Blueprint, stage: Stage, earlier: Polls) -> dict[str, Candidates[Any]]:
    """The plausible candidates of the stages that a stage builds on."""
    return {name: earlier[name].candidates(pipeline.stages[name].plausible) for name in stage.after}


def check_proposed(pipeline: Blueprint, polls: Collection[Polls]) -> None:
    """Raise ValueError if all of a stage's proposers failed on every item."""
    for complaint in unproposed(pipeline, polls).values():
        raise ValueError(complaint)


def unproposed(pipeline: Blueprint, polls: Collection[Polls]) -> dict[str, str]:
    """What to say of each stage whose proposers all failed on all of some items."""
    complaints = {}
    for name, stage in pipeline.stages.items():
        proposers = [voter.name for voter in stage.with_role(Role.PROPOSER)]
        if all(polled[name].failures.keys() >= set(proposers) for polled in polls):
            error = next(iter(polls))[name].failures[proposers[0]]
            if pipeline._load is None and "Path" in error:
                error += "; an item is a path unless the pipeline reads it, as Pipeline(Path.read_text) does"
            complaints[name] = f"every proposer of {name!r} failed on every item; {proposers[0]}: {error}"
    return complaints


def poll_stage(
    pipeline: Blueprint,
    stage: Stage,
    item: object,
    earlier: Polls,
    *,
    fitting: bool,
    states: States | None = None,
    overruns: Overruns | None = None,
    begun: Poll[Any] | None = None,
    recall: Recall = lambda voter, poll, ask: ask(),
) -> Poll[Any]:
    """Propose, merge and judge. While `fitting`, approximators give their held-out votes.

    One that takes a state abstains if `states` lacks it. `begun` is the poll of the stage's `opening`.
    """
    seen, overruns = seen_by(pipeline, stage, earlier), Counter() if overruns is None else overruns
    poller = _Poller(stage, item, seen, fitting, states or {}, pipeline.timeout, overruns, recall)
    if begun is None:
        poller.begin()
    else:
        poller.poll = replace(
            begun, votes=list(map(dict, begun.votes)), features={}, failures=dict(begun.failures)
        )
    return poller.finish()


@dataclass
class _Poller:
    stage: Stage
    item: object
    seen: Mapping[str, Candidates[Any]]
    fitting: bool
    states: States
    timeout: float
    overruns: Overruns
    recall: Recall
    poll: Poll[Any] = field(default_factory=Poll)

    def begin(self) -> None:
        stage, poll = self.stage, self.poll
        asked = ((voter, self._reply(self._propose, voter)) for voter in stage.with_role(Role.PROPOSER))
        proposals = {voter.name: found for voter, found in asked if found is not None}
        for value, votes in _merged(stage, proposals).items():
            missed = [
                name for name in proposals if stage.approximators[name].covers(value, stage.kind_of(value))
            ]
            poll.values.append(value)
            poll.votes.append(dict.fromkeys(missed, 0.0) | votes)
        self._weigh()
        self._judge([judge for judge in stage.with_role(Role.JUDGE) if not judge.fit])

    def finish(self) -> Poll[Any]:
        stage, poll = self.stage, self.poll
        self._judge([judge for judge in stage.with_role(Role.JUDGE) if judge.fit])
        for learner in stage.with_role(Role.LEARNER):
            features = self._reply(lambda voter: self._ask(voter, _features), learner)
            poll.features[learner.name] = features or [None] * len(poll.values)
        return poll

    def _judge(self, judges: Collection[Approximator]) -> None:
        for judge in judges:
            cast = self._reply(lambda voter: self._ask(voter, _vote), judge) or []
            for votes, vote in zip(self.poll.votes, cast, strict=False):
                if vote is not None:
                    votes[judge.name] = vote
        if judges:
            self._weigh()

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

    def _reply(self, work: Callable[[Approximator], T], voter: Approximator) -> T | None:
        """`recall` is outside the guard, since a full disk is no failure of the approximator."""
        if voter.takes_state and (self.stage.name, voter.name) not in self.states:
            return None
        reply: T | None = self.recall(voter, self.poll, lambda: self._guarded(work, voter))
        return reply

    def _guarded(self, work: Callable[[Approximator], T], voter: Approximator) -> T | None:
        try:
            return self._timed(work, voter)
        except Exception as error:
            cause = self.poll.failures[voter.name] = f"{type(error).__name__}: {error}{_place(error, voter)}"
            warnings.warn(f"{self.stage.name}/{voter.name} cast no votes: {cause}", ApproximatorWarning, 1)
            return None

    def _timed(self, work: Callable[[Approximator], T], voter: Approximator) -> T:
        """The pipeline's timeout spares this package's approximators, whose first call may compile code."""
        seconds, key = voter.timeout, (self.stage.name, voter.name)
        if seconds is None:
            seconds = math.inf if package_of(voter.function) == _OWN_PACKAGE else self.timeout
        if seconds == math.inf:
            return work(voter)
        if self.overruns[key] >= MOST_OVERRUNS:
            raise TimeoutError(f"not asked, as it ran out of time on {MOST_OVERRUNS} items in a row")
        before = self.overruns.pop(key, 0)
        try:
            return call_within(seconds, lambda: work(voter))
        except Overdue:
            if voter.timeout is not None:
                raise TimeoutError(f"it took over {seconds:g} s") from None
            self.overruns[key] = before + 1
            raise TimeoutError(f"it took over {seconds:g} s; if it needs more, give it `timeout=`") from None

    def _call(self, voter: Approximator, *arguments: object) -> Any:
        function = voter.held_out if self.fitting and voter.held_out else voter.function
        named: dict[str, object] = {name: self.seen[name] for name in voter.reads}
        if voter.takes_state:
            named[STATE] = self.states[self.stage.name, voter.name].value
        return function(self.item, *arguments, **named)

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


def _place(error: Exception, voter: Approximator) -> str:
    """The last line that ran in the package of a user's approximator."""
    package, place = package_of(voter.function), ""
    for frame, line in walk_tb(error.__traceback__) if package != _OWN_PACKAGE else ():
        if frame.f_globals.get("__name__", "").partition(".")[0] == package:
            place = f" ({Path(frame.f_code.co_filename).name}, line {line})"
    return place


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
