"""Approximators that have a `fit` of their own, and vote out of fold."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from nutsbolts.solver.pipeline.approximator import Approximator, Role
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.candidates import Candidates
from nutsbolts.solver.pipeline.labels import Complete, Labels, Partial, agreements
from nutsbolts.solver.pipeline.learners import FOLDS
from nutsbolts.solver.pipeline.polling import Overruns, Poll, Polls, poll_stage, seen_by
from nutsbolts.solver.pipeline.stage import Stage
from nutsbolts.solver.pipeline.state import State, States

_FEWEST_ITEMS = 2


@dataclass(frozen=True)
class Example:
    """A labelled item, as an approximator's `fit` is given it.

    For a proposer, `true` and `false` are the labels. For a judge they are the candidates in its scope that
    the labels make true and false. `complete` says that nothing else is true. `earlier` has the plausible
    candidates of the earlier stages, by name.
    """

    item: Any
    true: list[Any]
    false: list[Any]
    complete: bool
    earlier: Mapping[str, Candidates[Any]]


class Labelled(NamedTuple):
    """A loaded item. `ready` is its ready-made votes, and `digest` identifies it in a cache."""

    item: object
    labels: Labels
    ready: States
    digest: str = ""


def trained_stages(pipeline: Blueprint) -> set[str]:
    return {stage for stage, voter in pipeline.voters() if voter.fit}


class Training:
    """Each approximator is fitted once per fold, and once to all the items that are labelled in its stage.

    The stages go in order, so a later one learns from candidates that were found out of fold.
    """

    def __init__(self, pipeline: Blueprint, overruns: Overruns | None = None) -> None:
        self.pipeline = pipeline
        self.final: dict[tuple[str, str], State] = {}
        self.polls: dict[str, dict[str, Poll[Any]]] = defaultdict(dict)
        self._held_out: dict[str, dict[tuple[str, str], State]] = defaultdict(dict)
        self._overruns = Counter() if overruns is None else overruns

    def states_for(self, item: str) -> dict[tuple[str, str], State]:
        """None of these was fitted to the item's own labels."""
        return self.final | self._held_out.get(item, {})

    def run(self, items: Mapping[str, Labelled], seed: int) -> None:
        """Fit all that can be, to items by id. `polls` gets their polls, as far as those were needed."""
        waiting = trained_stages(self.pipeline)
        for name, stage in self.pipeline.stages.items():
            if not waiting:
                break
            waiting.discard(name)
            own = {key: each for key, each in items.items() if name in each.labels}
            for voter in stage.with_role(Role.PROPOSER):
                if voter.fit:
                    examples = {key: self._example(stage, key, each) for key, each in own.items()}
                    self._cross_fit(stage, voter, examples, items, seed)
            begun: dict[str, Poll[Any]] = {}
            if opening := stage.opening():
                begun = {key: self._poll(opening, key, each, None) for key, each in own.items()}
            for voter in stage.with_role(Role.JUDGE):
                if voter.fit:
                    examples = {
                        key: self._example(stage, key, each, _in_scope(stage, voter, begun[key]))
                        for key, each in own.items()
                    }
                    self._cross_fit(stage, voter, examples, items, seed)
            for key, each in items.items():
                self.polls[key][name] = self._poll(stage, key, each, begun.get(key))

    def poll(
        self, stage: Stage, each: Labelled, earlier: Polls, states: States, begun: Poll[Any] | None
    ) -> Poll[Any]:
        """One stage of one item. A subclass may cache this."""
        return poll_stage(
            self.pipeline,
            stage,
            each.item,
            earlier,
            fitting=True,
            states=states,
            overruns=self._overruns,
            begun=begun,
        )

    def fit(
        self, stage: Stage, voter: Approximator, examples: Sequence[Example], digests: Sequence[str]
    ) -> State:
        """One call of an approximator's `fit`. A subclass may cache this, by the items' `digests`."""
        assert voter.fit
        try:
            learned = voter.fit(list(examples))
            if learned is None:
                raise ValueError("it returned None, and not what it learned")
            return State.of(learned)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise ValueError(f"the `fit` of {stage.name}/{voter.name} failed: {cause}") from error

    def _poll(self, stage: Stage, key: str, each: Labelled, begun: Poll[Any] | None) -> Poll[Any]:
        return self.poll(stage, each, self.polls[key], {**each.ready, **self.states_for(key)}, begun)

    def _example(
        self, stage: Stage, key: str, each: Labelled, candidates: Sequence[Hashable] | None = None
    ) -> Example:
        given = each.labels[stage.name]
        true, false = list(given.true), list(given.false) if isinstance(given, Partial) else []
        if candidates is not None:
            right, wrong = (agreements(stage, side, candidates).any(axis=0) for side in (true, false))
            wrong = ~right & (wrong | isinstance(given, Complete))
            true, false = (list(compress(candidates, np.ravel(side))) for side in (right, wrong))
        earlier = seen_by(self.pipeline, stage, self.polls[key])
        return Example(each.item, true, false, isinstance(given, Complete), earlier)

    def _cross_fit(
        self,
        stage: Stage,
        voter: Approximator,
        examples: Mapping[str, Example],
        items: Mapping[str, Labelled],
        seed: int,
    ) -> None:
        def fitted(left_out: set[str]) -> State | None:
            kept = {key: example for key, example in examples.items() if key not in left_out}
            if not _suffice(voter, list(kept.values())):
                return None
            return self.fit(stage, voter, list(kept.values()), [items[key].digest for key in kept])

        keys = list(examples)
        order = np.random.default_rng(seed).permutation(len(keys))
        folds = [{keys[i] for i in order[k::FOLDS]} for k in range(min(FOLDS, len(keys)))]
        states = []
        for left_out in [*folds, set()]:
            if (state := fitted(left_out)) is None:
                needs = "true and false candidates" if voter.role is Role.JUDGE else "true values"
                warnings.warn(
                    f"{stage.name}/{voter.name} abstains: its `fit` needs {needs} in {_FEWEST_ITEMS} or "
                    f"more labelled items, so that it can vote out of fold; {len(keys)} are labelled",
                    stacklevel=1,
                )
                return
            states.append(state)
        self.final[stage.name, voter.name] = states.pop()
        for fold, state in zip(folds, states, strict=True):
            for key in fold:
                self._held_out[key][stage.name, voter.name] = state


def _in_scope(stage: Stage, voter: Approximator, poll: Poll[Any]) -> list[Hashable]:
    return [value for value in poll.values if voter.covers(value, stage.kind_of(value))]


def _suffice(voter: Approximator, examples: Sequence[Example]) -> bool:
    return any(e.true for e in examples) and (voter.role is Role.PROPOSER or any(e.false for e in examples))
