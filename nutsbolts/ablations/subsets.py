"""Evidence for fewer items, or with fewer labels, without grounding it again."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from nutsbolts.ablations.trials import Shown
from nutsbolts.solver.pipeline.evidence import Evidence
from nutsbolts.solver.pipeline.labels import Complete, Labels


def of_items(evidence: Evidence, items: Collection[str]) -> Evidence:
    """A copy, in the same order of items. Its `gold` is still that of the whole."""
    kept = evidence.atoms["item"].isin(items).to_numpy()
    number, rules = kept.cumsum() - 1, evidence.knowledge

    def rows(table: pd.DataFrame) -> pd.DataFrame:
        own = table[kept[table.index.to_numpy(np.int64)]]
        return own.set_axis(number[own.index.to_numpy(np.int64)]).copy()

    def links(table: pd.DataFrame) -> pd.DataFrame:
        own = table[kept[table["0"]]]
        return own.assign(**{column: number[own[column]] for column in own.columns.drop("value")})

    grounded = np.flatnonzero(abs(rules.matrix) @ kept.astype(float))
    return replace(
        evidence,
        atoms=rows(evidence.atoms),
        votes={stage: rows(table) for stage, table in evidence.votes.items()},
        features={learner: rows(table) for learner, table in evidence.features.items()},
        links={name: links(table) for name, table in evidence.links.items()},
        knowledge=rules.taken(grounded).renumbered(int(kept.sum()), number),
    )


def showing(evidence: Evidence, shown: Shown, labels: Mapping[str, Labels]) -> Evidence:
    """With every label withheld but those shown."""
    pairs = [(item, stage) for item, stages in shown.items() for stage in stages]
    seen = pd.MultiIndex.from_frame(evidence.atoms[["item", "stage"]]).isin(pairs)
    gold: Counter[str] = Counter()
    for item, stage in pairs:
        if isinstance(given := labels[item][stage], Complete):
            gold[stage] += len(given.true)
    hidden = {column: evidence.atoms[column].where(seen) for column in ("truth", "clamp")}
    return replace(evidence, atoms=evidence.atoms.assign(**hidden), gold=dict(gold))
