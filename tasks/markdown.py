"""Markdown for the dashboards, in which a user's text stays text."""

from collections.abc import Iterable, Sequence

_LONGEST_TEXT = 120
_INERT = str.maketrans("`|", "'¦")


def literal(value: object) -> str:
    r"""A code span of one line, which nothing in the value can end.

    >>> print(literal("[a](b) `|`\n<i>"))
    `[a](b) '¦'\n<i>`
    """
    text = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(value)).translate(_INERT)
    return f"`{text if len(text) <= _LONGEST_TEXT else f'{text[:_LONGEST_TEXT]}…'}`" if text else ""


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """The cells are Markdown already."""
    lines = headings, ["---"] * len(headings), *rows
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)
