"""What a learned judge is told about each text."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.text.grammar import plausibility
from nutsbolts.physics.diagram.text.marks import dark_marks, is_part
from nutsbolts.physics.diagram.text.reading import Reading, readings, type_sizes
from nutsbolts.physics.diagram.text.type_size import size_fit, type_size
from nutsbolts.physics.geometry import Box, shared_area
from nutsbolts.physics.matching import spelling
from nutsbolts.physics.scene import Text

_HALO = 0.2  # of the box's height
_BESIDE = 0.8


def text_features(figure: Figure, candidates: Sequence[Text]) -> list[dict[str, float]]:
    """Each text's reading, size, ink and rivals."""
    read = readings(figure, [text.box for text in candidates])
    sizes = type_sizes(figure, read.values())
    merit = {text: read[text.box].chance(text.text) * plausibility(text.text) for text in candidates}
    return [
        _wording(text, read[text.box])
        | _size(figure, text, sizes)
        | _ink(figure, text.box)
        | _rivals(text, merit)
        for text in candidates
    ]


def _wording(text: Text, reading: Reading) -> dict[str, float]:
    chance = reading.chance(text.text)
    return {
        "read_chance": chance,
        "read_behind": reading.confidence - chance,
        "legible": sum(reading.chances.values()),
        "tilted": float(reading.tilted),
        "characters": len(spelling(text.text)),
        "has_digit": float(any(map(str.isdigit, text.text))),
    }


def _size(figure: Figure, text: Text, sizes: Mapping[Box, float]) -> dict[str, float]:
    left, top, right, bottom = text.box
    height = max(bottom - top, 1)
    features = {"height": height, "pitch": (right - left) / height / max(1, len(spelling(text.text)))}
    size = type_size(figure, text.box, text.text)
    others = [sizes[box] for box in sizes if not shared_area(box, text.box)]
    if size and others:
        features |= {"relative_size": size / float(np.median(others)), "size_fit": size_fit(size, others)}
    return features


def _ink(figure: Figure, box: Box) -> dict[str, float]:
    marks = dark_marks(figure)
    left, top, right, bottom = box
    halo, beside = _HALO * (bottom - top), _BESIDE * (bottom - top)
    inside, own = _region(box), marks.within(box)
    ink = marks.ink[inside] > 0
    if not ink.any():
        return {"ink": 0.0}
    total = int(ink.sum())
    around = _region((left - halo, top - halo, right + halo, bottom + halo))
    along = _region((left - beside, top, right + beside, bottom))
    colour = figure.rgb[inside][ink].mean(0)
    return {
        "ink": total / ink.size,
        "marks": len(own),
        "own_ink": float(np.isin(marks.pieces[inside], marks.ids[own]).sum()) / total,
        "ink_around": np.count_nonzero(marks.ink[around]) / total - 1,
        "ink_beside": np.count_nonzero(marks.ink[along]) / total - 1,
        "contrast": float(np.ptp(figure.gray[inside])),
        "colourfulness": float(np.ptp(colour)),
    }


def _region(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = (max(0, math.floor(edge + 0.5)) for edge in box)
    return slice(top, bottom), slice(left, right)


def _rivals(text: Text, merit: Mapping[Text, float]) -> dict[str, float]:
    rivals = [other for other in merit if other != text and shared_area(other.box, text.box)]
    return {
        "best_rival": max((merit[other] for other in rivals), default=0),
        "best_whole": max((merit[other] for other in rivals if is_part(text.box, other.box)), default=0),
        "best_part": max((merit[other] for other in rivals if is_part(other.box, text.box)), default=0),
    }
