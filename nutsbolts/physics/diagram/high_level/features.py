"""Features for the learned judge of high-level candidates."""

import math
from collections.abc import Sequence

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.high_level.captions import MEANINGS, likely_texts, meanings, within_text
from nutsbolts.physics.diagram.high_level.evidence import Features, at_ends, pixel_evidence
from nutsbolts.physics.diagram.high_level.grouping import likely_bodies
from nutsbolts.physics.diagram.high_level.neighbours import Neighbours
from nutsbolts.physics.diagram.line.layers import hue
from nutsbolts.physics.geometry import Box, Point, box_center, heading, nearest_on_segment, turn
from nutsbolts.physics.matching import bisector
from nutsbolts.physics.scene import DIRECTED, HIGH_LEVEL, SEGMENTS, Element, Text
from nutsbolts.solver.pipeline.candidates import Candidates

_FAR = 200.0
_COLOUR_STRIDE = 8
_COLOURED = 30
_SECTOR_SLACK = 10


def element_features(
    figure: Figure,
    candidates: Candidates[Element],
    line: Candidates[Element],
    text: Candidates[Text],
    object: Candidates[Element],
) -> list[Features]:
    """Each candidate's shape, the pixels under it, the words near it, and its neighbours and rivals."""
    neighbours = Neighbours(candidates, line, object)
    texts = likely_texts(text)
    whole = {
        "figure_colour": float((abs(hue(figure)[::_COLOUR_STRIDE, ::_COLOUR_STRIDE]) > _COLOURED).mean()),
        "figure_bodies": len(likely_bodies(object)),
    }
    found = (
        whole
        | _shape(figure, each)
        | pixel_evidence(figure, each)
        | _words(each, texts)
        | neighbours.features(each)
        for each in candidates
    )
    return [{name: float(value) for name, value in features.items()} for features in found]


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


def _words(element: Element, texts: Sequence[Text]) -> Features:
    """How far off the nearest text of each meaning is."""
    anchors = element.points[1:2] if element.kind == "angle" else element.points
    gaps = [_gap(nearest_on_segment(box_center(t.box), anchors[0], anchors[-1]), t.box) for t in texts]
    features = {"in_text": float(within_text(texts, *anchors)), "to_text": min([_FAR, *gaps])}
    for meaning in MEANINGS:
        meant = (gap for gap, each in zip(gaps, texts, strict=True) if meaning in meanings(each.text))
        features[f"to_{meaning}_text"] = min([_FAR, *meant])
    if element.kind == "angle":
        return features | _words_in_sector(element, texts)
    if element.kind in SEGMENTS:
        features |= at_ends(element, *(_words_at(end, texts) for end in element.points))
    return features | {f"middle_{name}": gap for name, gap in _words_at(element.center, texts).items()}


def _words_at(point: Point, texts: Sequence[Text]) -> Features:
    gaps = [(_gap(point, each.box), meanings(each.text)) for each in texts]
    return {"to_text": min([_FAR, *(gap for gap, _ in gaps)])} | {
        f"to_{meaning}_text": min([_FAR, *(gap for gap, meant in gaps if meaning in meant)])
        for meaning in ("axis", "length", "vector")
    }


def _words_in_sector(angle: Element, texts: Sequence[Text]) -> Features:
    first, vertex, _ = angle.points
    middle = bisector(angle)
    half = turn(heading(vertex, first), middle) + _SECTOR_SLACK
    inside = [each for each in texts if turn(heading(vertex, box_center(each.box)), middle) <= half]
    named = [each for each in inside if "angle" in meanings(each.text)]
    return {
        f"to_{name}_in_sector": min([2 * _FAR, *(_gap(vertex, each.box) for each in group)])
        for name, group in (("text", inside), ("angle_text", named))
    }


def _gap(point: Point, box: Box) -> float:
    x, y = point
    return math.hypot(max(box[0] - x, 0, x - box[2]), max(box[1] - y, 0, y - box[3]))
