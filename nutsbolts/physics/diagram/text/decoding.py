"""From the reader's frames to spellings, by CTC prefix beam search."""

import string
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from nutsbolts.physics.matching import spelling

ALPHABET = "\0" + string.digits + string.ascii_letters + " _^.,:;=+-/()?%°′×·<>≠≈∥⊥αβγδεηθλμπρστφψωΔΣΩℓ"
"""The first entry is CTC's blank."""

_BEAM = 12
_UNLIKELY = 0.01  # a frame's characters below this chance are not followed


def readings(chances: NDArray[np.float32]) -> dict[str, float]:
    """The likely texts in frames by `ALPHABET`, best first."""
    return pooled(_search(chances).items())


def pooled(chances: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Best first. Texts with one `spelling` give their chances to the likeliest of them."""
    texts: dict[str, float] = {}
    first: dict[str, str] = {}
    for text, chance in sorted(chances, key=lambda item: -item[1]):
        text = first.setdefault(spelling(text), " ".join(text.split()).strip(" _^"))
        texts[text] = min(1.0, texts.get(text, 0) + chance)
    return dict(sorted(texts.items(), key=lambda item: -item[1]))


def _search(chances: NDArray[np.float32]) -> dict[str, float]:
    options: list[list[tuple[int, float]]] = [[] for _ in chances]
    likely = chances >= np.minimum(_UNLIKELY, chances.max(1, keepdims=True))
    for (frame, index), chance in zip(np.argwhere(likely).tolist(), chances[likely].tolist(), strict=True):
        options[frame].append((index, chance))
    beam = {("", 0): 1.0}  # by the text so far and the last frame's character
    for choices in options:
        grown: dict[tuple[str, int], float] = defaultdict(float)
        for (text, last), so_far in beam.items():
            for index, chance in choices:
                grown[text if index in (0, last) else text + ALPHABET[index], index] += so_far * chance
        beam = dict(sorted(grown.items(), key=lambda item: -item[1])[:_BEAM])
    texts: dict[str, float] = defaultdict(float)
    for (text, _), chance in beam.items():
        texts[text] += chance
    return texts
