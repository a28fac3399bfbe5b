"""Fitting a region or a box as a block, a ball, a rod or some other object."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import WORKING_DIAGONAL, Figure, per_figure
from nutsbolts.physics.diagram.object.boxes import overlaps, sizes
from nutsbolts.physics.diagram.object.maps import MIN_SIDE, Array
from nutsbolts.physics.diagram.object.regions import Region, regions
from nutsbolts.physics.geometry import Box, bounds, overlap
from nutsbolts.physics.matching import element_cost
from nutsbolts.physics.scene import Element

MAX_PROPOSALS = 8
MIN_SCORE = 0.05
_MAX_COVERAGE = 0.5
_MAX_BOXES = 500
_RIVAL_OVERLAP = 0.5
_SNAP_OVERLAP = 0.55
_ROD_ASPECT = 6.5
_ROUNDNESS = 0.78
_SQUARENESS = 0.88
_SOLIDITY = 0.68
_CORNER_TOLERANCE = 0.035  # of the perimeter
_STROKE_INSET = 2  # how far inside its drawn outline a cell ends


class Shape(NamedTuple):
    """A region as a body. `fit` is the share of the body's area that the region's hull explains."""

    body: Element
    fit: float
    solidity: float
    thickness: float
    box: Box
    cue: str


@per_figure
def shapes(figure: Figure) -> list[Shape]:
    return [fit_region(region) for region in regions(figure)]


def fit_region(region: Region) -> Shape:
    hull = cv2.convexHull(region.contour)
    hull_area = cv2.contourArea(hull) + cv2.arcLength(hull, True) / 2
    solidity = min(1.0, region.area / hull_area)
    grown = _STROKE_INSET if region.cue in ("closure", "similarity") else 1
    box = bounds(hull[:, 0].tolist())
    center, (width, height), angle = cv2.minAreaRect(hull)
    corners = cv2.boxPoints((center, (width + 2 * grown, height + 2 * grown), angle))
    thickness, length = sorted((width + 2 * grown, height + 2 * grown))
    squareness = hull_area / ((width + 1) * (height + 1))
    middle, radius = cv2.minEnclosingCircle(hull)
    roundness = hull_area / (math.pi * (radius + 0.5) ** 2)

    body, fit = Element("object", (box[:2], box[2:])), 0.0
    if length > _ROD_ASPECT * thickness:
        corners = corners if width < height else np.roll(corners, 1, axis=0)
        ends = (corners[1] + corners[2]) / 2, (corners[3] + corners[0]) / 2
        body, fit = Element("rod", tuple(map(tuple, ends))), squareness
    elif solidity > _SOLIDITY:
        if roundness > _ROUNDNESS and squareness < _SQUARENESS:
            body, fit = Element("ball", ((middle[0], middle[1]),), radius + grown), roundness
        elif squareness > _SQUARENESS:
            body, fit = Element("block", tuple(map(tuple, corners))), squareness
        elif (trapezium := _trapezium(hull)) is not None:
            body, fit = Element("block", tuple(map(tuple, trapezium))), cv2.contourArea(trapezium) / hull_area
    return Shape(body, min(1.0, fit), solidity, thickness, box, region.cue)


def _trapezium(hull: Array) -> Array | None:
    """The corners of a hanging weight: level top and bottom, and sides that lean alike."""
    corners = cv2.approxPolyDP(hull, _CORNER_TOLERANCE * cv2.arcLength(hull, True), True)[:, 0]
    if len(corners) != 4:
        return None
    top, bottom = corners[np.argsort(corners[:, 1])].reshape(2, 2, 2)
    errors = np.ptp(top[:, 1]), np.ptp(bottom[:, 1]), abs(top[:, 0].mean() - bottom[:, 0].mean())
    return corners if max(errors) < _CORNER_TOLERANCE * cv2.arcLength(hull, True) else None


def body_in_box(figure: Figure, box: Box) -> Element:
    """The block, ball or rod that best fills a box; a plain object if none does."""
    fitting = [
        (share * shape.fit * shape.solidity, shape.body)
        for shape in shapes(figure)
        if shape.fit and (share := overlap(box, shape.box)) > _SNAP_OVERLAP
    ]
    return max(fitting, key=lambda pair: pair[0])[1] if fitting else Element("object", (box[:2], box[2:]))


def bodies_in_boxes(figure: Figure, boxes: Array, scores: Array) -> list[tuple[Element, float]]:
    """The bodies in the best few boxes that are of a body's size, and that overlap no better box."""
    boxes = boxes.clip(0, [figure.width, figure.height] * 2)
    size = sizes(boxes)
    sized = (size.min(axis=1) >= MIN_SIDE) & (
        size.prod(axis=1) <= _MAX_COVERAGE * figure.width * figure.height
    )
    order = np.flatnonzero(sized)[np.argsort(-scores[sized], kind="stable")][:_MAX_BOXES]
    found: list[tuple[Element, float]] = []
    while len(order) and len(found) < MAX_PROPOSALS:
        best = order[0]
        found.append((body_in_box(figure, tuple(boxes[best].tolist())), float(scores[best])))
        order = order[overlaps(boxes[order], boxes[[best]])[2][:, 0] < _RIVAL_OVERLAP]
    return found


def best_boxes(figure: Figure, boxes: Array, beliefs: Array) -> dict[Element, float]:
    """What a proposer of boxes returns."""
    return best_bodies(bodies_in_boxes(figure, boxes, beliefs))


def best_bodies(scored: Iterable[tuple[Element, float]], limit: int = MAX_PROPOSALS) -> dict[Element, float]:
    """The best few bodies, without any that is the same thing as a better one."""
    kept: dict[Element, float] = {}
    for body, score in sorted(scored, key=lambda pair: -pair[1]):
        if score < MIN_SCORE or len(kept) == limit:
            break
        if not any(element_cost(other, body, WORKING_DIAGONAL) <= 1 for other in kept):
            kept[body] = score
    return kept
