"""What the pixels in and round a candidate body look like."""

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.object.maps import EDGE_STRENGTH, Array, edges, painted, values_at
from nutsbolts.physics.diagram.object.outline import (
    SIDES,
    Outline,
    edge_strengths,
    interior_of,
    outline_of,
    side_support,
)
from nutsbolts.physics.scene import Element

_LOOSE_REACH = 7
_RINGS = np.array([8.0, 22.0])
_BAND = np.arange(8, 22, 2)
_LIKE_COLOUR = 25
_DARK = 90
_DOWNWARD = 0.5
_RAY = np.linspace(6, 46, 6)
_RAY_OFFSETS = np.arange(-2, 5, 2)
_RAY_SUPPORT = 0.8
_INNER_RADII = np.linspace(0.15, 0.8, 14)
_ROD_OFFSETS = np.arange(-24, 25)
_ROD_STEPS = np.linspace(0.05, 0.95, 16)[:, None]
_ROD_BEYOND = np.array([[10], [20], [30]])
_STEADY = 0.6


def appearance(figure: Figure, body: Element) -> dict[str, float]:
    outline = outline_of(body)
    features = _outline_features(figure, body) | _colour_features(figure, body, outline)
    if body.kind == "ball":
        features |= _wheel_features(figure, body, outline)
    elif body.kind == "rod":
        features |= _bar_features(figure, body)
    return features


def _outline_features(figure: Figure, body: Element) -> dict[str, float]:
    tight = np.sort(side_support(figure, body))
    return {
        "edge_support": tight.mean(),
        "weakest_side": tight[0],
        "second_weakest_side": tight[1],
        "loose_edge_support": side_support(figure, body, _LOOSE_REACH).mean(),
    }


def _colour_features(figure: Figure, body: Element, outline: Outline) -> dict[str, float]:
    grid, rings = interior_of(body), outline.moved(_RINGS)
    inside = values_at(figure.rgb, grid).astype(float)
    fill = np.median(inside, axis=0)
    unlike_inside = np.abs(inside - fill).max(axis=1)
    unlike_outside = np.abs(values_at(figure.rgb, rings) - fill).max(axis=2)
    in_figure = ((rings >= 0) & (rings < (figure.width, figure.height))).all(axis=2)
    around = (values_at(painted(figure), rings) > 0) & in_figure
    runs_on = ((unlike_outside < _LIKE_COLOUR) & around).all(axis=0)
    downward = outline.normals[:, 1]
    return {
        "lightness": fill.mean() / 255,
        "saturation": np.ptp(fill) / 255,
        "uniformity": (unlike_inside < _LIKE_COLOUR).mean(),
        "colour_spread": unlike_inside.mean() / 255,
        "dark_share": (inside.max(axis=1) < _DARK).mean(),
        "painted_share": values_at(painted(figure), grid).mean() / 255,
        "edges_inside": values_at(edges(figure), grid[:, None] + [(0, 0), (1, 1), (-1, 1)]).mean() / 255,
        "edges_around": values_at(edges(figure), outline.moved(_BAND)).mean() / 255,
        "fill_contrast": np.median(unlike_outside[0]) / 255,
        "fill_runs_on": runs_on.reshape(SIDES, -1).mean(axis=1).max(),
        "painted_near": around[0].mean(),
        "painted_far": around[1].mean(),
        "painted_below": _share(around[0], downward > _DOWNWARD),
        "painted_above": _share(around[0], downward < -_DOWNWARD),
    }


def _wheel_features(figure: Figure, ball: Element, outline: Outline) -> dict[str, float]:
    """A pulley has ropes that leave it at a tangent, and a hub; a bob has one that leaves along a radius."""
    tangents = outline.normals[:, ::-1] * (1, -1)
    leaving = [_rays(figure, outline.points, way) for way in (tangents, -tangents)]
    rings = edge_strengths(figure, outline, (_INNER_RADII - 1) * ball.radius) > EDGE_STRENGTH
    return {
        "tangent_lines": sum(float(rays.max() > _RAY_SUPPORT) for rays in leaving),
        "weaker_tangent": min(rays.max() for rays in leaving),
        "radial_line": _rays(figure, outline.points, outline.normals).max(),
        "inner_ring": rings.mean(axis=1).max(),
    }


def _rays(figure: Figure, starts: Array, ways: Array) -> Array:
    """For each ray, the share of it that has an edge alongside."""
    points = Outline(starts, ways).moved(_RAY).reshape(-1, 2)
    normals = np.tile(ways[:, ::-1] * (1, -1), (len(_RAY), 1))
    along = edge_strengths(figure, Outline(points, normals), _RAY_OFFSETS).max(axis=0) > EDGE_STRENGTH
    return np.asarray(along.reshape(len(_RAY), -1).mean(axis=0))


def _bar_features(figure: Figure, rod: Element) -> dict[str, float]:
    """How far apart the straight edges beside a rod's axis lie, and whether they stop at its ends."""
    start, end = np.array(rod.points)
    way = (end - start) / (rod.length or 1)
    points = np.vstack(
        [start + _ROD_STEPS * (end - start), start - _ROD_BEYOND * way, end + _ROD_BEYOND * way]
    )
    axis = Outline(points, np.tile(way[::-1] * (1, -1), (len(points), 1)))
    on, beyond = np.split(
        edge_strengths(figure, axis, _ROD_OFFSETS) > EDGE_STRENGTH, [len(_ROD_STEPS)], axis=1
    )
    steady = on.mean(axis=1) > _STEADY
    return {
        "bar_width": np.ptp(_ROD_OFFSETS[steady]) if steady.any() else 0.0,
        "bar_steadiness": on.mean(axis=1).max(),
        "bar_runs_on": _share(beyond.mean(axis=1), steady),
    }


def _share(values: Array, among: Array) -> float:
    return float(values[among].mean()) if among.any() else 0.0
