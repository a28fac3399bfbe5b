"""Trains the heat maps on crops of generated scenes."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from nutsbolts.physics.diagram.figure import Figure, Pixels
from nutsbolts.physics.diagram.line import heat
from nutsbolts.physics.diagram.line.arcs import path_of
from nutsbolts.physics.diagram.line.layers import Plane
from nutsbolts.physics.diagram.line.segments import Places, Segments, straight
from nutsbolts.physics.diagram.networks import Example, Training
from nutsbolts.physics.diagram.text.fitting import fit
from nutsbolts.physics.scene import Scene

FIGURES = 1500
STEPS = 5000
_BATCH = 8
_CROP = 64  # cells, as are the next three
_JITTER = 20
_SPOT_SIGMA = 1.3
_SPOT_REACH = 4
_PATH_SIGMA = 0.7
_FRACTION_BITS = 4
_SPOT_WEIGHT = 3.0
_EDGE_LEVEL = 12
_EDGE_PLACES = 40
_GAINS = 0.65, 1.2
_TINT = 0.2
_KEPT_OUT = 0.01
_MIRRORED = {0: [0, 1, 2, 3, 6, 5, 4], 1: [0, 1, 2, 5, 4, 3, 6]}
"""The order of the maps once rows, or columns, are reversed."""


@dataclass(frozen=True)
class _Sheet:
    """A figure, its true maps from 0 to 255, and the cells that are worth a look."""

    picture: Pixels
    paper: Plane
    maps: Pixels
    places: Places


def train_heat(training: Training) -> None:
    """Write `line_heat.safetensors` to `training.out`."""
    rng = np.random.default_rng(training.seed)
    sheets = [_sheet(training.generated(i), rng) for i in range(max(2, round(FIGURES * training.effort)))]
    kept = 1 + int(_KEPT_OUT * len(sheets))
    weights = torch.full((heat.MAPS, 1, 1), _SPOT_WEIGHT, device=training.device)
    weights[: heat.CORNER] = 1

    def compared(network: heat.HeatNet, chosen: list[_Sheet]) -> tuple[Tensor, Tensor]:
        crops = zip(*(_crop(sheet, rng) for sheet in chosen), strict=True)
        pictures, maps = (torch.from_numpy(np.stack(part)).to(training.device) for part in crops)
        inner = slice(heat.RIM, -heat.RIM)  # What lies outside may be cut short.
        return network(pictures)[..., inner, inner], maps[..., inner, inner] / 255

    def loss(network: heat.HeatNet) -> Tensor:
        logits, truth = compared(network, [sheets[i] for i in rng.integers(kept, len(sheets), size=_BATCH)])
        return nn.functional.binary_cross_entropy_with_logits(logits, truth, weights)

    def accuracy(network: heat.HeatNet) -> float:
        """The overlap of found and true heat, on the figures that are kept out of the batches."""
        with torch.inference_mode():
            logits, truth = compared(network, sheets[:kept])
            return float(logits.sigmoid().minimum(truth).sum() / logits.sigmoid().maximum(truth).sum())

    fit(heat.WEIGHTS, heat.HeatNet, loss, accuracy, STEPS, training)


def true_maps(scene: Scene, shape: tuple[int, ...]) -> Pixels:
    """The maps of a scene in working pixels, from 0 to 255, with this many rows and columns."""
    maps = np.zeros((heat.MAPS, *shape), np.uint8)
    for index, kind in ((heat.LINE, "line"), (heat.ARC, "arc")):
        paths = [heat.in_cells(np.array(path_of(each))) for each in scene.lines or () if each.kind == kind]
        fixed = [np.rint(path * 2**_FRACTION_BITS).astype(np.int32) for path in paths]
        cv2.polylines(maps[index], fixed, False, (255,), 1, cv2.LINE_AA, _FRACTION_BITS)
        maps[index] = cv2.convertScaleAbs(cv2.GaussianBlur(maps[index], (0, 0), _PATH_SIGMA), alpha=1.5)
    for corner in scene.corners or ():
        _spot(maps[heat.CORNER : heat.CORNER + 1], complex(*corner.points[0]), np.ones(1))
    lines = Segments(each.points for each in straight(scene.lines or ()))
    for (start, end), way in zip(lines.ends, lines.directions, strict=True):
        _spot(maps[heat.ENDS], start, (way / heat.WAYS).real.clip(0))
        _spot(maps[heat.ENDS], end, (-way / heat.WAYS).real.clip(0))
    return maps


def _spot(maps: Pixels, at: complex, heights: NDArray[np.float64]) -> None:
    x, y = heat.in_cells(np.array([at.real, at.imag]))
    top, left = (max(0, round(middle) - _SPOT_REACH) for middle in (y, x))
    window = maps[:, top : top + 2 * _SPOT_REACH + 1, left : left + 2 * _SPOT_REACH + 1]
    rows, columns = np.indices(window.shape[1:])
    bell = np.exp(-((rows + top - y) ** 2 + (columns + left - x) ** 2) / (2 * _SPOT_SIGMA**2))
    np.maximum(window, (255 * heights[:, None, None] * bell).astype(np.uint8), out=window)


def _sheet(example: Example, rng: np.random.Generator) -> _Sheet:
    """Crops are centred on the ends of lines, and on edges of any kind."""
    figure = Figure(example[0])
    picture, paper = heat.on_paper(figure)
    short = [(0, max(0, _CROP * heat.CELL - side)) for side in picture.shape[:2]]
    picture = np.pad(picture, [*short, (0, 0)], "edge")
    green = picture[:: heat.CELL, :: heat.CELL, 1].astype(np.int16)
    maps = true_maps(example[1].scaled(figure.scale), green.shape)
    edges = abs(green[1:, 1:] - green[:-1, :-1]) > _EDGE_LEVEL
    places = []
    for marked in (edges, maps[heat.ENDS].max(axis=0) > 127):
        cells = np.append(np.flatnonzero(marked), 0)
        rows, columns = np.divmod(rng.choice(cells, _EDGE_PLACES), marked.shape[1])
        places.append(columns + 1j * rows)
    return _Sheet(picture, paper, maps, np.concatenate(places))


def _crop(sheet: _Sheet, rng: np.random.Generator) -> tuple[Plane, Pixels]:
    """Mirrored and recoloured at random."""
    middle = rng.choice(sheet.places)
    corner = np.array([middle.imag, middle.real], int) + rng.integers(-_JITTER, _JITTER, 2) - _CROP // 2
    top, left = corner.clip(0, np.array(sheet.maps.shape[1:]) - _CROP)
    maps = sheet.maps[:, top : top + _CROP, left : left + _CROP]
    picture = sheet.picture[heat.CELL * top :, heat.CELL * left :][: heat.CELL * _CROP, : heat.CELL * _CROP]
    for axis, order in _MIRRORED.items():
        if rng.integers(2):
            picture, maps = np.asarray(cv2.flip(picture, axis), np.uint8), np.flip(maps[order], axis + 1)
    mixing = rng.uniform(*_GAINS) * rng.permutation(np.diag(1 - rng.uniform(0, 2 * _TINT, 3) + _TINT))
    recoloured = cv2.transform(picture.astype(np.float32), np.column_stack([-mixing, mixing @ sheet.paper]))
    return np.asarray(recoloured, np.float32), maps
