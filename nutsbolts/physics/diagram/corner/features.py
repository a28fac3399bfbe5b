"""Features for the learned judge of corners."""

import numpy as np

from nutsbolts.physics.diagram.corner.harris import cornerness
from nutsbolts.physics.diagram.corner.heat_features import heat_columns
from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.line.edges import MARGIN
from nutsbolts.physics.diagram.line.layers import shade
from nutsbolts.physics.diagram.line.segments import Numbers, Segments, straight
from nutsbolts.physics.diagram.line.strips import fan, runs, strip
from nutsbolts.physics.geometry import Point
from nutsbolts.physics.scene import Element
from nutsbolts.solver.pipeline.candidates import Candidates

_NEAR = 7
_DISTINCT_SINE = 0.17
_RADII = 0, 4, 9, 16, 26
_ANGLES = np.linspace(0, 2 * np.pi, 72, endpoint=False)
_CROWDS = 12, 30
_FAR = 50.0


def corner_features(
    figure: Figure, candidates: Candidates[Element], line: Candidates[Element]
) -> list[dict[str, float]]:
    """The lines that pass through each candidate, the ink and heat round it, and the candidates near it."""
    lines = straight(line)
    segments, support = (
        Segments(each.points for each in lines),
        np.array([line.support(each) for each in lines]),
    )
    places = np.array([complex(*corner.points[0]) for corner in candidates])
    own = np.array([candidates.support(corner) for corner in candidates])
    columns = heat_columns(figure, candidates, lines)
    rows = []
    for i, corner in enumerate(candidates):
        at = corner.points[0]
        apart = abs(places - places[i])
        apart[i] = _FAR
        features = _pixels(figure, at) | _meeting(segments, support, at)
        features |= {name: values[i] for name, values in columns.items()}
        features["support"] = own[i]
        features["to_corner"] = apart.min()
        features["to_better_corner"] = apart[own > own[i]].min(initial=_FAR)
        features |= {f"corners_within_{reach}": (apart < reach).sum() for reach in _CROWDS}
        rows.append({name: float(value) for name, value in features.items()})
    return rows


def _pixels(figure: Figure, at: Point) -> dict[str, float]:
    framed = at[0] + MARGIN, at[1] + MARGIN
    features = {
        "cornerness": float(
            strip(cornerness(figure), framed, framed, _NEAR // 2, _NEAR // 2, _NEAR // 2).max()
        )
    }
    rings = fan(shade(figure), at, _RADII, _ANGLES)
    for radius, around in zip(_RADII, rings, strict=True):
        features[f"shade_{radius}"] = float(around.mean())
        features[f"arms_{radius}"] = len(runs(np.roll(around > rings.max() / 2, -around.argmin())))
    return features


def _meeting(lines: Segments, support: Numbers, at: Point) -> dict[str, float]:
    """Of the best line through a point, and the best that runs another way."""
    distances, to_ends = lines.distances(at), lines.end_distances(at)
    through = distances <= _NEAR
    features = {"lines": float(support[through].sum()), "line_ends": float(support[to_ends <= _NEAR].sum())}
    for name in ("first", "second", "third"):
        if not through.any():
            break
        best = (support * through).argmax()
        sines = abs((lines.directions * lines.directions[best].conjugate()).imag)
        features |= {
            f"{name}_support": support[best],
            f"{name}_length": lines.lengths[best],
            f"{name}_distance": distances[best],
            f"{name}_to_end": to_ends[best],
            f"{name}_widest_turn": sines[through].max(),
        }
        through &= sines >= _DISTINCT_SINE
    return features
