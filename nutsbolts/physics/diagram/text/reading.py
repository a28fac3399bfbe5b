"""Reads rough boxes: fits each to its ink, turns it level if need be, and weighs the readings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import cast

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Figure, Pixels
from nutsbolts.physics.diagram.text.crops import line_crop, page, zoomed
from nutsbolts.physics.diagram.text.decoding import pooled
from nutsbolts.physics.diagram.text.grammar import plausibility
from nutsbolts.physics.diagram.text.marks import dark_marks, enclosing, is_part, light_marks
from nutsbolts.physics.diagram.text.reader import read_lines
from nutsbolts.physics.diagram.text.type_size import has_twin, size_fit, type_size
from nutsbolts.physics.geometry import Box, box_area, overlap
from nutsbolts.physics.matching import spelling
from nutsbolts.physics.scene import Text

_SNAP = 0.35  # the farthest that an edge moves to meet the ink, as a share of the box's shorter side
_SURE = 0.6  # a level reading with this chance is not tried at a tilt
_LEAST_TILT = 8
_UPRIGHT = 70  # a line steeper than this may run either way
_ELONGATION = 1.4
_TILTED_PRIOR = 0.8
_TILTED_LENGTH = 2
_SECOND = 0.2  # a runner-up with this share of the best reading's chance is offered too
_LEAST_SCORE = 0.02
_MOST = 150
_VIEWS = ((0.03, 1.0), (0.05, 1.12), (0.1, 1.05))  # the margin and the stretch of each look at a line
_SETTLED = 0.95  # with this chance at the first look, of a text or of none, there is no other look

_Line = tuple[Pixels, Box]


@dataclass(frozen=True)
class Reading:
    """A box fitted to its ink, and the chance of each text, best first. What is short of 1 is "no text"."""

    box: Box
    chances: dict[str, float]
    tilted: bool = False

    @property
    def confidence(self) -> float:
        return max(self.chances.values(), default=0.0)

    @property
    def text(self) -> str:
        return next(iter(self.chances), "")

    def chance(self, text: str) -> float:
        return sum(chance for read, chance in self.chances.items() if spelling(read) == spelling(text))


def read_boxes(figure: Figure, boxes: Mapping[Box, float]) -> dict[Text, float]:
    """Each box's best reading, and a close second, scored by the box's score times the reading's chance."""
    best = sorted((box for box in boxes if box_area(box) > 0), key=lambda box: -boxes[box])[:_MOST]
    texts: dict[Text, float] = {}
    for box, reading in readings(figure, best).items():
        for spelt, chance in list(reading.chances.items())[:2]:
            text, score = Text(spelt, reading.box), boxes[box] * chance
            if chance >= _SECOND * reading.confidence and score >= _LEAST_SCORE:
                texts[text] = max(score, texts.get(text, 0))
    return texts


def readings(figure: Figure, boxes: Iterable[Box]) -> dict[Box, Reading]:
    """What each box says.

    Approximators share no readings. The last digits of one depend on what it was read beside, so a vote would
    vary with who had asked before, and so with what a cache held.
    """
    fitted = {box: _snapped(figure, box) for box in boxes}
    distinct = list(dict.fromkeys(fitted.values()))
    gray, zoom = page(figure)
    level = _read([(gray, zoomed(box, zoom)) for box in distinct])
    known = {box: Reading(box, chances) for box, chances in zip(distinct, level, strict=True)}
    turned = [
        (box, line) for box in known if known[box].confidence < _SURE for line in _levelled(figure, box)
    ]
    for (box, _), chances in zip(turned, _read([line for _, line in turned]), strict=True):
        long = {t: _TILTED_PRIOR * c for t, c in chances.items() if len(spelling(t)) >= _TILTED_LENGTH}
        known[box] = max(known[box], Reading(box, long, tilted=True), key=lambda reading: reading.confidence)
    sizes = list(type_sizes(figure, known.values()).values())
    return {box: _recased(figure, known[snapped], sizes) for box, snapped in fitted.items()}


