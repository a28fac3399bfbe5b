"""Single labels as they look when cut out of a figure: small, crowded and damaged."""

from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from nutsbolts.datasets.generator.lettering import Mask, letter, random_typeface, trim
from nutsbolts.datasets.generator.wording import random_caption, random_label
from nutsbolts.physics.matching import spelling
from nutsbolts.physics.scene import Text

Shades = NDArray[np.float32]

_EM = 32  # crops are drawn at this font size, then scaled down
_MARGIN = 14
_SIZES = (10.5, 32)
_LONGEST = 36
_SHORT = 3  # a label of so few characters stays legible when it is tilted


def label_crop(rng: np.random.Generator, *, system_fonts: bool = False) -> tuple[Mask, Text]:
    """A grey image and the label in it. The text is empty where the box holds no level line of text."""
    text, ink = ("", _scribble(rng)) if rng.random() < 0.07 else _label(rng, system_fonts)
    height, width = ink.shape
    ink = np.pad(ink, _MARGIN)
    if rng.random() < 0.2:
        ink = _reweighted(ink, rng)
    page = _printed(ink, rng)
    scale = np.exp(rng.uniform(*np.log(_SIZES))) / _EM
    shape = round(page.shape[1] * scale * rng.uniform(0.88, 1.12)), round(page.shape[0] * scale)
    small = cast(Shades, cv2.resize(page, shape, interpolation=cv2.INTER_AREA))
    sx, sy = shape[0] / page.shape[1], shape[1] / page.shape[0]
    box = _MARGIN * sx, _MARGIN * sy, (_MARGIN + width) * sx, (_MARGIN + height) * sy
    return _damaged(small, scale, rng), Text(text, box)


def _label(rng: np.random.Generator, system_fonts: bool) -> tuple[str, Mask]:
    text = (random_caption(rng) if rng.random() < 0.1 else random_label(rng))[:_LONGEST].rstrip(" _^")
    vector = rng.random() < (0.45 if text[0] in "FTNwWvafpPdrmμM" else 0.08) and not text[:3].isalpha()
    vector |= len(text) < _SHORT and rng.random() < 0.3 and text[0] in "FTNwWvafpPdrmMABEgnR"
    ink = letter(text, random_typeface(rng, system_fonts=system_fonts), _EM, vector=vector)
    length, chance = len(spelling(text)), rng.random()
    if chance < 0.06 and length > _SHORT:
        return "", _turned(ink[:, : 5 * _EM], rng.uniform(20, 340))
    if chance < 0.02 and length > 1:
        return "", _turned(ink, rng.uniform(60, 300))
    if chance > 0.88:
        return text, _turned(ink, rng.uniform(-1, 1) * (38 if length <= _SHORT else 36 / length))
    return text, ink


def _turned(ink: Mask, degrees: float) -> Mask:
    side = int(np.hypot(*ink.shape)) + 2
    matrix = cv2.getRotationMatrix2D((ink.shape[1] / 2, ink.shape[0] / 2), degrees, 1)
    matrix[:, 2] += (side - ink.shape[1]) / 2, (side - ink.shape[0]) / 2
    return trim(cast(Mask, cv2.warpAffine(ink, matrix, (side, side))))


