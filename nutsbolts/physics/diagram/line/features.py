"""Features for the learned judge of lines and arcs."""

from collections.abc import Mapping

import cv2
import numpy as np
from numpy.typing import NDArray

from nutsbolts.physics.diagram.figure import Figure, per_figure
from nutsbolts.physics.diagram.line.arcs import arc_through
from nutsbolts.physics.diagram.line.heat_judge import line_evidence, wholeness
from nutsbolts.physics.diagram.line.layers import Plane, marks, shade
from nutsbolts.physics.diagram.line.marked_cnn import marked_cnn
from nutsbolts.physics.diagram.line.rivals import leads
from nutsbolts.physics.diagram.line.section import REACH, section
from nutsbolts.physics.diagram.line.segments import Numbers, Segments
from nutsbolts.physics.diagram.line.strips import fan, runs, strip
from nutsbolts.physics.geometry import turn
from nutsbolts.physics.scene import Element
from nutsbolts.solver.pipeline.candidates import Candidates

_PAST = 24
_NEAR = 3.0
_ALONG = 5.0
_BESIDE = 24.0
_MEETING = 8.0
_SAME_LENGTH = 0.25
_CLUTTER_STEP = 20
_INK_LEVEL = 60


def line_features(figure: Figure, candidates: Candidates[Element]) -> list[dict[str, float]]:
    """Each candidate's shape, the stroke and the heat under it, and how it lies among the others."""
    chords = Segments(each.points for each in candidates)
    support = np.array([candidates.support(each) for each in candidates])
    evidence = line_evidence(figure, *chords.ends.T)
    beliefs = {
        "support": support,
        "heat": wholeness(evidence),
        "cnn": np.array(marked_cnn(figure, candidates)),
    }
    columns = {f"heat_{name}": values for name, values in evidence.items()} | leads(chords, beliefs)
    rows = []
    for i, each in enumerate(candidates):
        others = support * (np.arange(len(support)) != i)
        features = {
            "is_arc": each.kind == "arc",
            "support": support[i],
            "chord": each.length,
            "tilt": turn(each.heading, 0, 90),
            "blot_size": _blot_size(figure, each),
            **_stroke(figure, each),
            **_company(each, chords, others),
            **{name: values[i] for name, values in columns.items()},
        }
        rows.append({name: float(value) for name, value in features.items()})
    return rows


def _stroke(figure: Figure, line: Element) -> dict[str, float]:
    band, features = _straightened(figure, line)
    own = slice(_PAST, -_PAST)
    if (cut := section(band[:, own], _NEAR)) is None:
        return features
    visible, inked = cut.seen_in(band)
    along, across = cut.centres(band[REACH - cut.flank - 1 : REACH + cut.flank + 2, own], visible[own])
    busy = (abs(np.diff(band[:, own], axis=1)) > _CLUTTER_STEP).mean(axis=1)
    pairs = {
        "side_shade": (cut.left, cut.right),
        "far_shade": (band[0, own].mean(), band[-1, own].mean()),
        "clutter": (busy[:REACH].mean(), busy[-REACH:].mean()),
        "visible_past": (visible[:_PAST].mean(), visible[-_PAST:].mean()),
        "inked_past": (inked[:_PAST].mean(), inked[-_PAST:].mean()),
    }
    return (
        features
        | _unordered(pairs)
        | {
            "width": cut.width,
            "slenderness": len(visible[own]) / (cut.width + 1),
            "contrast": cut.contrast,
            "off_centre": abs(cut.offset),
            "visible": visible[own].mean(),
            "clear": len(along) / len(visible[own]),
            "breaks": len(runs(~inked[own])),
            "wobble": across.std() if len(across) else REACH,
            "unevenness": band[REACH, own].std() / cut.contrast,
        }
    )


def _straightened(figure: Figure, line: Element) -> tuple[Plane, dict[str, float]]:
    """The strip of shade along a line or an arc, with what there is to say of its curve."""
    if line.kind == "line":
        start, end = line.points
        return strip(shade(figure), start, end, REACH, _PAST, _PAST), {"length": line.length}
    arc = arc_through(np.array(line.points))
    angles = arc.start + np.arange(-_PAST, round(arc.length) + _PAST + 1) / max(arc.radius, 1)
    band = fan(shade(figure), arc.center, arc.radius + np.arange(-REACH, REACH + 1), angles)
    return band, {"length": arc.length, "radius": arc.radius, "sweep": arc.sweep}


def _company(line: Element, chords: Segments, others: Numbers) -> dict[str, float]:
    start, end, length = line.points[0], line.points[-1], max(line.length, 1.0)
    along, beside = (chords.shared(start, end, within) for within in (_ALONG, _BESIDE))
    longer, separate = chords.lengths > length, along < 0
    alike = (abs(chords.lengths - length) <= _SAME_LENGTH * length) & (others > 0)
    parallel = alike & (chords.shared(start, end, 2 * _BESIDE) > -_BESIDE)
    ends = [(others * separate * (chords.end_distances(at) <= _MEETING)) for at in (start, end)]
    sides = [(others * separate * (chords.distances(at) <= _MEETING)) for at in (start, end)]
    pairs = {
        "meets_end": tuple(met.max() for met in ends),
        "meets_line": tuple(met.max() for met in sides),
        "meets_length": tuple((met * chords.lengths).max() for met in sides),
    }
    return _unordered(pairs) | {
        "within_longer": (others * longer * along.clip(0)).max() / length,
        "beside_longer": (others * longer * beside.clip(0)).max() / length,
        "holds_shorter": (others * ~longer * along.clip(0)).max() / length,
        "rival": (others * beside.clip(0) / (length + chords.lengths - beside.clip(0))).max(),
        "continued": (others * (separate & (along > -_BESIDE))).max(),
        "repeats": float(np.count_nonzero(parallel)),
        "crowd": float(np.count_nonzero(chords.distances(line.center) <= _BESIDE)),
    }


def _unordered(pairs: Mapping[str, tuple[float, ...]]) -> dict[str, float]:
    return {f"{name}_{pick.__name__}": pick(pair) for name, pair in pairs.items() for pick in (min, max)}


def _blot_size(figure: Figure, line: Element) -> float:
    """The size of the connected ink under a candidate's middle: small for a letter or a dash."""
    blots, sizes = _blots(figure)
    x, y = (max(0, round(place) - 1) for place in (line.points[1] if line.kind == "arc" else line.center))
    return float(sizes[blots[y : y + 3, x : x + 3]].max(initial=0))


@per_figure
def _blots(figure: Figure) -> tuple[NDArray[np.int32], Numbers]:
    _, blots, boxes, _ = cv2.connectedComponentsWithStats((marks(figure) > _INK_LEVEL).astype(np.uint8))
    sizes = np.hypot(boxes[:, cv2.CC_STAT_WIDTH], boxes[:, cv2.CC_STAT_HEIGHT])
    sizes[0] = 0
    return np.asarray(blots, np.int32), sizes
