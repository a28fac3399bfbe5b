"""What a cut across a line shows: a stroke, or the edge of a fill."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nutsbolts.physics.diagram.line.layers import Mask, Plane
from nutsbolts.physics.diagram.line.strips import typical

REACH = 20
"""How far to each side a cut must run."""

WIDEST_STROKE = 14
_FAINTEST_SLOPE = 2.5
_FAR_SIDE_SHARE = 0.25
_FLANK = 2.5
_CORE_SHARE = 0.3
_INKED_SHARE = 0.55
_VISIBLE_SHARE = 0.35
_STRONG_EDGE = 50


@dataclass(frozen=True)
class Section:
    """`offset` is to the right of where the cut was centred. An edge has no `width`.

    `left`, `middle` and `right` are shades.
    """

    offset: float
    width: float
    left: float
    middle: float
    right: float

    @property
    def contrast(self) -> float:
        return self.middle - max(self.left, self.right) if self.width else abs(self.left - self.right)

    @property
    def flank(self) -> int:
        """From the middle to just outside."""
        return round(self.width / 2 + _FLANK)

    def seen_in(self, band: Plane) -> tuple[Mask, Mask]:
        """For each column of a strip centred on the line: whether it shows, and whether there is ink."""
        row = len(band) // 2
        left, right = band[row - self.flank], band[row + self.flank]
        if not self.width:
            step = np.maximum(abs(left - right), abs(band[row - 1] - band[row + 1]))
            inked = band[row] > min(self.left, self.right) + _VISIBLE_SHARE * self.contrast
            return step > _VISIBLE_SHARE * min(self.contrast, _STRONG_EDGE), inked
        half = int(_CORE_SHARE * self.width)
        core = band[row - half : row + half + 1].min(axis=0) if half else band[row - 1 : row + 2].max(axis=0)
        inked = core > self.middle - _INKED_SHARE * (self.middle - min(self.left, self.right))
        return inked & (core - np.minimum(left, right) > _VISIBLE_SHARE * self.contrast), inked

    def centres(self, band: Plane, visible: Mask) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The columns of such a strip where the line stands clear, and its offset in each."""
        if self.width:
            top, outside = band.max(axis=0), np.maximum(band[0], band[-1])
            mass = np.maximum(band - (top + outside) / 2, 0)
            visible = visible & (top - outside > self.contrast / 2)
        else:
            mass = np.diff(band, axis=0) ** 2
        along = visible.nonzero()[0]
        mass = mass[:, along] + 1e-6
        return along, (np.arange(len(mass)) - (len(mass) - 1) / 2) @ mass / mass.sum(axis=0)


def section(band: Plane, within: float) -> Section | None:
    """The stroke or edge that runs along a strip of shade, no further than `within` from its middle row."""
    profile: list[float] = typical(band).tolist()
    row = len(profile) // 2
    slopes = [0.0, *((b - a) / 2 for a, b in zip(profile, profile[2:], strict=False)), 0.0]
    edges = [
        i
        for i in range(1, len(slopes) - 1)
        if abs(slopes[i]) > _FAINTEST_SLOPE and (slopes[i] - slopes[i - 1]) * slopes[i] > 0
        if (slopes[i] - slopes[i + 1]) * slopes[i] >= 0
    ]
    found = [
        _beside(edge, edges, slopes, profile)
        for edge in edges
        if abs(edge - row) <= within + WIDEST_STROKE / 2
    ]
    near = [
        cut for cut in found if abs(cut.offset) <= within + cut.width / 2 and cut.contrast > _FAINTEST_SLOPE
    ]
    return max(
        near,
        key=lambda cut: cut.contrast / (1 + max(0.0, abs(cut.offset) - cut.width / 2)) ** 2,
        default=None,
    )


def _beside(edge: int, edges: list[int], slopes: list[float], profile: list[float]) -> Section:
    """The stroke that has this edge as one side, or else the edge alone."""
    darker = 1 if slopes[edge] > 0 else -1
    far = [
        other
        for other in edges[::darker]
        if 0 < (other - edge) * darker <= WIDEST_STROKE and -slopes[other] / slopes[edge] > _FAR_SIDE_SHARE
    ]
    first, last = sorted((_summit(slopes, edge), _summit(slopes, far[0] if far else edge)))
    middle = (first + last) / 2
    left = profile[max(0, round(first - _FLANK))]
    right = profile[min(len(profile) - 1, round(last + _FLANK))]
    return Section(middle - len(profile) // 2, last - first, left, profile[round(middle)], right)


def _summit(values: list[float], at: int) -> float:
    """The place of an extremum, to a fraction of a pixel."""
    before, here, after = values[at - 1 : at + 2]
    return at + (before - after) / (2 * (before - 2 * here + after))
