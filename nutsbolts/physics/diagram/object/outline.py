"""A body's outline, and how well a figure's edges follow it."""

from typing import NamedTuple, cast

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.object.maps import EDGE_STRENGTH, Array, gradient, values_at
from nutsbolts.physics.geometry import box_corners
from nutsbolts.physics.scene import Element

SIDES = 4
SIDE_SAMPLES = 16
ROD_HALF_WIDTH = 6
EDGE_REACH = 3
_ALIGNMENT = 0.93  # the cosine between a gradient and the outline's normal
_ALONG = np.linspace(0.05, 0.95, SIDE_SAMPLES)[None, :, None]
_ANGLES = np.linspace(0, 2 * np.pi, SIDES * SIDE_SAMPLES, endpoint=False) + np.pi / 4
_CIRCLE = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
_U, _V = np.mgrid[0.08:0.92:10j, 0.08:0.92:10j].reshape(2, -1)
_BILINEAR = np.stack([(1 - _U) * (1 - _V), _U * (1 - _V), _U * _V, (1 - _U) * _V], axis=1)
_BALL_INSET = 0.25
_ROD_INSET = 0.3


class Outline(NamedTuple):
    """Points round a body, a quarter of them to each side, and the outward unit normals there."""

    points: Array
    normals: Array

    def moved(self, outward: Array) -> Array:
        """The points moved by each of some distances, as (distance, point, xy)."""
        return cast(Array, self.points + outward[:, None, None] * self.normals)


def corners_of(body: Element) -> Array:
    """The quadrilateral round a body. A rod's long sides are its first and third."""
    if body.kind == "block" and len(body.points) == SIDES:
        return np.array(body.points)
    if body.kind == "rod":
        start, end = np.array(body.points)
        across = (end - start)[::-1] * (-1, 1) * ROD_HALF_WIDTH / (body.length or 1)
        return np.array([start - across, end - across, end + across, start + across])
    return np.array(box_corners(body.box))


def outline_of(body: Element) -> Outline:
    if body.kind == "ball":
        return Outline(body.points[0] + body.radius * _CIRCLE, _CIRCLE)
    corners = corners_of(body)
    sides = corners[[1, 2, 3, 0]] - corners
    normals = sides[:, ::-1] * (1, -1) / np.hypot(*sides.T).clip(1e-6)[:, None]
    if (normals * (corners - corners.mean(axis=0))).sum() < 0:
        normals = -normals
    points = corners[:, None] + _ALONG * sides[:, None]
    return Outline(points.reshape(-1, 2), normals.repeat(SIDE_SAMPLES, axis=0))


def interior_of(body: Element) -> Array:
    """A grid of points well inside a body, as (point, xy)."""
    corners = corners_of(body)
    if body.kind == "ball":
        corners += (body.points[0] - corners) * _BALL_INSET
    elif body.kind == "rod":
        corners += (corners[::-1] - corners) * _ROD_INSET
    return cast(Array, _BILINEAR @ corners)


def edge_strengths(figure: Figure, outline: Outline, offsets: Array) -> Array:
    """The strength of edges that run with an outline, as (offset outward, point); 0 for those that don't."""
    points = outline.moved(offsets)
    dx, dy = (values_at(derivative, points).astype(float) for derivative in gradient(figure))
    across = np.abs(dx * outline.normals[:, 0] + dy * outline.normals[:, 1])
    return np.where(across >= _ALIGNMENT * np.hypot(dx, dy), across, 0)


def side_support(figure: Figure, body: Element, reach: int = EDGE_REACH) -> Array:
    """For each of the four sides, the share of it that has an edge within `reach`."""
    if body.kind == "rod":
        reach += ROD_HALF_WIDTH - EDGE_REACH
    strengths = edge_strengths(figure, outline_of(body), np.arange(-reach, reach + 1))
    return cast(Array, (strengths.max(axis=0) > EDGE_STRENGTH).reshape(SIDES, -1).mean(axis=1))
