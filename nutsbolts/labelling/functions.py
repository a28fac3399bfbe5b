"""Labelling functions, applied to data."""

import warnings
from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

from nutsbolts.solver.labelling.votes import ABSTAIN


def apply_functions(functions: Iterable[Callable[[Any], object]], data: Iterable[Any]) -> pd.DataFrame:
    """A label matrix, with a column named after each function. Snorkel's functions work as they are.

    A function gets each row of a DataFrame, or each element of other data, and returns a class. It abstains
    by returning -1 or None. If it raises an error it abstains too, and a warning says how often.

    >>> def has_link(text):
    ...     return 1 if "http" in text else -1
    >>> apply_functions([has_link], ["see http://a.b", "hello"])["has_link"].tolist()
    [1, -1]
    """
    functions = list(functions)
    if isinstance(data, str) or not all(map(callable, functions)):
        raise ValueError("apply_functions takes a list of functions, and then a list or DataFrame of items")
    names = [str(getattr(each, "name", None) or getattr(each, "__name__", repr(each))) for each in functions]
    names = [f"{name}_{n}" if names.count(name) > 1 else name for n, name in enumerate(names)]
    items = (row for _, row in data.iterrows()) if isinstance(data, pd.DataFrame) else data
    rows, failures = [], dict.fromkeys(names, (0, ""))
    for number, item in enumerate(items):
        votes = []
        for name, function in zip(names, functions, strict=True):
            try:
                vote = function(item)
            except Exception as error:
                count, first = failures[name]
                vote, failures[name] = None, (count + 1, first or f"row {number}: {error!r}")
            votes.append(ABSTAIN if vote is None else int(vote) if isinstance(vote, int) else vote)
        rows.append(votes)
    for name, (count, first) in failures.items():
        if count:
            warnings.warn(
                f"{name} failed, and so abstained, on {count:,} rows; first on {first}", stacklevel=2
            )
    return pd.DataFrame(rows, data.index if isinstance(data, pd.DataFrame | pd.Series) else None, names)
