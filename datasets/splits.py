"""Which files are fitted, and which are only scored, going by their names."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Literal

Split = Literal["train", "dev", "test"]

SPLITS: tuple[Split, ...] = ("train", "dev", "test")
WORD_BREAK = re.compile(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def split_by_name(path: Path, root: Path, dev_words: Collection[str] = ("dev",)) -> Split:
    """`test` or `dev` if that is a word in the name of `root`, or of anything from there down to `path`.

    >>> root = Path("data")
    >>> [split_by_name(root / name, root) for name in ("myTest/a.png", "dev2.png", "latest.png")]
    ['test', 'dev', 'train']
    """
    names = (root.name, root.resolve().name, *path.relative_to(root).parts)
    words = {word.lower() for name in names for word in WORD_BREAK.split(name)}
    return "test" if "test" in words else "dev" if words.intersection(dev_words) else "train"
