"""Telling that an image holds no diagram, so that nothing is invented for it."""

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.solver.pipeline.prediction import Prediction

_SMALLEST_SIDE = 24  # pixels of the original
_LEAST_CONTRAST = 16  # levels of any channel
_GRAIN = 4  # pixels
_PAPER_TONES = 20
_LEAST_PAPER = 0.5
_SURE = 0.8
_PAGE_OF_TEXT = 12
_FEWEST_LETTERS = 5
_LONGEST_LETTER = 3  # times the usual height


def why_not_parse(figure: Figure) -> str | None:
    """What rules out a diagram at a glance, if anything does."""
    if min(figure.original.shape[:2]) < _SMALLEST_SIDE:
        return f"the image is under {_SMALLEST_SIDE} pixels on a side"
    if np.ptp(figure.rgb, axis=(0, 1)).max() < _LEAST_CONTRAST:
        return "the image is blank"
    return None


def why_no_diagram(figure: Figure, prediction: Prediction) -> str | None:
    """A sure label or high-level element makes any image a diagram; else it must look like a drawing."""
    if any(
        sure >= _SURE for stage in ("label", "high_level") for sure in prediction.candidates(stage).values()
    ):
        return None
    if _paper_share(figure) < _LEAST_PAPER:
        return "the image has no plain background and no labelled element, like a photograph"
    if len(prediction["text"]) >= _PAGE_OF_TEXT or _is_lettering(figure):
        return "the image holds only text"
    if not (prediction["object"] or prediction["high_level"]):
        return "no body, arrow or other element of a mechanics diagram was found"
    if len(prediction["object"]) == 1 and not (prediction["high_level"] or prediction["text"]):
        return "only one unlabelled shape was found"
    return None


def _is_lettering(figure: Figure) -> bool:
    """Whether all its ink is in many small pieces, as a headline's is."""
    sizes = cv2.connectedComponentsWithStats(np.asarray(figure.ink, np.uint8))[2][1:, 2:4]
    return len(sizes) >= _FEWEST_LETTERS and bool(sizes.max() <= _LONGEST_LETTER * np.median(sizes[:, 1]))


def _paper_share(figure: Figure) -> float:
    """The share of the figure that has its commonest tone, once the grain of a scan is smoothed away."""
    counts = np.bincount(cv2.blur(figure.gray, (_GRAIN, _GRAIN)).ravel(), minlength=256)
    return float(np.convolve(counts, np.ones(_PAPER_TONES)).max() / counts.sum())
