"""Parallel segments in a Canny edge map."""

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.line.edges import SHORTEST_PIECE, boundary_pieces, canny, longest
from nutsbolts.physics.diagram.line.section import WIDEST_STROKE
from nutsbolts.physics.diagram.line.strips import shifted
from nutsbolts.physics.diagram.line.tracing import Follow, traced
from nutsbolts.physics.scene import Element

_NARROWEST_STROKE = 1.5
_SPLAY = 2.0


def parallel_edges(figure: Figure) -> dict[Element, float]:
    """A stroke has two edges, close and parallel: propose what lies midway between each such pair."""
    pieces = boundary_pieces(canny(figure))
    ends = np.array(pieces, float).reshape(-1, 2, 2) @ np.array([1, 1j])
    lengths = abs(ends[:, 1] - ends[:, 0])
    # Each piece's ends, in the frame of each other piece: along it as the real part, across as the imaginary.
    seen = (ends[None] - ends[:, :1, None]) * (lengths / (ends[:, 1] - ends[:, 0]))[:, None, None]
    first = np.maximum(seen.real.min(axis=2), 0)
    last = np.minimum(seen.real.max(axis=2), lengths[:, None])
    apart = seen.imag.mean(axis=2)
    paired = (last - first >= SHORTEST_PIECE) & (abs(seen.imag[..., 0] - seen.imag[..., 1]) <= _SPLAY)
    paired &= (abs(apart) >= _NARROWEST_STROKE) & (abs(apart) <= WIDEST_STROKE)
    middles = []
    for i, j in np.argwhere(np.triu(paired)).tolist():
        (start, end), aside = pieces[i], float(apart[i, j]) / 2
        middles.append(
            (shifted(start, end, float(first[i, j]), aside), shifted(start, end, float(last[i, j]), aside))
        )
    return traced(figure, longest(middles), Follow.PART)
