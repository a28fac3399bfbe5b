"""A model's decisions on one item, and its reasons."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nutsbolts.solver.pipeline.graph import Graph
from nutsbolts.solver.pipeline.knowledge import PRIOR, Source
from nutsbolts.solver.pipeline.polling import Polls
from nutsbolts.solver.psl.compiled import Floats, Ints
from nutsbolts.solver.psl.inference import Solution

_FAINTEST_PUSH = 0.005


@dataclass(frozen=True)
class Reason:
    """An approximator, rule or prior, and its push: above 0 for a candidate, below 0 against.

    `vote` is an approximator's own. `others` holds the other candidates in a rule's active groundings.
    """

    source: str
    push: float
    vote: float | None = None
    others: tuple[Hashable, ...] = ()


@dataclass(frozen=True)
class Explanation:
    """Why a candidate was accepted or not, the strongest reason first."""

    stage: str
    value: Hashable
    accepted: bool
    confidence: float
    reasons: tuple[Reason, ...]

    def __str__(self) -> str:
        verdict = "accepted" if self.accepted else "rejected"
        lines = [f"{self.stage} {self.value!r}: {verdict}, confidence {self.confidence:.2f}"]
        for reason in self.reasons:
            vote = "" if reason.vote is None else f" voted {reason.vote:.2f}"
            others = f", with {', '.join(map(repr, reason.others))}" if reason.others else ""
            lines.append(f"  {reason.push:+6.2f}  {reason.source}{vote}{others}")
        return "\n".join(lines)


class Prediction(Mapping[str, list[Any]]):
    """The accepted values of each stage, the most confident first.

    `item` is the item's key in a dict of items, else its path, else its position. `status` is "ok", or else
    comes with a `reason`. It is "infeasible" where the hard rules can't all hold, and then nothing is
    accepted. It is "incomplete" where a stage with `exactly_one=True` has no candidate; the others stand.
    """

    def __init__(
        self,
        polls: Polls,
        graph: Graph,
        solution: Solution,
        variables: Ints,
        confidence: Floats,
        accepted: NDArray[np.bool_],
        conflict: str | None = None,
        missing: Sequence[str] = (),
        item: Hashable = None,
    ) -> None:
        self.item = item
        self.status = "infeasible" if conflict else "incomplete" if missing else "ok"
        lack = f"no candidate for {', '.join(missing)}, where exactly one is true" if missing else None
        self.reason = conflict or lack
        self.model_version: str | None = None
        self._polls, self._graph, self._solution = polls, graph, solution
        self._variables, self._confidence, self._accepted = variables, confidence, accepted
        self._candidates = [(stage, value) for stage, poll in polls.items() for value in poll.values]

    def __getitem__(self, stage: str) -> list[Any]:
        return [value for value in self.candidates(stage) if self._accepted[self._places[stage][value]]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._polls)

    def __len__(self) -> int:
        return len(self._polls)

    def __repr__(self) -> str:
        return f"Prediction({dict(self)!r})"

    @property
    def failures(self) -> dict[str, str]:
        """The error of each `stage/approximator` that raised one on this item, or ran out of time."""
        return {
            f"{s}/{name}": error for s, poll in self._polls.items() for name, error in poll.failures.items()
        }

    def candidates(self, stage: str) -> dict[Any, float]:
        """Every candidate of a stage, accepted or not, with the probability that it is right."""
        found = {value: float(self._confidence[place]) for value, place in self._places[stage].items()}
        return dict(sorted(found.items(), key=lambda pair: -pair[1]))

    def table(self) -> pd.DataFrame:
        """A row per candidate: item, stage, id, value, confidence, accepted and model_version."""
        table = self._graph.atoms.loc[self._variables, ["stage", "candidate"]].reset_index(drop=True)
        values = pd.Series([value for _, value in self._candidates], dtype=object)
        table.insert(0, "item", pd.Series([self.item] * len(table)))
        return table.rename(columns={"candidate": "id"}).assign(
            value=values,
            confidence=self._confidence,
            accepted=self._accepted,
            model_version=self.model_version,
        )

    def explain(self, value: Hashable, stage: str | None = None) -> Explanation:
        """What spoke for and against a candidate. Name the stage where two have that value."""
        stages = [name for name, places in self._places.items() if value in places and stage in (None, name)]
        if len(stages) != 1:
            cause = f"a candidate of {stages}; name the stage" if stages else "not a candidate of this item"
            raise ValueError(f"{value!r} is {cause}")
        place = self._places[stages[0]][value]
        reasons = sorted(self._reasons(stages[0], place), key=lambda reason: -abs(reason.push))
        return Explanation(
            stages[0], value, bool(self._accepted[place]), float(self._confidence[place]), (*reasons,)
        )

    @cached_property
    def _places(self) -> dict[str, dict[Hashable, int]]:
        places: dict[str, dict[Hashable, int]] = {stage: {} for stage in self._polls}
        for place, (stage, value) in enumerate(self._candidates):
            places[stage][value] = place
        return places

    def _reasons(self, stage: str, place: int) -> Iterator[Reason]:
        graph, factors, variable = self._graph, self._graph.factors, self._variables[place]
        candidates = dict(zip(self._variables.tolist(), self._candidates, strict=True))
        voters = [name for votes in graph.votes.values() for name in votes.columns]
        votes = graph.votes[stage].loc[variable].dropna().to_dict()
        pushes: dict[str, float] = dict.fromkeys(votes, 0.0)
        others: dict[str, dict[Hashable, None]] = defaultdict(dict)
        for entry in np.flatnonzero(factors.variable == variable):
            row = np.searchsorted(factors.start, entry, side="right") - 1
            weight, push = (
                graph.weights[factors.rule[row]],
                -factors.coefficient[entry] * self._solution.dual[row],
            )
            rest = [j for j in factors.variable[factors.start[row] : factors.start[row + 1]] if j != variable]
            if weight.source is Source.ANCHOR or not push:
                continue
            source = "prior" if weight.name == PRIOR else weight.name
            if weight.source is Source.PAPER and rest:
                source, rest = voters[rest[0] - len(graph.atoms)], []
            pushes[source] = pushes.get(source, 0.0) + float(push)
            others[source] |= {candidates[j][1]: None for j in rest}
        for source, push in pushes.items():
            if source in votes or abs(push) >= _FAINTEST_PUSH:
                yield Reason(source, push, votes.get(source), tuple(others[source]))
