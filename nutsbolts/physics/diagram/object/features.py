"""What the learned judge of bodies sees."""

import math
import re
from collections.abc import Sequence

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.object.appearance import appearance
from nutsbolts.physics.diagram.object.boxes import gaps, overlaps, sizes, stacked
from nutsbolts.physics.diagram.object.maps import Array
from nutsbolts.physics.diagram.object.objectness import window_cues
from nutsbolts.physics.diagram.object.outline import corners_of
from nutsbolts.physics.diagram.object.shapes import shapes
from nutsbolts.physics.geometry import box_area, heading, turn
from nutsbolts.physics.scene import BODIES, Element, Text
from nutsbolts.solver.pipeline.candidates import Candidates

_MASS = re.compile(r"^\d*\s*[mM](_?\w{1,2})?\s*(=|$)|\d\s*k?g\b")
_NAME = re.compile(r"^([A-E]|\d)$")
_BORDER = 6
_FAR = 200
_CONTAINED = 0.8
_RIVAL_OVERLAP = 0.2
_TWIN_RATIO = 1.15
_TOUCH = 8


def body_features(
    figure: Figure, candidates: Candidates[Element], text: Sequence[Text]
) -> list[dict[str, float]]:
    """Each candidate's form and appearance, and its place among regions, texts and the other candidates."""
    if not candidates:
        return []
    boxes = np.array([corners_of(body) for body in candidates])
    boxes = np.hstack([boxes.min(axis=1), boxes.max(axis=1)])
    columns = (
        window_cues(figure, boxes)
        | _among_regions(figure, boxes)
        | _among_texts(boxes, text)
        | _among_rivals(boxes, candidates)
    )
    rows = (
        _form(figure, body) | appearance(figure, body) | {name: column[i] for name, column in columns.items()}
        for i, body in enumerate(candidates)
    )
    return [{name: float(value) for name, value in row.items()} for row in rows]


def _form(figure: Figure, body: Element) -> dict[str, float]:
    first, second, third, _ = corners_of(body).tolist()
    short, long = sorted((math.dist(first, second), math.dist(second, third)))
    left, top, right, bottom = body.box
    margins = left, top, figure.width - right, figure.height - bottom
    return {
        **{f"is_{kind}": body.kind == kind for kind in sorted(BODIES)},
        "short_side": short,
        "long_side": long,
        "elongation": long / max(short, 1),
        "tilt": turn(heading(first, second), 0, 90),
        "coverage": box_area(body.box) / (figure.width * figure.height),
        "width_share": (right - left) / figure.width,
        "height_share": (bottom - top) / figure.height,
        "depth": body.center[1] / figure.height,
        "border_gap": min(margins),
        "borders_touched": sum(gap < _BORDER for gap in margins),
    }


def _among_regions(figure: Figure, boxes: Array) -> dict[str, Array]:
    """Whether a candidate is a region or a whole silhouette, or only a part of one."""
    found = shapes(figure)
    others = stacked(shape.box for shape in found)
    inside, _, overlap = overlaps(boxes, others)
    silhouette = np.array([shape.cue == "silhouette" for shape in found], bool)
    regular = np.array([shape.fit * shape.solidity for shape in found])
    return {
        "region_overlap": _most(overlap * ~silhouette),
        "silhouette_overlap": _most(overlap * silhouette),
        "regular_overlap": _most(overlap * regular),
        "share_of_silhouette": _most(overlap * silhouette * (inside > _CONTAINED)),
    }


def _among_texts(boxes: Array, text: Sequence[Text]) -> dict[str, Array]:
    others = stacked(words.box for words in text)
    belief = np.array([text.support(words) if isinstance(text, Candidates) else 1.0 for words in text])
    mass, name = (np.array([bool(form.search(words.text)) for words in text]) for form in (_MASS, _NAME))
    inside, holds, overlap = overlaps(boxes, others)
    held = (holds > _CONTAINED) * belief
    nearness = (1 - gaps(boxes, others) / _FAR).clip(0) * belief
    return {
        "holds_text": _most(held),
        "texts_held": held.sum(axis=1),
        "holds_mass": _most(held * mass),
        "holds_name": _most(held * name),
        "near_text": _most(nearness),
        "near_mass": _most(nearness * mass),
        "text_overlap": _most(overlap * belief),
        "inside_text": _most(inside * belief),
    }


def _among_rivals(boxes: Array, candidates: Candidates[Element]) -> dict[str, Array]:
    """The best support among the candidates that stand in each relation to this one."""
    own = np.array([candidates.support(body) for body in candidates])
    others = own * (1 - np.eye(len(own)))
    solid = np.array([body.kind != "rod" for body in candidates])
    inside, holds, overlap = overlaps(boxes, boxes)
    wholes, parts = others * solid * (inside > _CONTAINED), others * (holds > _CONTAINED)
    rivals = _most(others * (overlap > _RIVAL_OVERLAP))
    size = np.log(sizes(boxes).clip(1))
    twins = (np.abs(size[:, None] - size).max(axis=2) < math.log(_TWIN_RATIO)) & (overlap == 0)
    return {
        "support": own,
        "support_behind_best": own.max() - own,
        "whole_support": _most(wholes),
        "lead_over_whole": own - _most(wholes),
        "part_support": _most(parts),
        "parts": parts.sum(axis=1),
        "rival_support": rivals,
        "lead_over_rival": own - rivals,
        "twin_support": _most(others * twins),
        "neighbour_support": _most(others * (gaps(boxes, boxes) < _TOUCH) * (overlap < _RIVAL_OVERLAP)),
    }


def _most(table: Array) -> Array:
    return np.asarray(table.max(axis=1, initial=0))
