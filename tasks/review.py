"""The items that most deserve a look: the worst predicted, and the most worth labelling next."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from nutsbolts.solver.pipeline.prediction import Prediction
from nutsbolts.solver.pipeline.scores import Score

MOST_LISTED = 50
MOST_DRAWN = 6
_RANK_DIGITS = 9


class Ranked(NamedTuple):
    """An item, and how much it deserves a look, from 0 to 1. `stage` is where the most is amiss."""

    need: float
    item: str
    stage: str


def headline(scores: Mapping[str, Score]) -> dict[str, Score]:
    """Less the breakdowns, such as `kind/arrow`."""
    return {name: score for name, score in scores.items() if "/" not in name}


def by_error(item: str, scores: Mapping[str, Score]) -> Ranked:
    """The need is 1 less the F1 of all the item's stages together."""
    scores = headline(scores)
    mistakes = {name: score.gold + score.predicted - 2 * score.right for name, score in scores.items()}
    if not any(mistakes.values()):
        return Ranked(0.0, item, "")
    return Ranked(1 - sum(scores.values(), Score()).f1, item, max(mistakes, key=mistakes.__getitem__))


def by_doubt(item: str, prediction: Prediction) -> Ranked:
    """The need is the mean, over stages, of the wrong decisions that the model expects per true value."""
    doubts = {}
    for stage in prediction:
        beliefs = prediction.candidates(stage).values()
        doubts[stage] = sum(min(belief, 1 - belief) for belief in beliefs) / max(1.0, sum(beliefs))
    return Ranked(sum(doubts.values()) / len(doubts), item, max(doubts, key=doubts.__getitem__))


def neediest(items: Iterable[Ranked]) -> list[Ranked]:
    return sorted((each for each in items if each.need > 0), key=_rank)[:MOST_LISTED]


class Gallery:
    """Pictures of the neediest items so far, in a folder that all shards share.

    Only an item that would now be among the first is drawn, so a large run draws few.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def offer(self, items: Iterable[Ranked], draw: Callable[[str], Image.Image]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        for each in neediest(items):
            file = self._file(each)
            if sum(other < file for other in self._folder.iterdir()) < MOST_DRAWN:
                draw(each.item).save(file, compress_level=1)

    def picture(self, item: Ranked) -> Image.Image | None:
        if not self._file(item).is_file():
            return None
        with Image.open(self._file(item)) as stored:
            return stored.copy()

    def _file(self, item: Ranked) -> Path:
        return self._folder / f"{_rank(item)}.png"


def _rank(item: Ranked) -> str:
    """A name that sorts the neediest first, in whatever order the shards end."""
    return f"{1 - item.need:.{_RANK_DIGITS}f}-{hashlib.sha256(ascii(item.item).encode()).hexdigest()}"
