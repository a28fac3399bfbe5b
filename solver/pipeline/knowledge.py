"""Grounding a pipeline's own rules and constraints on a shard's candidates."""

from collections.abc import Hashable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from nutsbolts.solver.pipeline.blueprint import KIND, Blueprint, predicate
from nutsbolts.solver.pipeline.stage import Key
from nutsbolts.solver.psl.compiled import Ints
from nutsbolts.solver.psl.factors import Factors, Shape, stacked
from nutsbolts.solver.psl.grounding import ground


class Source(StrEnum):
    """Where the rows that share a weight come from."""

    RULE = "rule"
    CONSTRAINT = "constraint"
    YES = "yes"
    NO = "no"
    ANCHOR = "anchor"
    PAPER = "paper"


class Weight(NamedTuple):
    """The name of a weight. `name` is a rule's text, an approximator's name, or `PRIOR`."""

    source: Source
    stage: str = ""
    kind: str = ""
    name: str = ""


PRIOR = ""


def ground_knowledge(
    pipeline: Blueprint, atoms: pd.DataFrame, values: Sequence[Hashable], links: Mapping[str, pd.DataFrame]
) -> tuple[Factors, list[Weight]]:
    """The rows, and the weight that each rule number stands for."""
    weights = [
        Weight(Source.RULE if r.weight is not None else Source.CONSTRAINT, name=r.text)
        for r in pipeline.rules
    ]
    tables = [_ground_rules(pipeline, atoms, links)] if pipeline.rules else []
    for name, stage in pipeline.stages.items():
        for key, shape, words in (
            (stage.exactly_one, Shape.EQUAL, "exactly one"),
            (stage.at_most_one, Shape.AT_MOST, "at most one"),
        ):
            if key:
                tables.append(_one_per_key(atoms, name, values, key, shape, len(weights)))
                weights.append(Weight(Source.CONSTRAINT, name, name=f"{words} {name} per key"))
    return stacked(len(atoms), tables), weights


def _ground_rules(pipeline: Blueprint, atoms: pd.DataFrame, links: Mapping[str, pd.DataFrame]) -> Factors:
    item = pd.factorize(atoms["item"])[0]
    stages = {predicate(name): np.flatnonzero(atoms.stage == name) for name in pipeline.stages}
    relations = {predicate(name): rows for name, rows in links.items()}
    tables: dict[str, pa.Table] = {}
    targets: list[Ints] = [np.arange(0)]
    for spelling in dict.fromkeys(name for rule in pipeline.rules for name in rule.predicates):
        name = predicate(spelling)
        if name == KIND:
            kinds = pa.array(atoms["kind"].tolist(), pa.string())
            columns = {"item": item, "0": np.arange(len(atoms)), "1": kinds, "value": np.ones(len(atoms))}
        elif name in stages:
            own = stages[name]
            columns = {"item": item[own], "0": own, "value": pa.nulls(len(own), pa.float64())}
            targets.append(own)
        else:
            rows = relations[name]
            columns = {
                "item": item[rows["0"]],
                **{column: rows[column].to_numpy() for column in rows.columns},
            }
        tables[spelling] = pa.table(columns)
    return ground(pipeline.rules, tables, partitioned=True).renumbered(len(atoms), np.concatenate(targets))


def _one_per_key(
    atoms: pd.DataFrame, stage: str, values: Sequence[Hashable], key: Key | bool, shape: Shape, rule: int
) -> Factors:
    groups: dict[Hashable, list[int]] = {}
    own = atoms["item"][atoms.stage == stage]
    for variable, item in zip(own.index, own, strict=True):
        found = key(values[variable]) if callable(key) else key
        if found is not None:
            groups.setdefault((item, found), []).append(variable)
    rows = [members for members in groups.values() if len(members) > 1 or shape is Shape.EQUAL]
    variables = np.array([variable for members in rows for variable in members], np.int64)
    return Factors(
        len(atoms),
        rule=np.full(len(rows), rule),
        shape=np.full(len(rows), shape, np.int8),
        scale=np.ones(len(rows)),
        constant=-np.ones(len(rows)),
        start=np.cumsum([0, *map(len, rows)]),
        variable=variables,
        coefficient=np.ones(len(variables)),
    )