def type_sizes(figure: Figure, read: Iterable[Reading]) -> dict[Box, float]:
    """The font sizes of the whole, level lines that leave no doubt of theirs."""
    sure = {
        r.box: r.text
        for r in read
        if r.confidence >= _SURE and not r.tilted and plausibility(r.text) >= _SURE
    }
    whole = [box for box in sure if not any(is_part(box, other) for other in sure)]
    return {
        box: size for box in whole if not has_twin(sure[box]) and (size := type_size(figure, box, sure[box]))
    }


def _read(lines: list[_Line]) -> list[dict[str, float]]:
    """Each line's chances, averaged over several looks where the first leaves doubt."""
    looks = [[chances] for chances in read_lines([line_crop(*line, *_VIEWS[0]) for line in lines])]
    again = [
        (i, view) for i, (first,) in enumerate(looks) if max(first.values()) < _SETTLED for view in _VIEWS[1:]
    ]
    for (i, _), chances in zip(
        again, read_lines([line_crop(*lines[i], *view) for i, view in again]), strict=True
    ):
        looks[i].append(chances)
    return [_weighed(pooled((t, c / len(seen)) for look in seen for t, c in look.items())) for seen in looks]


def _weighed(chances: dict[str, float]) -> dict[str, float]:
    """Shift the chances towards the texts that look like labels, keeping their total."""
    texts = {text: chance for text, chance in chances.items() if text}
    return _shared_out(sum(texts.values()), {text: texts[text] * plausibility(text) for text in texts})


def _recased(figure: Figure, reading: Reading, sizes: list[float]) -> Reading:
    """Shift the chances towards the case that gives a symbol the size of the figure's other texts."""
    if reading.tilted or not has_twin(reading.text):
        return reading
    weights = {
        text: chance * size_fit(size, sizes) if (size := type_size(figure, reading.box, text)) else chance
        for text, chance in reading.chances.items()
    }
    return replace(reading, chances=_shared_out(sum(reading.chances.values()), weights))


def _shared_out(total: float, weights: dict[str, float]) -> dict[str, float]:
    scale = total / (sum(weights.values()) or 1)
    return {text: min(1.0, weights[text] * scale) for text in sorted(weights, key=lambda t: -weights[t])}


def _snapped(figure: Figure, box: Box) -> Box:
    """An edge far from the marks stays put: a letter that touches a line is no mark."""
    shades = dark_marks(figure), light_marks(figure)
    inks = [enclosing(marks.boxes[inside]) for marks in shades if len(inside := marks.within(box))]
    reach = _SNAP * min(box[2] - box[0], box[3] - box[1])
    edges = zip(box, max(inks, key=lambda ink: overlap(ink, box), default=box), strict=True)
    left, top, right, bottom = (ink if abs(ink - rough) <= reach else rough for rough, ink in edges)
    return left, top, right, bottom


def _levelled(figure: Figure, box: Box) -> list[_Line]:
    """The box's marks turned level, if they lie along a slope."""
    marks = dark_marks(figure)
    inside = marks.within(box)
    if len(inside) < _TILTED_LENGTH:
        return []
    gray, zoom = page(figure)
    centre, (length, height), tilt = cv2.minAreaRect(marks.pixels(inside) * zoom)
    if height > length:
        length, height, tilt = height, length, tilt + 90
    tilt = (tilt + 90) % 180 - 90
    if abs(tilt) < _LEAST_TILT or length < _ELONGATION * height:
        return []
    margin = height / 2 + 1
    size = round(length + 2 * margin), round(height + 2 * margin)
    lines = []
    for degrees in (tilt, tilt + 180) if abs(tilt) > _UPRIGHT else (tilt,):
        matrix = cv2.getRotationMatrix2D((centre[0] - 0.5, centre[1] - 0.5), degrees, 1)
        matrix[:, 2] += np.array(size) / 2 - centre
        level = cast(Pixels, cv2.warpAffine(gray, matrix, size, borderMode=cv2.BORDER_REPLICATE))
        lines.append((level, (margin, margin, size[0] - margin, size[1] - margin)))
    return lines
