"""Cuts boxes out of a figure, in the form that the text networks take."""

from typing import cast

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Figure, Pixels, per_figure, resample
from nutsbolts.physics.geometry import Box

HEIGHT = 32
COLUMN = 4
"""A line's width is a multiple of this."""

_MARGIN = 0.1
_WIDEST = 768
_FLAT = 40  # a crop with less contrast than this is not stretched to the full range
_DETAIL = 2.0  # the most pixels that `page` has for each working pixel


@per_figure
def page(figure: Figure) -> tuple[Pixels, float]:
    """The figure in grey, as fine as it came up to `_DETAIL`, and its pixels per working pixel."""
    gray = cast(Pixels, cv2.cvtColor(figure.original, cv2.COLOR_RGB2GRAY))
    zoom = min(1 / figure.scale, _DETAIL)
    return (resample(gray, zoom * figure.scale) if zoom == _DETAIL else gray), zoom


def zoomed(box: Box, by: float) -> Box:
    return box[0] * by, box[1] * by, box[2] * by, box[3] * by


def line_crop(gray: Pixels, box: Box, margin: float = _MARGIN, stretch: float = 1.0) -> Pixels:
    """A box and a margin, which is a share of its height, scaled to be `HEIGHT` pixels tall."""
    left, top, right, bottom = box
    margin *= max(bottom - top, 1)
    aspect = stretch * (right - left + 2 * margin) / (bottom - top + 2 * margin)
    width = int(np.clip(round(aspect * HEIGHT / COLUMN) * COLUMN, 2 * COLUMN, _WIDEST))
    return window(gray, (left - margin, top - margin, right + margin, bottom + margin), width)


def window(gray: Pixels, box: Box, width: int) -> Pixels:
    """A box scaled to `width` by `HEIGHT`, in negative and at full contrast. It may overhang the image."""
    left, top, right, bottom = box
    step_x, step_y = (right - left) / width, (bottom - top) / HEIGHT
    fine_x, fine_y = (min(4, max(1, round(step))) for step in (step_x, step_y))
    step_x, step_y = step_x / fine_x, step_y / fine_y
    matrix = np.array([[step_x, 0, left + step_x / 2 - 0.5], [0, step_y, top + step_y / 2 - 0.5]])
    crop = cv2.warpAffine(
        gray,
        matrix,
        (width * fine_x, HEIGHT * fine_y),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_CONSTANT,
        borderValue=(_paper(gray, box),),
    )
    crop = cv2.resize(crop, (width, HEIGHT), interpolation=cv2.INTER_AREA)
    darkest, lightest = cv2.minMaxLoc(crop)[:2]
    gain = 255 / max(lightest - darkest, _FLAT)
    return cast(Pixels, cv2.convertScaleAbs(crop, alpha=-gain, beta=lightest * gain))


def _paper(gray: Pixels, box: Box) -> float:
    """The shade with which to continue the image where a box overhangs it."""
    left, top, right, bottom = (max(0, round(edge)) for edge in box)
    inside = gray[top:bottom, left:right]
    return float(inside.max()) if inside.size else 255.0