def _scribble(rng: np.random.Generator) -> Mask:
    """Ink that is no text: a dot, an arrow, dashes, hatching, a coil, a box or a tangle."""
    ink = np.zeros((96, 96), np.uint8)
    stroke, a, b = int(rng.integers(1, 5)), int(rng.integers(5, 16)), int(rng.integers(12, 40))
    match rng.integers(7):
        case 0:
            cv2.circle(ink, (48, 48), a, (255,), -1)
        case 1:
            cv2.fillPoly(
                ink, [np.array([(90, 48), (90 - b, 48 - a), (94 - b, 48), (90 - b, 48 + a)])], (255,)
            )
            cv2.line(ink, (int(rng.integers(90 - b)), 48), (80, 48), (255,), stroke)
        case 2:
            ink[48 : 48 + stroke, : 2 * b] = 255 * (np.arange(2 * b) // a % 2 == 0)
        case 3:
            for x in range(0, 2 * b, a):
                cv2.line(ink, (x, 60), (x + 16, 40), (255,), stroke)
        case 4:
            zigzag = [(x, 48 + (-1) ** (x // a) * b // 2) for x in range(0, 96, a)]
            cv2.polylines(ink, [np.array(zigzag)], False, (255,), stroke)
        case 5:
            cv2.rectangle(ink, (8, 8), (8 + b, 8 + 2 * a), (255,), int(rng.choice([-1, stroke])))
        case _:
            for _ in range(a // 2):
                _stroke(ink, rng.uniform(0, 96, 2), rng.uniform(0, np.pi), 255, rng)
    return _turned(ink, rng.uniform(0, 360) if rng.random() < 0.6 else 90 * int(rng.integers(4)))


def _reweighted(ink: Mask, rng: np.random.Generator) -> Mask:
    """Strokes spread or worn, as by a press or a photocopier."""
    blurred = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.6, 1.1)).astype(np.float32)
    level = rng.uniform(0.2, 0.45) * blurred.max()
    return np.where(blurred > level / 2, (blurred - level) * 4 + 128, 0).clip(0, 255).astype(np.uint8)


def _printed(ink: Mask, rng: np.random.Generator) -> Shades:
    """The ink on a background, among parts of the drawing."""
    height, width = ink.shape
    paper, pigment = (255, rng.uniform(0, 110)) if rng.random() < 0.6 else (rng.uniform(110, 255), 20)
    if rng.random() < 0.05:
        paper, pigment = rng.uniform(0, 170), 255
    page = np.full(ink.shape, paper, np.uint8)
    if pigment == 255 and width < 2 * height and rng.random() < 0.5:
        page[:] = 255
        radius = np.hypot(width - 2 * _MARGIN, height - 2 * _MARGIN) * rng.uniform(0.5, 0.8)
        cv2.circle(page, (width // 2, height // 2), int(radius), (paper,), -1)
    if rng.random() < 0.1:
        shade = float(np.clip(paper + rng.uniform(-0.5, 0.5) * abs(paper - pigment), 0, 255))
        cv2.fillPoly(page, [(rng.uniform(-1, 2, (3, 2)) * (width, height)).astype(np.int32)], (shade,))
    for _ in range(rng.choice([0, 0, 0, 1, 1, 2])):
        _clutter(page, rng.uniform(0, 160), rng)
    shades = page.astype(np.float32)
    if rng.random() < 0.2:
        mottle = rng.normal(0, 0.1 * abs(paper - pigment), rng.integers(2, 9, 2)).astype(np.float32)
        shades += cv2.resize(mottle, (width, height))
    return shades + (np.float32(pigment) - shades) * (ink * np.float32(1 / 255))


def _clutter(page: Mask, shade: float, rng: np.random.Generator) -> None:
    """A stroke that runs past a side or a corner of the label, or now and then through it."""
    size = np.array(page.shape[::-1])
    if rng.random() < 0.1:
        _stroke(page, size * rng.uniform(0.25, 0.75, 2), rng.uniform(0, np.pi), shade + 40, rng)
        return
    way = np.array([(1, 0), (0, 1), (1, 1), (1, -1)][rng.integers(4)]) * rng.choice([-1, 1])
    gap = rng.uniform(-3, 6) if way.all() else rng.uniform(2, 9)
    place = size / 2 + way * (size / 2 - _MARGIN + gap)
    if not way.all() and rng.random() < 0.25:
        cv2.line(page, place.astype(int).tolist(), (place + way * _MARGIN).astype(int).tolist(), (shade,), 2)
    else:
        _stroke(page, place, np.arctan2(way[0], -way[1]) + rng.normal(0, 0.1), shade, rng)


def _stroke(
    page: Mask, through: NDArray[np.float64], angle: float, shade: float, rng: np.random.Generator
) -> None:
    along = np.linspace(-rng.uniform(5, 90), rng.uniform(5, 90), 9)
    bend = along**2 * rng.choice([0, 0, rng.normal(0, 0.005)])
    points = (
        through
        + np.outer(along, (np.cos(angle), np.sin(angle)))
        + np.outer(bend, (-np.sin(angle), np.cos(angle)))
    )
    cv2.polylines(page, [points.astype(np.int32)], False, (shade,), int(rng.integers(1, 5)), cv2.LINE_AA)


def _damaged(page: Shades, scale: float, rng: np.random.Generator) -> Mask:
    """Blur, grain, a scanner's threshold and JPEG, each some of the time."""
    if rng.random() < 0.3:
        page = cast(Shades, cv2.GaussianBlur(page, (0, 0), rng.uniform(0.3, 0.4 + scale)))
    spread = float(page.max() - page.min())
    if rng.random() < 0.25:
        page = page + rng.standard_normal(page.shape, np.float32) * rng.uniform(0, 0.06) * spread
    if rng.random() < 0.12 and scale > 0.55:
        page = (page - page.min() - rng.uniform(0.5, 0.68) * spread) * rng.uniform(3, 30) + 128
    image = page.clip(0, 255).astype(np.uint8)
    if rng.random() < 0.6:
        encoded = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(30, 96))])[1]
        return cast(Mask, cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE))
    return image
