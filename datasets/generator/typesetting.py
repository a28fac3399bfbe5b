"""Choosing a clear place for each note, and printing it there."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from nutsbolts.datasets.generator.lettering import Typeface, letter
from nutsbolts.datasets.generator.paints import WHITE, Pixels
from nutsbolts.datasets.generator.plane import bearing, dot
from nutsbolts.datasets.generator.sketch import Note, Spot
from nutsbolts.datasets.generator.styles import Style
from nutsbolts.physics.geometry import Box, shared_area

# Lengths are in ems.
_GAPS = (0.22, 0.6, 1.2, 2.0)
_CLEARANCE = 0.12
_EDGE = 36  # levels of contrast that text should keep off
_RANK_COST = 0.004
_GAP_COST = 0.06
_TEXT_COST = 5
_DARK = 95  # mean level of a background that takes white text


@dataclass
class Setting:
    """A note's ink, and the whole pixel on which its top left falls."""

    note: Note
    alpha: Pixels
    corner: complex

    def box(self, margin: float = 0.0) -> Box:
        (height, width), left, top = self.alpha.shape, self.corner.real, self.corner.imag
        return left - margin, top - margin, left + width + margin, top + height + margin


def typeset(notes: Sequence[Note], picture: Pixels, typeface: Typeface, em: float) -> list[Setting]:
    """Notes with the fewest spots choose first. They may fall outside the picture."""
    contrast = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    strongest = np.maximum.reduce(cv2.split(contrast))
    totals = cv2.integral((strongest > _EDGE).view(np.uint8))
    height, width = strongest.shape
    settings: list[Setting] = []

    def crowding(setting: Setting) -> float:
        box = setting.box(_CLEARANCE * em)
        left, right = (min(max(round(x), 0), width) for x in box[::2])
        top, bottom = (min(max(round(y), 0), height) for y in box[1::2])
        ink = int(totals[bottom, right] - totals[top, right] - totals[bottom, left] + totals[top, left])
        text = sum(shared_area(box, other.box(_CLEARANCE * em)) for other in settings)
        return (ink * (not setting.note.clears) * 3 + _TEXT_COST * text) / em**2

    for note in sorted(notes, key=lambda note: len(note.spots)):
        alpha = _inked(note, typeface, em)
        tries = sorted(
            (
                (_RANK_COST * rank + _GAP_COST * (gap - _GAPS[0]), gap, spot)
                for rank, spot in enumerate(note.spots)
                for gap in _GAPS
            ),
            key=lambda attempt: attempt[0],
        )
        least, best = np.inf, Setting(note, alpha, 0j)
        for cost, gap, spot in tries:
            if cost >= least:
                break
            setting = Setting(note, alpha, _corner(note, alpha, spot, gap * em, em))
            if (cost := cost + crowding(setting)) < least:
                least, best = cost, setting
        settings.append(best)
    return settings


def print_on(picture: Pixels, setting: Setting, style: Style) -> None:
    left, top, right, bottom = map(int, setting.box())
    region = picture[top:bottom, left:right]
    colour = WHITE if region.mean() < _DARK else setting.note.colour or style.ink
    alpha = setting.alpha[..., None] / np.float32(255)
    region[:] = region * (1 - alpha) + np.array(colour, np.float32) * alpha + 0.5


def _inked(note: Note, typeface: Typeface, em: float) -> Pixels:
    alpha = letter(note.text, typeface, em * note.size, vector=note.vector)
    if note.baseline is None:
        return alpha
    degrees = 90 - (90 + bearing(note.baseline)) % 180
    turned = Image.fromarray(np.pad(alpha, 2)).rotate(degrees, Image.Resampling.BICUBIC, expand=True)
    left, top, width, height = cv2.boundingRect((np.asarray(turned) > _EDGE).view(np.uint8))
    return np.asarray(turned)[top : top + height, left : left + width]


def _corner(note: Note, alpha: Pixels, spot: Spot, gap: float, em: float) -> complex:
    half = complex(alpha.shape[1], alpha.shape[0]) / 2
    reach = abs(spot.away.real) * half.real + abs(spot.away.imag) * half.imag
    if note.baseline and abs(dot(note.baseline, spot.away)) < 0.5:
        reach = em / 2
    corner = spot.at + spot.away * (reach + gap) - half
    return complex(round(corner.real), round(corner.imag))
