"""A shard of items as tables: candidates, votes, features, relations, and the rules grounded on them."""

import hashlib
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import SupportsFloat

import numpy as np
import pandas as pd

from nutsbolts.solver.pipeline.blueprint import Blueprint, Relation
from nutsbolts.solver.pipeline.knowledge import Weight, ground_knowledge
from nutsbolts.solver.pipeline.labels import Complete, Labels, truth
from nutsbolts.solver.pipeline.polling import Polls
from nutsbolts.solver.psl.factors import Factors
from nutsbolts.solver.psl.rounding import HardRows

_ATOM_COLUMNS = {"item": str, "stage": str, "candidate": str, "kind": str, "support": float}


@dataclass
class Evidence:
    """All that is known of some items before anything is learned.

    `atoms` has a row per candidate, in order of item and then of stage, and a row's number is its variable.
    `votes` (by stage) and `features` (by stage and learner) are indexed by variable; NaN is an abstention.
    `links` (by relation) has a variable per argument, then `value`. `gold` counts the labels of each stage,
    over the items whose labels for it are complete.
    """

    atoms: pd.DataFrame
    votes: dict[str, pd.DataFrame]
    features: dict[tuple[str, str], pd.DataFrame]
    links: dict[str, pd.DataFrame]
    knowledge: Factors
    weights: list[Weight]
    gold: dict[str, int]


def gather(pipeline: Blueprint, polls: Mapping[str, Polls], labels: Mapping[str, Labels]) -> Evidence:
    """Tabulate the polls of some items, by id, and ground the pipeline's rules on them."""
    rows: list[tuple[str, str, str, str, float]] = []
    values: list[Hashable] = []
    variables: dict[str, dict[str, dict[Hashable, int]]] = {item: {} for item in polls}
    for item, (name, stage) in product(polls, pipeline.stages.items()):
        poll = polls[item][name]
        variables[item][name] = {value: len(rows) + i for i, value in enumerate(poll.values)}
        for value, support in zip(poll.values, poll.support, strict=True):
            rows.append((item, name, candidate_id(value), stage.kind_of(value), support))
            values.append(value)
    atoms = pd.DataFrame(rows, columns=list(_ATOM_COLUMNS)).astype(_ATOM_COLUMNS)

    votes, features = {}, {}
    for name, stage in pipeline.stages.items():
        own, stage_polls = atoms.index[atoms.stage == name], [polled[name] for polled in polls.values()]
        cast = [votes for poll in stage_polls for votes in poll.votes]
        votes[name] = pd.DataFrame(cast, own, list(stage.approximators), float)
        for learner in {learner for poll in stage_polls for learner in poll.features}:
            found = zip(own, (row for poll in stage_polls for row in poll.features[learner]), strict=True)
            given = {variable: row for variable, row in found if row is not None}
            features[name, learner] = pd.DataFrame(list(given.values()), list(given), dtype=np.float32)

    links = {
        name: pd.DataFrame(
            [row for item in polls for row in _holding(relation, item, polls[item], variables[item])],
            columns=[*map(str, range(len(relation.stages))), "value"],
        ).astype({str(i): np.int64 for i in range(len(relation.stages))} | {"value": float})
        for name, relation in pipeline.relations.items()
    }
    knowledge, weights = ground_knowledge(pipeline, atoms, values, links)

    known = np.full((2, len(atoms)), np.nan)
    gold: Counter[str] = Counter()
    for item, given_labels in labels.items():
        own_rows = np.flatnonzero(atoms["item"] == item)
        known[:, own_rows] = truth(pipeline, polls[item], given_labels, HardRows(knowledge, own_rows))
        gold.update({name: len(g.true) for name, g in given_labels.items() if isinstance(g, Complete)})
    atoms["truth"], atoms["clamp"] = known
    return Evidence(atoms, votes, features, links, knowledge, weights, dict(gold))


def candidate_id(value: Hashable) -> str:
    """The same for equal values in every run."""
    return hashlib.sha256(repr(value).encode(errors="backslashreplace")).hexdigest()[:12]


def _holding(
    relation: Relation, item: str, polls: Polls, variables: Mapping[str, Mapping[Hashable, int]]
) -> list[Sequence[float]]:
    """The rows of one item for which a relation is above 0. No candidate is related to itself."""
    candidates = [polls[stage].candidates() for stage in relation.stages]
    try:
        if relation.batch:
            found = relation.function(*candidates)
            held = list(found.items() if isinstance(found, Mapping) else ((values, 1.0) for values in found))
            held = [((value,), holds) for value, holds in held] if len(candidates) == 1 else held
        else:
            held = [(values, relation.function(*values)) for values in product(*candidates)]
    except Exception as error:
        raise ValueError(f"the relation {relation.name!r} failed on item {item}: {error!r}") from error
    rows: dict[tuple[int, ...], float] = {}
    for values, holds in held:
        if not holds:
            continue
        if not (isinstance(holds, SupportsFloat) and 0 <= float(holds) <= 1):
            raise ValueError(f"the relation {relation.name!r} must be in [0, 1], but is {holds} of {values}")
        arguments = tuple(variables[stage][v] for stage, v in zip(relation.stages, values, strict=True))
        if len(set(arguments)) == len(arguments):
            rows[arguments] = float(holds)
    return [(*arguments, holds) for arguments, holds in sorted(rows.items())]
