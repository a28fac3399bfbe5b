"""A shard's whole factor graph, and its Parquet files. `docs/factor-tables.md` gives their schemas."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.knowledge import Source, Weight
from nutsbolts.solver.psl.compiled import Floats, Ints
from nutsbolts.solver.psl.factors import Factors
from nutsbolts.solver.psl.tables import read_factors, write_factors

Group = tuple[str, str]
"""A stage and a kind."""


@dataclass(frozen=True)
class Graph:
    """`atoms`, `votes` and `gold` are as in `Evidence`, and rule number k has the weight named `weights[k]`.

    The candidates are the first variables. The paper's mode has one more for each approximator: its trust.
    """

    atoms: pd.DataFrame
    votes: dict[str, pd.DataFrame]
    gold: dict[str, int]
    factors: Factors
    weights: list[Weight]

    @cached_property
    def groups(self) -> dict[Group, tuple[Ints, Floats]]:
        """The variables of each stage and kind, and their votes."""
        return grouped(self.atoms, self.votes)

    @cached_property
    def clamp(self) -> Floats:
        """What the labels hold each candidate to; NaN where they leave it open."""
        return self.atoms["clamp"].to_numpy(float)

    @cached_property
    def truth(self) -> Floats:
        return self.atoms["truth"].to_numpy(float)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        write_factors(folder / "factors.parquet", self.factors)
        self.atoms.rename_axis("variable").reset_index().to_parquet(folder / "atoms.parquet")
        rules = pd.DataFrame([map(str, weight) for weight in self.weights], columns=Weight._fields, dtype=str)
        rules.rename_axis("rule").reset_index().to_parquet(folder / "rules.parquet")
        cast = pd.concat(
            pd.DataFrame({"variable": votes.index, "approximator": name, "value": votes[name].to_numpy()})
            for votes in self.votes.values()
            for name in votes.columns
        ).dropna()
        named = cast.join(self.atoms[["item", "stage", "candidate"]], on="variable")
        named[["item", "stage", "candidate", "variable", "approximator", "value"]].to_parquet(
            folder / "votes.parquet", index=False
        )
        (folder / "gold.json").write_text(json.dumps(self.gold))

    @classmethod
    def load(cls, folder: Path, pipeline: Blueprint) -> "Graph":
        """`factors.parquet` has the format of all the files. A newer or damaged one is a ValueError."""
        factors = read_factors(folder / "factors.parquet")
        atoms = _read(folder / "atoms.parquet").drop(columns="variable")
        cast = _read(folder / "votes.parquet")
        votes = {
            name: cast[cast.stage == name]
            .pivot(index="variable", columns="approximator", values="value")
            .reindex(index=atoms.index[atoms.stage == name], columns=list(stage.approximators))
            for name, stage in pipeline.stages.items()
        }
        rules = _read(folder / "rules.parquet")[list(Weight._fields)].to_numpy()
        weights = [Weight(Source(source), *rest) for source, *rest in rules]
        return cls(atoms, votes, json.loads((folder / "gold.json").read_text()), factors, weights)


def grouped(atoms: pd.DataFrame, votes: dict[str, pd.DataFrame]) -> dict[Group, tuple[Ints, Floats]]:
    kinds = atoms["kind"].to_numpy(str)
    groups = {}
    for stage, cast in votes.items():
        variables, matrix = cast.index.to_numpy(np.int64), cast.to_numpy(float)
        for kind in np.unique(kinds[variables]):
            own = kinds[variables] == kind
            groups[stage, str(kind)] = variables[own], matrix[own]
    return groups


def _read(path: Path) -> pd.DataFrame:
    try:
        return pd.read_parquet(path)
    except pa.ArrowInvalid as error:
        raise ValueError(f"{path} is truncated, damaged or not Parquet: {error}") from error
