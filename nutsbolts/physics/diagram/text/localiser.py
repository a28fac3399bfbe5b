"""The trained text localiser: a small network that judges whether a box is exactly one line of text."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from nutsbolts.physics.diagram.figure import Figure, Pixels
from nutsbolts.physics.diagram.networks import network_file
from nutsbolts.physics.diagram.text.crops import HEIGHT, window
from nutsbolts.physics.diagram.text.reader import convolution
from nutsbolts.physics.geometry import Box
from nutsbolts.physics.scene import Text
from nutsbolts.physics.threads import one_thread

WEIGHTS = "localiser.safetensors"

_CONTEXT = 0.5  # what is seen above and below a box, as a share of its height
_BEYOND = 1.2  # and to either side of its ends
_END_WIDTH = 32
_WHOLE_WIDTH = 48
_STRIDE = 8


class Localiser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        cells = HEIGHT // _STRIDE, (2 * _END_WIDTH + _WHOLE_WIDTH) // _STRIDE
        self.layers = nn.Sequential(
            convolution(1, 16, (5, 5), stride=2),
            convolution(16, 32, stride=2),
            convolution(32, 48, stride=2),
            convolution(48, 48),
            nn.Conv2d(48, 64, cells, bias=False),
            nn.BatchNorm2d(64),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(64, 1),
        )

    def forward(self, views: Tensor) -> Tensor:
        """A logit for each `view`."""
        logits: Tensor = self.layers(views[:, None].contiguous(memory_format=torch.channels_last) / 255)
        return logits[:, 0]


def localiser(figure: Figure, candidates: Sequence[Text]) -> list[float | None]:
    """Judges each text by its box alone."""
    if not candidates:
        return []
    views = torch.from_numpy(np.stack([view(figure, candidate.box) for candidate in candidates]))
    with torch.inference_mode(), one_thread():
        return list(_load(network_file(WEIGHTS))(views).sigmoid().tolist())


def view(figure: Figure, box: Box) -> Pixels:
    """A box's left end, all of it squeezed, and its right end, side by side and with their surroundings."""
    left, top, right, bottom = box
    height = max(bottom - top, 1)
    context, beyond = _CONTEXT * height, _BEYOND * height
    spans = (
        (left - beyond, left + beyond, _END_WIDTH),
        (left - context, right + context, _WHOLE_WIDTH),
        (right - beyond, right + beyond, _END_WIDTH),
    )
    return np.hstack(
        [window(figure.gray, (a, top - context, b, bottom + context), width) for a, b, width in spans]
    )


@cache
def _load(path: Path) -> Localiser:
    network = Localiser()
    network.load_state_dict(load_file(path))
    return network.eval()
