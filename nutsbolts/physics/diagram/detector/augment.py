"""Random changes to a training figure that leave its meaning alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from nutsbolts.physics.diagram.detector.canvas import AREA, content_box, paper_colour, resized
from nutsbolts.physics.diagram.detector.outlines import things
from nutsbolts.physics.diagram.figure import Pixels
from nutsbolts.physics.diagram.networks import Example
from nutsbolts.physics.geometry import box_corners
from nutsbolts.physics.scene import Element

_KEPT_AREA = 2 * AREA
_MOST_STRETCH = 1.2
_MOST_TILT = 9.0
_LEAST_FILL = 0.78
_GAP = 12
_CHANCE = {
    "mirror": 0.5,
    "transpose": 0.08,
    "tilt": 0.2,
    "hue": 0.35,
    "grey": 0.3,
    "tone": 0.5,
    "scan": 0.07,
    "tint": 0.15,
    "blur": 0.2,
    "noise": 0.1,
    "jpeg": 0.25,
}


@dataclass(frozen=True)
class Sample:
    """A picture, and all that the network should find in it."""

    image: Pixels
    things: Sequence[Element]

    @property
    def aspect(self) -> float:
        return float(self.image.shape[1] / self.image.shape[0])


def sample_of(example: Example) -> Sample:
    """Without its margins, and no larger than training needs."""
    image, scene = example
    left, top, right, bottom = content_box(image)
    trimmed = Sample(image[top:bottom, left:right], _moved(things(scene), np.eye(2), (-left, -top)))
    scale = min(1.0, math.sqrt(_KEPT_AREA / ((right - left) * (bottom - top))))
    return _stretched(trimmed, scale * (right - left), scale * (bottom - top))


def turned(sample: Sample, rng: Generator) -> Sample:
    """Perhaps mirrored, on its side or tilted."""
    if rng.random() < _CHANCE["mirror"]:
        sample = _warped(sample, np.diag([-1.0, 1.0]))
    if rng.random() < _CHANCE["transpose"]:
        sample = _warped(sample, np.array([[0.0, 1.0], [1.0, 0.0]]))
    if rng.random() < _CHANCE["tilt"]:
        rotation = cv2.getRotationMatrix2D((0, 0), rng.uniform(-1, 1) * _MOST_TILT, 1)
        sample = _warped(sample, rotation[:, :2].astype(float))
    return sample


def joined(first: Sample, second: Sample) -> Sample:
    """Two panels, side by side or one above the other, whichever is nearer a square."""
    (height, width), beside = first.image.shape[:2], first.aspect * second.aspect < 1.5
    scale = math.sqrt(first.image.size / second.image.size)
    second = _stretched(second, scale * second.image.shape[1], scale * second.image.shape[0])
    left, top = (width + _GAP, 0) if beside else (0, height + _GAP)
    shape = max(height, top + second.image.shape[0]), max(width, left + second.image.shape[1])
    both = _placed(second, shape, left, top)
    both.image[:height, :width] = first.image
    return Sample(both.image, [*first.things, *both.things])


def fitted(sample: Sample, shape: tuple[int, int], rng: Generator) -> Sample:
    """Somewhere on a canvas of this height and width, a little stretched and worn."""
    stretch = shape[1] / shape[0] / sample.aspect * rng.lognormal(0, 0.06)
    aspect = sample.aspect * min(max(stretch, 1 / _MOST_STRETCH), _MOST_STRETCH)
    height = min(shape[0], shape[1] / aspect) * rng.triangular(_LEAST_FILL, 1, 1)
    sample = _stretched(sample, height * aspect, height)
    top, left = (int(rng.integers(room + 1)) for room in np.subtract(shape, sample.image.shape[:2]))
    sample = _placed(sample, shape, left, top)
    return Sample(_worn(_recoloured(sample.image, rng), rng), sample.things)


def _recoloured(image: Pixels, rng: Generator) -> Pixels:
    mix = np.eye(3)
    if rng.random() < _CHANCE["grey"]:
        mix = np.tile(rng.dirichlet((6, 12, 3)), (3, 1))
    elif rng.random() < _CHANCE["hue"]:
        saturation = rng.uniform(0.5, 1.4)
        mix = saturation * mix[rng.permutation(3)] + (1 - saturation) / 3
    levels = np.linspace(0, 1, 256)
    if rng.random() < _CHANCE["scan"]:
        mix, levels = np.full((3, 3), 1 / 3), ((levels - rng.uniform(0.72, 0.85)) * 3 + 0.6).clip(0, 1)
    elif rng.random() < _CHANCE["tone"]:
        levels **= rng.lognormal(0.05, 0.35)
    ink, paper = np.zeros(3), np.full(3, 255.0)
    if rng.random() < _CHANCE["tint"]:
        ink, paper = ink + rng.uniform(0, 70), paper - rng.uniform(0, 30) - rng.uniform(0, 25, 3)
    table = (ink + levels[:, None, None] * (paper - ink)).round().astype(np.uint8)
    return np.asarray(cv2.LUT(cv2.transform(image, mix), table), np.uint8)


def _worn(image: Pixels, rng: Generator) -> Pixels:
    if rng.random() < _CHANCE["blur"]:
        image = np.asarray(cv2.GaussianBlur(image, (0, 0), rng.uniform(0.4, 0.9)))
    if rng.random() < _CHANCE["noise"]:
        grain = rng.standard_normal((*image.shape[:2], 1), np.float32) * rng.uniform(2, 9)
        image = (image + grain).clip(0, 255).astype(np.uint8)
    if rng.random() < _CHANCE["jpeg"]:
        stored = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(30, 90))])[1]
        image = np.asarray(cv2.imdecode(stored, cv2.IMREAD_COLOR))
    return image


def _stretched(sample: Sample, width: float, height: float) -> Sample:
    image = resized(sample.image, width, height)
    scales = np.divide(image.shape[1::-1], sample.image.shape[1::-1])
    return Sample(image, _moved(sample.things, np.diag(scales), (0, 0)))


def _placed(sample: Sample, shape: tuple[int, int], left: int, top: int) -> Sample:
    height, width = sample.image.shape[:2]
    margins = top, shape[0] - top - height, left, shape[1] - left - width
    image = cv2.copyMakeBorder(
        sample.image, *margins, cv2.BORDER_CONSTANT, value=paper_colour(sample.image).tolist()
    )
    return Sample(np.asarray(image), _moved(sample.things, np.eye(2), (left, top)))


def _warped(sample: Sample, matrix: NDArray[np.floating]) -> Sample:
    corners = np.array(box_corners((0, 0, sample.image.shape[1], sample.image.shape[0]))) @ matrix.T
    shift, size = -corners.min(axis=0), np.ptp(corners, axis=0).round().astype(int).tolist()
    between_centres = np.column_stack([matrix, shift + (matrix.sum(axis=1) - 1) / 2])
    image = cv2.warpAffine(
        sample.image, between_centres, size, borderValue=paper_colour(sample.image).tolist()
    )
    return Sample(np.asarray(image), _moved(sample.things, matrix, tuple(shift)))


def _moved(
    elements: Sequence[Element], matrix: NDArray[np.floating], shift: tuple[float, ...]
) -> list[Element]:
    """A turned box is taken to hold something between a rectangle and an ellipse."""
    moved, scale = [], math.sqrt(abs(np.linalg.det(matrix)))
    for element in elements:
        points = np.array(element.points) @ matrix.T + shift
        if element.kind in ("object", "text"):
            reach = np.abs(matrix * np.ptp(element.points, axis=0)) / 2
            half = (reach.sum(axis=1) + np.hypot(*reach.T)) / 2
            points = points.mean(axis=0) + [-half, half]
        moved.append(replace(element, points=points.tolist(), radius=element.radius * scale))
    return moved
