"""What each function's votes come to, over all rows."""

import numpy as np
import pandas as pd

from nutsbolts.solver.labelling.votes import ABSTAIN, Floats, Ints, Votes

COLUMNS = ("coverage", "overlap", "conflict", "trust", "correct", "incorrect")


def tally(votes: Votes, beliefs: Floats, gold: Ints) -> Floats:
    """By function, sums that add across chunks of rows. A soft vote is taken for its likeliest class."""
    hard = _hardened(votes)
    counts, truth = hard.summed(), (gold[:, None] == np.arange(votes.classes)).astype(float)
    cast, labelled = counts.sum(axis=1, keepdims=True), (gold != ABSTAIN)[:, None]
    tables = 1.0, cast > 1, counts < cast, np.where(labelled, truth, beliefs), truth, labelled * (1 - truth)
    by_cell = np.stack([np.broadcast_to(table, counts.shape).ravel() for table in tables], axis=1)
    return np.asarray(hard.by_cell().T @ by_cell)


def trust_table(sums: Floats, rows: float, classes: int, names: list[str] | None) -> pd.DataFrame:
    """A function that never voted has the trust of chance."""
    table = pd.DataFrame(sums, pd.Index(names or range(len(sums)), name="function"), list(COLUMNS))
    table["trust"] = (table["trust"] + 1 / classes) / (table["coverage"] + 1)
    table[["coverage", "overlap", "conflict"]] /= rows
    return table.astype({"correct": int, "incorrect": int})


def _hardened(votes: Votes) -> Votes:
    if (votes.matrix.data == 1).all():
        return votes
    matrix, order = votes.matrix.copy(), np.argsort(-votes.matrix.data, kind="stable")
    voter = votes.rows * votes.functions + matrix.indices // votes.classes
    matrix.data[:] = 0
    matrix.data[order[np.unique(voter[order], return_index=True)[1]]] = 1
    matrix.eliminate_zeros()
    return Votes(matrix, votes.classes)
