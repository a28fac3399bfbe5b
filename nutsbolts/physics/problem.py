"""A problem, as a solver may see it."""

from dataclasses import dataclass
from pathlib import Path

LONGEST_TEXT = 20_000
"""In characters, of a problem's text and choices together."""


@dataclass(frozen=True)
class Problem:
    """`text` is as its author typed it. `choices` are the letters and texts of any options."""

    text: str
    figures: tuple[Path, ...] = ()
    choices: tuple[tuple[str, str], ...] = ()
    id: str = ""
