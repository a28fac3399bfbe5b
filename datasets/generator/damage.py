"""What printing, scanning and compression do to a figure. Nothing here moves the ink."""

import cv2
import numpy as np
from cv2.typing import MatLike

from nutsbolts.datasets.generator.dice import Dice
from nutsbolts.datasets.generator.paints import Pixels, colours, lighter

_PAPERS = colours("f3e9cf e8e8e8 f6f0dc e9eef5 f7e9e4 e6efdc d9d4c7")
_GRAIN = 128  # pixels across the patch of noise that is tiled over a page
_LEGIBLE = 13  # pixels of font size, under which text would not survive much blur


def damaged(picture: Pixels, dice: Dice, wear: float, em: float) -> Pixels:
    """`wear` is the chance of a scan; `em`, the font size in pixels, bounds the blur."""
    image: MatLike = picture
    if dice.chance(0.3):
        image = cv2.GaussianBlur(image, (0, 0), dice.between(0.3, 0.65) * max(0.7, em / 20))
    elif dice.chance(0.15) and em > _LEGIBLE:
        factor = dice.between(max(0.5, 11 / em), 0.9)
        size = image.shape[1], image.shape[0]
        small = cv2.resize(
            image, [max(1, round(side * factor)) for side in size], interpolation=cv2.INTER_AREA
        )
        image = cv2.resize(small, size, interpolation=dice.pick(cv2.INTER_LINEAR, cv2.INTER_CUBIC))
    if dice.chance(wear):
        image = _scanned(image, dice, em)
    if dice.chance(0.55):
        quality = dice.whole(30, 70) if dice.chance(0.3) else dice.whole(70, 95)
        _, data = cv2.imencode(
            ".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality]
        )
        image = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR_RGB))
    return np.ascontiguousarray(image, np.uint8)


def _scanned(image: MatLike, dice: Dice, em: float) -> MatLike:
    height, width = image.shape[:2]
    if dice.chance(0.45) and em > _LEGIBLE:
        image = _photocopied(image, dice)
    if dice.chance(0.2):
        behind = cv2.blur(cv2.flip(image, dice.pick(1, -1)), (5, 5))
        image = cv2.min(image, cv2.convertScaleAbs(behind, alpha=0.07, beta=237))
    if dice.chance(0.3):
        image = image.copy()
        for _ in range(dice.whole(3, 40)):
            place = dice.whole(0, width), dice.whole(0, height)
            cv2.circle(image, place, dice.pick(0, 0, 1), (dice.whole(40, 190),) * 3, -1, cv2.LINE_AA)
    if dice.chance(0.55):
        paper = np.array(lighter(dice.pick(*_PAPERS), dice.between(0, 0.6)))
        light = (paper * (1 - dice.between(0, 0.09) * dice.rng.random((3, 3, 1)))).astype(np.uint8)
        faded = dice.between(0, 55)
        image = cv2.convertScaleAbs(image, alpha=1 - faded / 255, beta=faded)
        image = cv2.multiply(image, cv2.resize(light, (width, height)), scale=1 / 255)
    return _grainy(image, dice, dice.between(1, 8)) if dice.chance(0.6) else image


def _photocopied(image: MatLike, dice: Dice) -> MatLike:
    """Ragged, heavier ink, in high contrast."""
    rough = _grainy(cv2.GaussianBlur(image, (0, 0), 0.6), dice, dice.between(3, 12))
    curve = 255 / (1 + np.exp((dice.between(155, 190) - np.arange(256)) / dice.between(6, 22)))
    return cv2.LUT(rough, (curve * 255 / curve[-1]).astype(np.uint8))


def _grainy(image: MatLike, dice: Dice, strength: float) -> MatLike:
    height, width = image.shape[:2]
    patch = dice.rng.normal(0, strength, (_GRAIN, _GRAIN, 1)).astype(np.int16).repeat(3, axis=2)
    noise = np.tile(patch, (height // _GRAIN + 1, width // _GRAIN + 1, 1))[:height, :width]
    return cv2.add(image, noise, dtype=cv2.CV_8U)
