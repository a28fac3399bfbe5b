"""A graph's scales, from the rows and columns of numbers among a figure's texts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import median

import numpy as np
from numpy.typing import NDArray

from nutsbolts.physics.geometry import Box
from nutsbolts.physics.scene import Text

ACROSS, UP = 0, 1
"""The axes, as indices of a pixel's coordinates."""

_NUMBER = re.compile(r"(-?\d{1,6}(?:\.\d{1,4})?) ?([a-zA-Z]{0,3})")
_FEWEST_TICKS = 3
_MOST_NUMBERS = 60
_IN_LINE = 0.6  # of a number's height
_ON_SCALE = 0.35  # of a number's height
_BESIDE_MARK = 0.45  # of a number's height
_FAINTEST_MARK = 10  # grey levels


@dataclass(frozen=True)
class Tick:
    value: float
    unit: str
    box: Box

    def place(self, axis: int) -> float:
        return (self.box[axis] + self.box[axis + 2]) / 2


@dataclass(frozen=True)
class Scale:
    """A value is at the pixel `zero + step * value`."""

    zero: float
    step: float
    ticks: tuple[Tick, ...]

    def pixel(self, value: float) -> float:
        return self.zero + self.step * value

    @property
    def type_height(self) -> float:
        return median(tick.box[3] - tick.box[1] for tick in self.ticks)

    @property
    def places(self) -> list[float]:
        """Of its ticks, in rising order."""
        return sorted(self.pixel(tick.value) for tick in self.ticks)

    def snapped(self, darkness: NDArray[np.float64]) -> "Scale":
        """Moved onto its tick marks, with which numbers are seldom set exactly in line.

        `darkness` is that of each pixel along the axis, in a strip beside the numbers.
        """
        reach, marks = round(_BESIDE_MARK * self.type_height), {}
        for tick in self.ticks:
            start = max(0, round(self.pixel(tick.value)) - reach)
            strip = darkness[start : start + 2 * reach + 1] - np.median(darkness)
            if strip.size and strip.max() > _FAINTEST_MARK:
                marks[tick.value] = start + 0.5 + float(np.flatnonzero(strip > strip.max() / 2).mean())
        if len(marks) < _FEWEST_TICKS:
            return self
        step, zero = np.polyfit([*marks], [*marks.values()], 1)
        return replace(self, zero=float(zero), step=float(step))


def find_scale(texts: Iterable[Text], axis: int) -> Scale | None:
    """The even scale that most numbers in one line agree on. A number may have lost its minus sign."""
    found = ((_NUMBER.fullmatch(text.text), text.box) for text in texts)
    ticks = [Tick(float(number[1]), number[2], box) for number, box in found if number][:_MOST_NUMBERS]
    lines = dict.fromkeys(tuple(t for t in ticks if _in_line(t, tick, axis)) for tick in ticks)
    scales = [scale for line in lines for scale in _scales(line, axis)]
    return max(scales, key=lambda scale: len(scale.ticks), default=None)


def _in_line(one: Tick, other: Tick, axis: int) -> bool:
    """A row's numbers are level. A column's share their right edges or their middles."""
    gap = abs(one.place(1 - axis) - other.place(1 - axis))
    gap = min(gap, abs(one.box[2] - other.box[2])) if axis == UP else gap
    return gap <= _IN_LINE * (other.box[3] - other.box[1])


def _scales(line: Sequence[Tick], axis: int) -> Iterator[Scale]:
    for one, other in combinations(line, 2):
        if one.value == other.value:
            continue
        step = (one.place(axis) - other.place(axis)) / (one.value - other.value)
        trial = Scale(one.place(axis) - step * one.value, step, (one, other))
        signed = (replace(tick, value=value) for tick in line for value in (tick.value, -abs(tick.value)))
        slack = _ON_SCALE * trial.type_height
        agreed = {t.value: t for t in signed if abs(trial.pixel(t.value) - t.place(axis)) <= slack}
        is_apart = len({tick.box for tick in agreed.values()}) == len(agreed)
        if len(agreed) >= _FEWEST_TICKS and is_apart and (step < 0) == (axis == UP):
            step, zero = np.polyfit([*agreed], [tick.place(axis) for tick in agreed.values()], 1)
            yield Scale(float(zero), float(step), tuple(agreed.values()))
