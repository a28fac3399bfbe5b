"""One curve over numbered axes, as a function."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nutsbolts.physics.mechanics.solution import Unsolved

Floats = NDArray[np.float64]

_OVERHANG = 0.02
"""The share of its width by which a curve may be followed past its traced ends."""
_WINDOWS = 0.5, 0.35, 0.25, 0.18, 0.12, 0.08, 0.05, 0.03
"""The half-widths, as shares of the curve's, over which a parabola is tried."""
_FEWEST_POINTS = 8
_FOLLOWED = 0.95
"""The share of points that a fit must pass through. Markers and crossings put the others off."""


@dataclass(frozen=True, eq=False)
class Graph:
    """`x` rises, and it and `y` are in SI units. `grain` is the least difference in `y` that can be read.

    `x_unit` and `y_unit` are those of the axes' titles.
    """

    x: Floats
    y: Floats
    x_unit: str
    y_unit: str
    grain: float

    @property
    def start(self) -> float:
        return 0.0 if abs(self.x[0]) <= _OVERHANG * self._width else float(self.x[0])

    @property
    def end(self) -> float:
        return float(self.x[-1])

    def is_straight(self, start: float, end: float) -> bool:
        return self._fit((start <= self.x) & (self.x <= end), 1) is not None

    def value(self, at: float) -> float:
        self._check(at)
        is_inside = self.x[0] <= at <= self.x[-1]
        return self._legible(np.interp(at, self.x, self.y) if is_inside else self._around(at)(at))

    def slope(self, at: float) -> float:
        """Of the tangent. Raises Unsolved at a corner."""
        self._check(at)
        curve = self._around(at)
        width = float(np.ptp(curve.domain))
        return self._legible(curve.deriv()(at) * width) / width

    def change(self, start: float, end: float) -> float:
        return self._legible(self.value(end) - self.value(start))

    def travel(self, start: float, end: float) -> float:
        """Its rises and falls, added up. Those too small to be read are left out."""
        total, turn, farthest = 0.0, self.value(start), self.value(start)
        for height in self.between(start, end)[1].tolist():
            if (height - farthest) * (farthest - turn) >= 0:
                farthest = height
            elif abs(height - farthest) > self.grain:
                total, turn, farthest = total + abs(farthest - turn), farthest, height
        return self._legible(total + abs(farthest - turn))

    def area(self, start: float, end: float, signed: bool = True) -> float:
        x, y = self.between(start, end)
        return self._legible(float(np.trapezoid(y if signed else abs(y), x)) / (end - start)) * (end - start)

    def between(self, start: float, end: float) -> tuple[Floats, Floats]:
        """The curve's points, with one at each limit."""
        if start >= end:
            raise Unsolved("the interval is empty")
        inside = (start < self.x) & (self.x < end)
        return np.r_[start, self.x[inside], end], np.r_[self.value(start), self.y[inside], self.value(end)]

    def where_area_is(self, area: float) -> float:
        """Where the area from the curve's start first has this size."""
        x, y = self.between(self.start, self.end + _OVERHANG * self._width / 2)
        areas = abs(np.r_[0, np.cumsum(np.diff(x) * (y[1:] + y[:-1]) / 2)])
        if not (reached := np.flatnonzero(areas >= area)).size:
            raise Unsolved("the graph ends too soon")
        return float(x[reached[0]])

    @property
    def _width(self) -> float:
        return float(self.x[-1] - self.x[0])

    def _check(self, at: float) -> None:
        if max(self.x[0] - at, at - self.x[-1]) > _OVERHANG * self._width:
            raise Unsolved("the graph does not reach so far")

    def _legible(self, height: float | np.floating) -> float:
        return float(height) if abs(float(height)) > self.grain else 0.0

    def _around(self, at: float) -> np.polynomial.Polynomial:
        """The line, or else the parabola, that follows the curve farthest on both sides."""
        for share in _WINDOWS:
            window = abs(self.x - at) <= share * self._width
            for degree in (1, 2):
                if (curve := self._fit(window, degree)) is not None:
                    return curve
        raise Unsolved("the graph has a corner there")

    def _fit(self, window: NDArray[np.bool_], degree: int) -> np.polynomial.Polynomial | None:
        x, y = self.x[window], self.y[window]
        if len(x) < _FEWEST_POINTS:
            return None
        curve = np.polynomial.Polynomial.fit(x, y, degree)
        return curve if np.quantile(abs(curve(x) - y), _FOLLOWED) <= self.grain else None
