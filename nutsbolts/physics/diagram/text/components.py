"""Finds text by grouping connected components into lines, and reads each line."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from nutsbolts.physics.diagram.figure import Figure, per_figure
from nutsbolts.physics.diagram.text.crops import line_crop
from nutsbolts.physics.diagram.text.marks import (
    Boxes,
    black_marks,
    dark_marks,
    enclosing,
    is_part,
    light_marks,
)
from nutsbolts.physics.diagram.text.reader import read_lines
from nutsbolts.physics.diagram.text.reading import read_boxes
from nutsbolts.physics.geometry import Box
from nutsbolts.physics.scene import Text

# Lengths are shares of the height of the taller of two neighbours, unless they are in pixels.
_GAPS = {0.7: 0.95, 1.15: 0.8, 0.3: 0.7}  # the widest gap in a line, and the chance that such a line is right
_ALONE = 0.5  # that chance for one letter taken from among others
_ACCENT_GAP = 0.45
_FLAT = 0.8  # an accent's greatest height, as a share of its width
_DOT = 0.45
_DASH = 1.6  # a flat mark longer than this is a drawn line, not a minus
_LARGE_PX = 26
_ILLEGIBLE = 0.5
_ROW_SHARE = 0.12  # of the shorter one's height
_SLIGHT = 0.4  # a mark this much shorter than its neighbour is punctuation, and reaches less far
_SHORTEST_PX = 7
_LONGEST_PX = 700
_LIGHT_INK = 0.7
_SAME_BOX_PX = 3
_MOST = 120
_LEAST_SCORE = 0.08


def components(figure: Figure) -> dict[Text, float]:
    """Lines of marks that the reader can read. A part of a well-read line gets a low vote."""
    read = read_boxes(figure, line_boxes(figure))
    votes = {
        text: score * (1 - max((read[whole] for whole in read if is_part(text.box, whole.box)), default=0))
        for text, score in read.items()
    }
    return {text: vote for text, vote in votes.items() if vote >= _LEAST_SCORE}


@per_figure
def line_boxes(figure: Figure) -> dict[Box, float]:
    """Groups of marks that may be lines of text, at several spacings, each with a prior chance."""
    found: list[tuple[Box, float]] = []
    for marks, trust in ((dark_marks, 1), (black_marks, 1), (light_marks, _LIGHT_INK)):
        letters = _letters(figure, marks(figure).boxes)
        groupings = [(_merged(letters, _in_line(letters, gap)), prior) for gap, prior in _GAPS.items()]
        for lines, prior in [*groupings, (letters[_apart(letters)], _ALONE)]:
            found += [(box, prior * trust) for box in map(tuple, lines.tolist()) if _text_sized(box)]
    kept: dict[Box, float] = {}
    for box, prior in sorted(found, key=lambda item: -item[1]):
        if len(kept) < _MOST and all(math.dist(box, other) > _SAME_BOX_PX for other in kept):
            kept[box] = prior
    return kept


def _text_sized(box: Box) -> bool:
    return box[3] - box[1] >= _SHORTEST_PX and box[2] - box[0] <= _LONGEST_PX


def _gaps(boxes: Boxes, axis: int) -> NDArray[np.float64]:
    """The space between each two boxes along x (0) or y (1); negative where they overlap."""
    low, high = boxes[:, axis], boxes[:, axis + 2]
    return np.maximum.outer(low, low) - np.minimum.outer(high, high)


def _accented(boxes: Boxes) -> NDArray[np.bool_]:
    """Whether the row's mark is an accent, a dot or the upper bar of an equals sign over the column's."""
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    size, middle = np.maximum(width, height), (boxes[:, 1] + boxes[:, 3]) / 2
    flat = (height < _FLAT * width)[:, None] & _alike(width[:, None], size)
    dot = _alike(width, height)[:, None] & (size[:, None] < _DOT * height)
    return np.asarray(
        (flat | dot)
        & (middle[:, None] < boxes[:, 1])
        & (_gaps(boxes, 1) < np.where(flat, _ACCENT_GAP * size, 2 * size[:, None]))
        & (-_gaps(boxes, 0) > np.minimum.outer(width, width) / 2)
    )


def _alike(a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.bool_]:
    return (a > _SLIGHT * b) & (b > _SLIGHT * a)


def _in_line(boxes: Boxes, gap: float) -> NDArray[np.bool_]:
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    shorter, taller = np.minimum.outer(height, height), np.maximum.outer(height, height)
    size = np.maximum(height, np.minimum(width, 2 * height))
    reach = gap * np.where(_alike(size[:, None], size), np.maximum.outer(size, size), taller / 2)
    rule = (width[:, None] > _DASH * taller) & (height[:, None] < taller)
    across = _gaps(boxes, 0)
    level = -_gaps(boxes, 1) > _ROW_SHARE * shorter
    return np.asarray((across < reach) & (across > -shorter / 2) & level & ~rule & ~rule.T)


def _letters(figure: Figure, boxes: Boxes) -> Boxes:
    """Marks joined to their accents, less the large ones that the reader takes for no text."""
    size = (boxes[:, 2:] - boxes[:, :2]).max(1)
    large = np.flatnonzero(size > _LARGE_PX)[:_MOST]
    read = read_lines([line_crop(figure.gray, tuple(box)) for box in boxes[large].tolist()])
    boxes = np.delete(boxes, large[[chances.get("", 0) > _ILLEGIBLE for chances in read]], axis=0)
    return _merged(boxes, _accented(boxes))


def _apart(boxes: Boxes) -> NDArray[np.bool_]:
    """Whether each mark has no close neighbour of its own size, only dashes, dots or the like."""
    height = boxes[:, 3] - boxes[:, 1]
    peers = _in_line(boxes, max(_GAPS)) & _alike(height[:, None], height)
    np.fill_diagonal(peers, False)
    return np.asarray(~peers.any(1))


def _merged(boxes: Boxes, links: NDArray[np.bool_]) -> Boxes:
    count, group = connected_components(links, directed=False)
    return np.array([enclosing(boxes[group == index]) for index in range(count)]).reshape(-1, 4)
