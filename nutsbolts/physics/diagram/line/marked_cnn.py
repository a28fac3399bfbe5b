"""A small VGG-like network that judges a line or an arc, which is marked in a channel beside RGB and heat."""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from nutsbolts.physics.diagram.figure import Figure, Pixels, per_figure
from nutsbolts.physics.diagram.line.arcs import path_of
from nutsbolts.physics.diagram.line.heat import ARC, CELL, CORNER, ENDS, LINE, heat, in_pixels
from nutsbolts.physics.diagram.networks import network_file
from nutsbolts.physics.geometry import project
from nutsbolts.physics.scene import Element
from nutsbolts.physics.threads import one_thread

WEIGHTS = "line.safetensors"
CHANNELS = 7

_ROWS, _COLUMNS = 32, 64
_BEYOND = 28  # pixels seen past each end,
_BESIDE = 26  # and to each side
_PICTURE_SIGMA = 0.7
_MARK_KERNEL = 5
_FRACTION_BITS = 4
_SPREAD = np.ones((3, 3), np.uint8)  # so that no spot falls between the columns of a long view
_BLOCKS = (8,), (16,), (32, 32), (48,)
_HIDDEN = 48


class MarkedCnn(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        channels = CHANNELS
        for widths in _BLOCKS:
            for width in widths:
                layers += (
                    nn.Conv2d(channels, width, 3, padding=1, bias=False),
                    nn.BatchNorm2d(width),
                    nn.ReLU(),
                )
                channels = width
            layers.append(nn.MaxPool2d(2))
        cells = _ROWS * _COLUMNS // 4 ** len(_BLOCKS)
        head = nn.Flatten(), nn.Linear(channels * cells, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, 1)
        self.layers = nn.Sequential(*layers, *head)

    def forward(self, views: Tensor) -> Tensor:
        """A logit for each `view`."""
        logits: Tensor = self.layers(views.permute(0, 3, 1, 2) / 255)
        return logits[:, 0]


def marked_cnn(figure: Figure, candidates: Sequence[Element]) -> list[float]:
    """The probability that each candidate is a whole line or arc of the drawing."""
    votes = _votes(figure)
    if new := [candidate for candidate in candidates if candidate not in votes]:
        views = torch.from_numpy(np.stack([view(figure, candidate) for candidate in new]))
        with torch.inference_mode(), one_thread():
            votes.update(zip(new, _load(network_file(WEIGHTS))(views).sigmoid().tolist(), strict=True))
    return [votes[candidate] for candidate in candidates]


def view(figure: Figure, line: Element) -> Pixels:
    """The negative of the picture round a candidate, turned so that it lies level; its mark; and heat.

    The heat is of its own kind of stroke, of corners, and of the ends of lines that run as it does.
    """
    start, end = line.points[0], line.points[-1]
    seen = np.array([project(point, start, end) for point in path_of(line)])
    low, high = seen.min(axis=0) - (_BEYOND, _BESIDE), seen.max(axis=0) + (_BEYOND, _BESIDE)
    scale = (_COLUMNS - 1, _ROWS - 1) / (high - low)
    angle = math.radians(line.heading)
    turned = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    frame = scale[:, None] * np.column_stack([turned, -turned @ start - low])
    picture = cv2.warpAffine(_negative(figure), frame, (_COLUMNS, _ROWS))
    mark = np.zeros((_ROWS, _COLUMNS), np.uint8)
    corners = np.rint((seen - low) * scale * 2**_FRACTION_BITS).astype(np.int32)
    cv2.polylines(mark, [corners], False, (255,), 1, cv2.LINE_AA, _FRACTION_BITS)
    from_cells = np.column_stack([frame[:, :2] * CELL, frame @ [*in_pixels(np.zeros(2)), 1]])
    maps = cv2.warpAffine(_maps(figure)[line.kind], from_cells, (_COLUMNS, _ROWS))
    maps = cv2.transform(maps, np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, *abs(turned[0])]]))
    return np.dstack([picture, cv2.GaussianBlur(mark, (_MARK_KERNEL, _MARK_KERNEL), 0), maps]).astype(
        np.uint8
    )


@per_figure
def _maps(figure: Figure) -> dict[str, Pixels]:
    """By kind: the heat of such strokes, of corners, of level ends and of upright ends."""
    maps = (255 * heat(figure)).astype(np.uint8)
    right, down, left, up = maps[ENDS]
    spots = cv2.dilate(cv2.merge([maps[CORNER], cv2.max(right, left), cv2.max(down, up)]), _SPREAD)
    return {"line": np.dstack([maps[LINE], spots]), "arc": np.dstack([maps[ARC], spots])}


@per_figure
def _negative(figure: Figure) -> Pixels:
    return np.asarray(cv2.GaussianBlur(255 - figure.rgb, (0, 0), _PICTURE_SIGMA), np.uint8)


@per_figure
def _votes(figure: Figure) -> dict[Element, float]:
    """Those cast so far, which the features of lines and of corners ask for again."""
    return {}


@cache
def _load(path: Path) -> MarkedCnn:
    network = MarkedCnn()
    network.load_state_dict(load_file(path))
    return network.eval()
