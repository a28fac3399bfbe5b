"""Features for the learned judge of high-level candidates."""

import math

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.high_level.captions import likely_texts
from nutsbolts.physics.diagram.high_level.evidence import Features, pixel_evidence
from nutsbolts.physics.diagram.high_level.grouping import closeness, likely_bodies
from nutsbolts.physics.diagram.high_level.neighbours import Neighbours
from nutsbolts.physics.diagram.high_level.words import Words
from nutsbolts.physics.diagram.line.layers import hue
from nutsbolts.physics.geometry import turn
from nutsbolts.physics.scene import DIRECTED, HIGH_LEVEL, SEGMENTS, Element, Text
from nutsbolts.solver.pipeline.candidates import Candidates

_COLOUR_STRIDE = 8
_COLOURED = 30
_EVEN_ODDS_GAPS = 3


def element_features(
    figure: Figure,
    candidates: Candidates[Element],
    line: Candidates[Element],
    text: Candidates[Text],
    object: Candidates[Element],
) -> list[Features]:
    """Each candidate's shape, the pixels under it, the words near it, and its neighbours and rivals."""
    neighbours, words = Neighbours(candidates, line, object), Words(likely_texts(text), candidates, object)
    whole = {
        "figure_colour": float((abs(hue(figure)[::_COLOUR_STRIDE, ::_COLOUR_STRIDE]) > _COLOURED).mean()),
        "figure_bodies": len(likely_bodies(object)),
    }
    rows = []
    for each in candidates:
        features = whole | _shape(figure, each) | pixel_evidence(figure, each)
        features |= words.features(each) | neighbours.features(each)
        features |= _fit(each.kind, features)
        rows.append({name: float(value) for name, value in features.items()})
    return rows


def _fit(kind: str, seen: Features) -> Features:
    """Evidence restated so that more is better whatever the kind, which few labels can then teach."""
    if kind not in SEGMENTS:
        return {"ink_fit": seen[{"angle": "arc", "point": "dot"}.get(kind, "edge")]}
    tail, tip = seen["tail_head"], seen["tip_head"]
    heads = {"arrow": tip * (1 - tail), "axis": tip, "dimension": max(tail, seen["tail_tick"] / 2)}
    dashed = 1 - closeness(seen["gaps"], _EVEN_ODDS_GAPS)
    ink = {"dotted_line": dashed, "spring": seen["coiling"], "dimension": seen["tail_ink"]}
    return {
        "heads_fit": heads.get(kind, 1 - tip),
        "ink_fit": ink.get(kind, seen["edge"] * (1 - dashed)),
        "ends_fit": 1 - max(seen["tail_ink_past"], seen["tip_ink_past"]) * (1 - seen["tail_dot"]),
    }


def _shape(figure: Figure, element: Element) -> Features:
    left, top, right, bottom = element.box
    features = {f"is_{kind}": float(kind == element.kind) for kind in sorted(HIGH_LEVEL)}
    features["size"] = math.hypot(right - left, bottom - top)
    features["span"] = max((right - left) / figure.width, (bottom - top) / figure.height)
    features["to_border"] = min(left, top, figure.width - right, figure.height - bottom)
    features["lowness"] = element.center[1] / figure.height
    if element.kind in SEGMENTS:
        features["tilt"] = turn(element.heading, 0, 90)
        features["steepness"] = turn(element.heading, 0, 180)
    if element.kind in DIRECTED:
        features["from_up_right"] = turn(element.heading, 45)
    return features
