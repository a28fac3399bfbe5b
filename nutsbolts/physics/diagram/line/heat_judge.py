"""Judging any line or arc by the heat maps."""

from collections.abc import Sequence

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.line.arcs import path_of
from nutsbolts.physics.diagram.line.heat import ARC, CORNER, LINE, heat
from nutsbolts.physics.diagram.line.heat_peaks import end_heat, read
from nutsbolts.physics.diagram.line.segments import Numbers, Places, Segments
from nutsbolts.physics.scene import Element

_SAMPLES = np.linspace(0.03, 0.97, 48)
_WEAKEST = 8  # samples
_INSIDE = 8  # pixels from an end, past which another end is not the same one
_PAST = np.array([6, 10, 14])
_SURE_END = 0.6


def heat_judge(figure: Figure, candidates: Sequence[Element]) -> list[float]:
    """A line's `wholeness`, or the mean heat along an arc."""
    whole = wholeness(line_evidence(figure, *Segments(each.points for each in candidates).ends.T))
    return [
        float(
            vote if each.kind == "line" else read(heat(figure)[ARC], np.array(path_of(each)) @ [1, 1j]).mean()
        )
        for each, vote in zip(candidates, whole, strict=True)
    ]


def line_evidence(figure: Figure, starts: Places, stops: Places) -> dict[str, Numbers]:
    """What the maps say of some segments: along them, at their ends, and of ends within them."""
    spans = (stops - starts)[:, None]
    ways, places = np.exp(1j * np.angle(spans)), starts[:, None] + spans * _SAMPLES
    along = np.sort(read(heat(figure)[LINE], places), axis=1)
    tips, inward = np.column_stack([starts, stops]), ways * [1, -1]
    ends, corners = end_heat(figure, tips, inward), read(heat(figure)[CORNER], tips)
    past = read(heat(figure)[LINE], tips[..., None] - inward[..., None] * _PAST).mean(axis=2)
    onward = end_heat(figure, places, ways) * (abs(spans) * _SAMPLES > _INSIDE)
    backward = end_heat(figure, places, -ways) * (abs(spans) * (1 - _SAMPLES) > _INSIDE)
    return {
        "mean": along.mean(axis=1),
        "least": along[:, 0],
        "weak": along[:, :_WEAKEST].mean(axis=1),
        "end_min": ends.min(axis=1),
        "end_max": ends.max(axis=1),
        "corner_min": corners.min(axis=1),
        "corner_max": corners.max(axis=1),
        "past_min": past.min(axis=1),
        "past_max": past.max(axis=1),
        "curved": read(heat(figure)[ARC], places).mean(axis=1),
        "end_within": np.maximum(onward, backward).max(axis=1),
        "cut_within": np.minimum(onward.max(axis=1), backward.max(axis=1)),
    }


def wholeness(evidence: dict[str, Numbers]) -> Numbers:
    """Roughly, the probability that a segment with this `line_evidence` is one whole line."""
    ends = (evidence["end_min"] / _SURE_END).clip(max=1) * (evidence["end_max"] / _SURE_END).clip(max=1)
    return np.asarray(
        np.sqrt(evidence["weak"] * np.sqrt(ends)) * evidence["mean"] * (1 - evidence["end_within"])
    )
