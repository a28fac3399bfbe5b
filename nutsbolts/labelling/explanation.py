"""One row's scores, taken apart."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from nutsbolts.labelling.fitted import END_MODEL, Fitted
from nutsbolts.labelling.passages import Passage
from nutsbolts.solver.labelling.votes import ABSTAIN, Votes

PRIOR = "(prior)"


def explained(fitted: Fitted, row: Votes, passages: Sequence[Passage] | None) -> pd.DataFrame:
    """By source, its `vote` and a column for each class, from 0 for the class that it favours least."""
    verdict, shares = fitted.verdicts(row, passages), row.credited()
    weights = (fitted.with_texts[0] if fitted.with_texts and verdict.read[0] else fitted.alone).weights
    parts: dict[object, np.ndarray] = {}
    votes = []
    for function in np.flatnonzero(shares.any(axis=1)).tolist():
        own = weights.votes[function * row.classes : (function + 1) * row.classes]
        parts[fitted.names[function] if fitted.names else function] = shares[function] @ own
        votes.append(shares[function].argmax())
    for by_text in verdict.by_text:
        parts[END_MODEL] = by_text
        votes.append(by_text.argmax())
    parts[PRIOR] = weights.prior + weights.silence * row.silent[0]
    table = pd.DataFrame([part - part.min() for part in parts.values()], pd.Index(parts, name="source"))
    table.insert(0, "vote", [*votes, ABSTAIN])
    return table
