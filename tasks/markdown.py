"""Markdown for the dashboards, in which a user's text stays text."""

from collections.abc import Iterable, Sequence

from nutsbolts.tasks.terminal import printable

_LONGEST_TEXT = 120
_BETWEEN_CELLS = "&emsp;| "  # MLflow leaves no room between columns.
_INERT = str.maketrans("`|", "'¦")


def literal(value: object) -> str:
    r"""A code span of one line, which nothing in the value can end.

    >>> print(literal("[a](b) `|`\n<i>"))
    `[a](b) '¦'\n<i>`
    """
    text = printable(value).translate(_INERT)
    return f"`{text if len(text) <= _LONGEST_TEXT else f'{text[:_LONGEST_TEXT]}…'}`" if text else ""


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """The cells are Markdown already.

    >>> print(table(("Item", "F1"), [("a", 0.5)]))
    | Item&emsp;| F1 |
    | --- | --- |
    | a&emsp;| 0.5 |
    """
    top, *lines = (f"| {_BETWEEN_CELLS.join(map(str, cells))} |" for cells in (headings, *rows))
    return "\n".join([top, f"|{' --- |' * len(headings)}", *lines])
