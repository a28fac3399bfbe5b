"""What the pixels say of a candidate, whoever proposed it."""

import math
from collections.abc import Mapping

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.high_level.angle import arc_between
from nutsbolts.physics.diagram.high_level.grouping import closeness
from nutsbolts.physics.diagram.high_level.point import dots
from nutsbolts.physics.diagram.high_level.sides import both_sides
from nutsbolts.physics.diagram.high_level.spring import coiling
from nutsbolts.physics.diagram.high_level.stems import Stem, stem_of
from nutsbolts.physics.diagram.line.layers import Plane, hue, marks, shade
from nutsbolts.physics.diagram.line.strips import ring, runs, shifted, strip, typical
from nutsbolts.physics.geometry import Point, heading, project, sides, turn
from nutsbolts.physics.scene import DIRECTED, Element

Features = dict[str, float]

_INKED_SHARE = 0.45
_PAST = 8, 28
_EDGE_REACH = 6
_EDGE_STEP = 8
_COIL_WIDTH = 44
_RIM_SAMPLES = 48
_RIM_SLACK = 0.12
_DOT_NEAR = 9
_DOT_RINGS = 12


def pixel_evidence(figure: Figure, element: Element) -> Features:
    """Features of the ink along, round or inside an element."""
    match element.kind:
        case "angle":
            return _angle(figure, element)
        case "wedge":
            return _wedge(figure, element)
        case "pulley":
            return _wheel(figure, element)
        case "point":
            return _dot(figure, element.points[0])
    return _segment(figure, element)


def at_ends(element: Element, first: Mapping[str, float], second: Mapping[str, float]) -> Features:
    """Name features by tail and tip. Where an element has neither, the tip gets the greater of each pair."""
    features = {}
    for name, value in first.items():
        pair = (value, second[name]) if element.kind in DIRECTED else sorted((value, second[name]))
        features[f"tail_{name}"], features[f"tip_{name}"] = pair
    return features


def ink_share(stem: Stem) -> float:
    """The share of a stem's length that is inked."""
    return float((strip(stem.marks, stem.start, stem.end, 1).max(axis=0) > _INKED_SHARE * stem.level).mean())


def edge_share(figure: Figure, start: Point, end: Point) -> float:
    """The share of a segment's length that has a stroke, or the edge of a fill, close beside it."""
    return _edged(strip(shade(figure), start, end, _EDGE_REACH))


def _edged(band: Plane) -> float:
    return float((abs(band[2:] - band[:-2]).max(axis=0) > _EDGE_STEP).mean())


def _segment(figure: Figure, element: Element) -> Features:
    start, end = element.points
    stem = stem_of(figure, element)
    past = _PAST[1]
    inked = strip(stem.marks, stem.start, stem.end, 1, past, past).max(axis=0) > _INKED_SHARE * stem.level
    own = inked[past:-past]
    gaps = sorted(last - first for first, last in runs(~own))
    hues = strip(hue(figure), stem.start, stem.end, 0)[0]
    redness, yellowness = typical(hues[own].T).tolist() if own.any() else (0.0, 0.0)
    off_colour = np.hypot(hues[:, 0] - redness, hues[:, 1] - yellowness)
    quarter = len(own) // 4 + 1
    ends = [
        {
            "head": head.score,
            "head_beyond": head.beyond * head.score,
            "head_length": head.length * head.score,
            "tick": tick,
            "ink": own[::way][:quarter].mean(),
            "ink_past": inked[::way][: past - _PAST[0]].mean(),
            "off_colour": off_colour[::way][:quarter].mean(),
            "edge_past": edge_share(figure, shifted(at, other, -_PAST[0]), shifted(at, other, -past)),
            "dot": _dot_near(figure, at),
        }
        for head, tick, way, at, other in zip(
            stem.heads, stem.ticks, (1, -1), (start, end), (end, start), strict=True
        )
    ]
    free, solid = sorted(
        both_sides(figure, start, end), key=lambda side: (side.filled + side.hatched, side.near_shade)
    )
    return at_ends(element, *ends) | {
        "off_stroke": max(math.dist(start, stem.start), math.dist(end, stem.end)),
        "stroke_width": stem.width,
        "stroke_shade": stem.level,
        "redness": redness,
        "yellowness": yellowness,
        "colourfulness": math.hypot(redness, yellowness),
        "ink": float(own.mean()),
        "edge": edge_share(figure, start, end),
        "gaps": len(gaps),
        "longest_gap": max(gaps, default=0) / len(own),
        "usual_gap": gaps[len(gaps) // 2] if gaps else 0,
        "head_lead": stem.heads[1].score - stem.heads[0].score if element.kind in DIRECTED else 0.0,
        "coiling": coiling(figure, start, end, _COIL_WIDTH),
        **{f"free_side_{name}": value for name, value in vars(free).items()},
        **{f"solid_side_{name}": value for name, value in vars(solid).items()},
    }


def _angle(figure: Figure, element: Element) -> Features:
    first, vertex, second = element.points
    arc, radius = arc_between(figure, element)
    rays = [
        {"edge": edge_share(figure, vertex, end), "tilt": turn(heading(vertex, end), 0, 90)}
        for end in (first, second)
    ]
    return at_ends(element, *rays) | {
        "degrees": turn(heading(vertex, first), heading(vertex, second)),
        "arc": arc,
        "arc_radius": radius / (math.dist(vertex, first) + 1),
        "ink": float(strip(marks(figure), vertex, vertex, _EDGE_REACH, _EDGE_REACH, _EDGE_REACH).max() / 255),
    }


def _wedge(figure: Figure, element: Element) -> Features:
    faces = sides(element.points)
    slope = max(faces, key=lambda face: math.dist(*face) * min(1.0, turn(heading(*face), 0, 90)))
    edges = [edge_share(figure, *face) for face in faces]
    middle = sum(x for x, _ in element.points) / len(faces), sum(y for _, y in element.points) / len(faces)
    outside, inside = both_sides(figure, *slope)[:: 1 if project(middle, *slope)[1] > 0 else -1]
    return {
        "edge": edges[faces.index(slope)],
        "least_edge": min(edges),
        "mean_edge": sum(edges) / len(edges),
        "degrees": turn(heading(*slope), 0, 180),
        **{f"free_side_{name}": value for name, value in vars(outside).items()},
        **{f"solid_side_{name}": value for name, value in vars(inside).items()},
    }


def _wheel(figure: Figure, element: Element) -> Features:
    center, radius = element.points[0], element.radius
    reach = 2 + round(_RIM_SLACK * radius)
    rim, beyond = (
        ring(shade(figure), center, radius + out, reach, _RIM_SAMPLES) for out in (0, 2 * reach + _EDGE_REACH)
    )
    return {"edge": _edged(rim), "edge_outside": _edged(beyond), "dot": _dot_near(figure, center)}


def _dot(figure: Figure, at: Point) -> Features:
    rings = ring(shade(figure), at, _DOT_RINGS, _DOT_RINGS, _RIM_SAMPLES // 2).mean(axis=1).tolist()
    return {
        "dot": _dot_near(figure, at),
        "stroke_shade": rings[2],
        "shade_around": rings[_DOT_RINGS],
        "stands_out": rings[2] - rings[-1],
    }


def _dot_near(figure: Figure, at: Point) -> float:
    found = dots(figure).items()
    return max(
        (score * closeness(math.dist(at, dot.points[0]), _DOT_NEAR) for dot, score in found), default=0.0
    )
