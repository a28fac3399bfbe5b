"""Marks to pixels: drawn large, then reduced, which gives smooth strokes of any width."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from nutsbolts.datasets.generator.paints import Colour, Pixels, Texture
from nutsbolts.datasets.generator.plane import bar
from nutsbolts.datasets.generator.sketch import Mark

_SHIFT = 4  # bits of a coordinate below the pixel
_SMALL = 400  # pixels of diagonal, under which a picture is drawn at three times its size rather than twice
_FRINGE = 1.2  # what OpenCV's anti-aliasing adds to a stroke's width


def paint(marks: Sequence[Mark], width: int, height: int, paper: Colour) -> Pixels:
    """Paint marks, given in pixels, in their order."""
    zoom = 3 if abs(complex(width, height)) < _SMALL else 2
    canvas = sheet(width * zoom, height * zoom, paper)
    for mark in marks:
        points = np.array(mark.points) * zoom
        if mark.texture:
            _lay(canvas, points, mark.texture, zoom)
        elif mark.fill:
            cv2.fillPoly(canvas, [_fixed(points)], mark.fill, cv2.LINE_AA, _SHIFT)
        if mark.colour:
            _stroke(canvas, points, mark.colour, mark.width * zoom, closed=mark.fill is not None)
    return np.asarray(cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def sheet(width: int, height: int, paper: Colour) -> Pixels:
    return np.tile(np.array(paper, np.uint8), (1, width, 1)).repeat(height, axis=0)


def pairs(points: NDArray[np.complex128]) -> NDArray[np.float64]:
    """Rows of x and y for OpenCV, whose whole coordinates are the centres of pixels."""
    return points.view(np.float64).reshape(-1, 2) - 0.5


def _fixed(points: NDArray[np.complex128]) -> NDArray[np.int32]:
    return np.asarray(np.rint(pairs(points) * 2**_SHIFT), np.int32)


def _stroke(
    canvas: Pixels, points: NDArray[np.complex128], colour: Colour, width: float, closed: bool
) -> None:
    width -= _FRINGE
    if len(points) == 2 and width > 0:
        corners = np.array(bar(complex(points[0]), complex(points[1]), width))
        cv2.fillConvexPoly(canvas, _fixed(corners), colour, cv2.LINE_AA, _SHIFT)
    else:
        cv2.polylines(canvas, [_fixed(points)], closed, colour, max(1, round(width)), cv2.LINE_AA, _SHIFT)


def _lay(canvas: Pixels, points: NDArray[np.complex128], texture: Texture, zoom: int) -> None:
    left, top = max(0, int(points.real.min())), max(0, int(points.imag.min()))
    region = canvas[top : int(points.imag.max()) + 1, left : int(points.real.max()) + 1]
    corner = complex(left, top)
    mask = np.zeros(region.shape[:2], np.uint8)
    cv2.fillPoly(mask, [_fixed(points - corner)], (1,), cv2.LINE_8, _SHIFT)
    origin, right, below = (anchor * zoom - corner for anchor in texture.anchors)
    across, down = (right - origin) / texture.tile.shape[1], (below - origin) / texture.tile.shape[0]
    origin += (across + down) / 2
    matrix = np.array([[across.real, down.real, origin.real], [across.imag, down.imag, origin.imag]])
    border = cv2.BORDER_WRAP if texture.repeats else cv2.BORDER_REPLICATE
    # The tile is laid at the final size, which costs a fraction and looks the same.
    size = region.shape[1], region.shape[0]
    coarse = cv2.warpAffine(
        texture.tile, matrix / zoom, (size[0] // zoom + 1, size[1] // zoom + 1), borderMode=border
    )
    laid = cv2.resize(coarse, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_LINEAR)
    cv2.copyTo(laid[: size[1], : size[0]], mask, region)
