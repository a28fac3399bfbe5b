"""Features of corners from the heat maps, and from the line judge."""

from collections.abc import Sequence

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.line.heat import ARC, CORNER, ENDS, LINE, heat
from nutsbolts.physics.diagram.line.heat_peaks import read
from nutsbolts.physics.diagram.line.marked_cnn import marked_cnn
from nutsbolts.physics.diagram.line.segments import Numbers, Places, Segments, straight
from nutsbolts.physics.scene import Element

_AROUND = np.append(0, 4 * np.exp(2j * np.pi * np.arange(8) / 8))
_MOST_LINES = 80
_LEAST_SINE = 0.25
_NEAR = 6.0
_SLACKS = 2, 6, 10  # pixels by which two lines may stop short of their crossing
_RIVAL_REACHES = 10, 16


def heat_columns(
    figure: Figure, candidates: Sequence[Element], line: Sequence[Element]
) -> dict[str, Numbers]:
    """The heat at each candidate, its lead over its neighbours, and the best two lines that cross there."""
    places, maps = np.array([complex(*corner.points[0]) for corner in candidates]), heat(figure)
    planes = {"corner": maps[CORNER], "line": maps[LINE], "arc": maps[ARC], "ends": maps[ENDS].sum(axis=0)}
    columns = _crossed(figure, places, straight(line, most=_MOST_LINES))
    for name, plane in planes.items():
        around = read(plane, places[:, None] + _AROUND)
        columns |= {f"heat_{name}": around[:, 0], f"heat_{name}_near": around.max(axis=1)}
    apart = abs(places - places[:, None])
    for reach in _RIVAL_REACHES:
        rivals = columns["heat_corner"] * ((apart > 0) & (apart <= reach))
        columns[f"lead_{reach}"] = columns["heat_corner"] - rivals.max(axis=1)
    return columns


def _crossed(figure: Figure, places: Places, lines: Sequence[Element]) -> dict[str, Numbers]:
    """A crossing is as good as the weaker of its lines."""
    segments, votes = Segments(each.points for each in lines), np.array(marked_cnn(figure, lines))
    along, sines = segments.crossings()
    short = np.maximum(-along, along - segments.lengths[:, None])
    short = np.maximum(short, short.T)
    first, second = np.nonzero(np.tril((short <= max(_SLACKS)) & (sines >= _LEAST_SINE)))
    if not len(first):
        return {}
    crossings = segments.ends[first, 0] + along[first, second] * segments.directions[first]
    apart = abs(crossings - places[:, None])
    worth = np.minimum(votes[first], votes[second]) * (apart <= _NEAR)
    best, found = worth.argmax(axis=1), np.where(worth.any(axis=1), 1, np.nan)  # NaN is a missing value.
    return {
        f"crossing_{slack}": (worth * (short[first, second] <= slack)).max(axis=1) for slack in _SLACKS
    } | {
        "crossing_apart": found * apart[np.arange(len(places)), best],
        "crossing_short": found * short[first, second][best],
        "crossing_sine": found * sines[first, second][best],
        "crossing_length": found * np.minimum(segments.lengths[first], segments.lengths[second])[best],
    }
