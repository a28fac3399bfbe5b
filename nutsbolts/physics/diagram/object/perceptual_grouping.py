"""Perceptual grouping: regions held together by closure or colour, ranked by how good a form they have."""

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.object.maps import painted, values_at
from nutsbolts.physics.diagram.object.outline import interior_of, side_support
from nutsbolts.physics.diagram.object.shapes import Shape, best_bodies, shapes
from nutsbolts.physics.geometry import box_area, shared_area
from nutsbolts.physics.scene import Element

_MAX_PROPOSALS = 10
_PRIORS = {"block": 0.95, "ball": 0.65, "rod": 0.5, "object": 0.35}
# Each ramp is a list of measures, and the list of what they are worth.
_THICKNESS = {
    "block": ((12, 36), (0, 1)),
    "ball": ((16, 34), (0, 1)),
    "rod": ((4, 9, 24, 60), (0.2, 1, 1, 0)),
    "object": ((24, 80), (0, 1)),
}
_ROD_LENGTH = (70, 200), (0, 1)
_SUPPORT = (0.55, 0.95), (0, 1)
_SOLIDITY = (0.4, 0.85), (0.2, 1)
_COVERAGE = (0.25, 0.6), (1, 0.1)
_BORDER = 5
_BORDER_WORTH = (1, 0.9, 0.5, 0.15, 0)  # by the number of the figure's sides touched
_PAINT = (0, 0.06, 0.6), (0.35, 0.7, 1)  # an empty outline is often a gap between things
_LOOSE_PIECE_WORTH = 0.1
_PART_WORTH = 0.3
_PART_SHARE = 0.9
_WHOLE_RATIO = 2


def perceptual_grouping(figure: Figure) -> dict[Element, float]:
    """Closed contours, regions of like colour and silhouettes, each fitted as the simplest shape it suits."""
    scored = ((shape.body, good_form(figure, shape)) for shape in shapes(figure))
    found = best_bodies(scored, 2 * _MAX_PROPOSALS)
    wholes = (
        (body, score * (1 - (1 - _PART_WORTH) * _part_of(body, found))) for body, score in found.items()
    )
    return best_bodies(wholes, _MAX_PROPOSALS)


def good_form(figure: Figure, shape: Shape) -> float:
    """How much a shape looks like a body, in [0, 1]."""
    body = shape.body
    left, top, right, bottom = shape.box
    touched = sum(gap < _BORDER for gap in (left, top, figure.width - right, figure.height - bottom))
    score = _PRIORS[body.kind] * _BORDER_WORTH[touched] * np.interp(shape.thickness, *_THICKNESS[body.kind])
    if not score:
        return 0.0
    if body.kind == "rod":
        score *= np.interp(body.length, *_ROD_LENGTH) * shape.fit
    else:
        score *= np.interp(box_area(shape.box) / (figure.width * figure.height), *_COVERAGE)
    if body.kind == "object":
        return float(score * (1 if shape.cue == "silhouette" else _LOOSE_PIECE_WORTH))
    if body.kind != "rod":
        score *= np.interp(side_support(figure, body).mean(), *_SUPPORT)
    score *= np.interp(values_at(painted(figure), interior_of(body)).mean() / 255, *_PAINT)
    return float(score * np.interp(shape.solidity, *_SOLIDITY))


def _part_of(body: Element, found: dict[Element, float]) -> float:
    """The belief that a body is only a part of a larger one."""
    area = box_area(body.box)
    return max(
        (
            score
            for whole, score in found.items()
            if whole.kind != "rod"
            and box_area(whole.box) > _WHOLE_RATIO * area
            and shared_area(whole.box, body.box) > _PART_SHARE * area
        ),
        default=0.0,
    )
