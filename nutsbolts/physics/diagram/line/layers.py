"""One-channel views of a figure, in which colour and pale fills are not lost."""

from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from nutsbolts.physics.diagram.figure import Figure, per_figure

Plane = NDArray[np.float32]
Mask = NDArray[np.bool_]

_BLUR_SIGMA = 0.7
_WIDEST_MARK = 31
_PAPER_PERCENTILE = 10
_PAPER_STRIDE = 4


@per_figure
def shade(figure: Figure) -> Plane:
    """How much darker or more coloured than the paper each pixel is, from 0 to 255, after a weak blur."""
    red, green, blue = cv2.split(figure.rgb)
    light = cv2.addWeighted(figure.gray, 0.5, cv2.min(cv2.min(red, green), blue), 0.5, 0)
    dark = cv2.GaussianBlur(255 - light.astype(np.float32), (0, 0), _BLUR_SIGMA)
    paper = float(np.percentile(dark[::_PAPER_STRIDE, ::_PAPER_STRIDE], _PAPER_PERCENTILE))
    return cast(Plane, np.maximum(dark - paper, 0))


@per_figure
def marks(figure: Figure) -> Plane:
    """The shade of strokes, heads and letters alone, above that of whatever fill lies behind them."""
    window = np.ones((_WIDEST_MARK, _WIDEST_MARK), np.uint8)
    return cast(
        Plane,
        cv2.morphologyEx(
            shade(figure), cv2.MORPH_TOPHAT, window, borderType=cv2.BORDER_CONSTANT, borderValue=0
        ),
    )


@per_figure
def hue(figure: Figure) -> Plane:
    """Two channels, red against green and yellow against blue. Both are 0 for any grey."""
    opponents = np.array([[1, -1, 0], [0.5, 0.5, -1]], np.float32)
    return cast(Plane, cv2.transform(figure.rgb.astype(np.float32), opponents))
