"""Edge maps, chains of edge pixels, and the straight pieces of those."""

import math
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from nutsbolts.physics.diagram.figure import Figure, Pixels, per_figure
from nutsbolts.physics.diagram.line.layers import shade
from nutsbolts.physics.diagram.line.tracing import Segment

Chain = NDArray[np.int32]
"""The x and y of neighbouring pixels, in order."""

MARGIN = 4
"""Edge maps have this much paper round them, since figures are often cropped to their ink."""

SHORTEST_PIECE = 13
_CANNY_THRESHOLDS = 25, 55
_GRADIENT_THRESHOLD = 20
_STRAIGHT_WITHIN = 1.5
_MOST_CHAINS = 150
_MOST_PIECES = 300


@per_figure
def framed(figure: Figure) -> Pixels:
    """The figure's shade, with a margin."""
    return np.pad(shade(figure).astype(np.uint8), MARGIN)


@per_figure
def canny(figure: Figure) -> Pixels:
    """Canny's edges, with a margin."""
    return cast(Pixels, cv2.Canny(framed(figure), *_CANNY_THRESHOLDS, L2gradient=True))


@per_figure
def edge_chains(figure: Figure) -> list[Chain]:
    """The longest chains, by the Edge Drawing method."""
    drawing, settings = cv2.ximgproc.createEdgeDrawing(), cv2.ximgproc.EdgeDrawing.Params()
    settings.GradientThresholdValue = _GRADIENT_THRESHOLD
    drawing.setParams(settings)
    drawing.detectEdges(framed(figure))
    chains = (np.array(chain, np.int32).reshape(-1, 2) - MARGIN for chain in drawing.getSegments())
    return sorted(chains, key=len, reverse=True)[:_MOST_CHAINS]


def boundary_pieces(mask: Pixels) -> list[Segment]:
    """The longest straight pieces of the boundaries in a mask that has a margin."""
    boundaries = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE, offset=(-MARGIN, -MARGIN))[0]
    pieces: list[Segment] = []
    for boundary in sorted(boundaries, key=len, reverse=True)[:_MOST_CHAINS]:
        corners = [(x, y) for x, y in cv2.approxPolyDP(boundary, _STRAIGHT_WITHIN, True)[:, 0].tolist()]
        pieces += zip(corners, corners[1:] + corners[:1], strict=True)
    return longest(pieces)


def longest(pieces: list[Segment]) -> list[Segment]:
    """As many pieces as are worth pairing or tracing."""
    kept = (piece for piece in pieces if math.dist(*piece) >= SHORTEST_PIECE)
    return sorted(kept, key=lambda piece: -math.dist(*piece))[:_MOST_PIECES]
