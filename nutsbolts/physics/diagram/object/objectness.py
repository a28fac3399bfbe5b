"""Objectness (Alexe, Deselaers and Ferrari): how much a window looks like a thing, of whatever kind."""

from collections.abc import Sequence

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Figure, per_figure, resample
from nutsbolts.physics.diagram.object.boxes import box_sums, sizes, stacked
from nutsbolts.physics.diagram.object.maps import (
    THUMBNAIL_SCALE,
    Array,
    edges,
    superpixels,
    thumbnail,
)
from nutsbolts.physics.scene import Element

_SALIENCY_SCALES = (0.25, 0.5)  # of the thumbnail
_SALIENCY_SIGMA = 2
_LEVELS = 4  # per colour channel
_SURROUND = 0.25  # of a window's size, on each side
_RIM = 5
_MAX_SUPERPIXELS = 64
# What each cue reads for a window that is plainly nothing, and for one that is plainly a thing.
_RANGES = {
    "saliency": (-0.2, 0.3),
    "colour_contrast": (-0.1, 0.6),
    "edge_density": (0, 1),
    "straddling": (0.4, 1),
}


def objectness(figure: Figure, candidates: Sequence[Element]) -> list[float | None]:
    """Abstains on rods, which fill too little of their window."""
    scores = window_objectness(figure, stacked(body.box for body in candidates))
    return [None if body.kind == "rod" else float(s) for body, s in zip(candidates, scores, strict=True)]


def window_objectness(figure: Figure, boxes: Array) -> Array:
    """The cues multiplied, as independent evidence is."""
    cues = window_cues(figure, boxes)
    beliefs = [np.interp(cues[name], span, (0, 1)) for name, span in _RANGES.items()]
    return np.asarray(np.prod(beliefs, axis=0))


def window_cues(figure: Figure, boxes: Array) -> dict[str, Array]:
    """Each cue for each of n boxes."""
    saliency, colours, pieces, outlines = _integrals(figure)
    size = sizes(boxes).clip(1)
    small = boxes * THUMBNAIL_SCALE
    wider = small + np.hstack([-size, size]) * _SURROUND * THUMBNAIL_SCALE

    inside = box_sums(colours, small)
    around = box_sums(colours, wider) - inside
    area = inside.sum(axis=1).clip(1)
    p, q = inside / area[:, None], around / around.sum(axis=1, keepdims=True).clip(1)

    rim = np.array([-_RIM, -_RIM, _RIM, _RIM])
    core = boxes - rim * (size.min(axis=1, keepdims=True) > 2 * _RIM)
    on_rim = box_sums(outlines, boxes + rim) - box_sums(outlines, core)

    within = box_sums(pieces, small)
    return {
        "saliency": box_sums(saliency, small) / area,
        "colour_contrast": ((p - q) ** 2 / (p + q).clip(1e-6)).sum(axis=1) / 2,
        "edge_density": on_rim / (2 * size.sum(axis=1)),
        "straddling": 1 - np.minimum(within, pieces[-1, -1] - within).sum(axis=1) / area,
    }


@per_figure
def _integrals(figure: Figure) -> tuple[Array, Array, Array, Array]:
    """Integral images of saliency, of each colour, of each large superpixel, and of edges."""
    small = thumbnail(figure)
    colours = (small // (256 // _LEVELS)) @ _LEVELS ** np.arange(3)
    return (
        cv2.integral(_saliency(small)),
        _integral_histogram(colours, _LEVELS**3),
        _integral_histogram(superpixels(figure), _MAX_SUPERPIXELS),
        cv2.integral(edges(figure) // 255),
    )


def _integral_histogram(numbers: Array, bins: int) -> Array:
    """A channel for each of the commonest numbers."""
    counts = np.bincount(numbers.ravel())
    commonest = np.argsort(-counts, kind="stable")[: min(bins, np.count_nonzero(counts))]
    return np.dstack([cv2.integral((numbers == number).view(np.uint8)) for number in commonest])


def _saliency(rgb: Array) -> Array:
    """Hou and Zhang's spectral residual, over scales, in [0, 1]."""
    gray = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    total = np.zeros(gray.shape)
    for scale in _SALIENCY_SCALES:
        spectrum = np.fft.fft2(resample(np.asarray(gray), scale))
        amplitude = np.log1p(np.abs(spectrum))
        residual = np.exp(amplitude - cv2.blur(amplitude, (3, 3)) + 1j * np.angle(spectrum))
        salient = cv2.GaussianBlur(np.abs(np.fft.ifft2(residual)) ** 2, (0, 0), _SALIENCY_SIGMA)
        total += cv2.resize(salient / salient.max(), gray.shape[::-1])
    return total / len(_SALIENCY_SCALES)
