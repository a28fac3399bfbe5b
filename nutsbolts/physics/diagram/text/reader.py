"""The label reader: a convolutional network that spells a line of text, trained by CTC."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from nutsbolts.physics.diagram.figure import Pixels
from nutsbolts.physics.diagram.networks import network_file
from nutsbolts.physics.diagram.text.crops import COLUMN, HEIGHT
from nutsbolts.physics.diagram.text.decoding import ALPHABET, readings
from nutsbolts.physics.threads import one_thread

WEIGHTS = "reader.safetensors"
GAP = 2 * COLUMN
"""Blank pixels after each line on a strip: enough that no line's reading depends on its neighbours."""
FRAME = 2
"""Pixels per output frame."""

_DEPTH = 48
_WIDTH = 128
_SHAPE_LAYERS = 2
_CONTEXT_LAYERS = 3


def convolution(inputs: int, outputs: int, kernel: tuple[int, int] = (3, 3), stride: int = 1) -> nn.Module:
    padding = kernel[0] // 2, kernel[1] // 2
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(True),
    )


class Reader(nn.Module):
    """Reads many lines at once, laid end to end on one strip, so that no work is spent on padding."""

    def __init__(self) -> None:
        super().__init__()
        self.strokes = nn.Sequential(convolution(1, 24, (5, 5), stride=2), convolution(24, _DEPTH, stride=2))
        self.shapes = nn.ModuleList(convolution(_DEPTH, _DEPTH) for _ in range(_SHAPE_LAYERS))
        self.columns = nn.Sequential(
            nn.Conv2d(_DEPTH, _WIDTH, (HEIGHT // COLUMN, 1), bias=False),
            nn.BatchNorm2d(_WIDTH),
            nn.ReLU(True),
        )
        self.context = nn.ModuleList(convolution(_WIDTH, _WIDTH, (1, 5)) for _ in range(_CONTEXT_LAYERS))
        self.head = nn.Linear(_WIDTH, COLUMN // FRAME * len(ALPHABET))

    def forward(self, strip: Tensor, used: Tensor) -> Tensor:
        """Log probabilities, frames by `ALPHABET`. `used` is 1 for each column that belongs to a line."""
        x = self.strokes(strip[None, None].contiguous(memory_format=torch.channels_last) / 255)
        for layer in self.shapes:
            x = x + layer(x * used)
        x = self.columns(x)
        for layer in self.context:
            x = x + layer(x * used)
        logits: Tensor = self.head(x[0, :, 0].T)
        return logits.reshape(-1, len(ALPHABET)).log_softmax(1)


def lay_out(lines: Sequence[Pixels], length: int = 0) -> tuple[Tensor, Tensor, list[slice]]:
    """A strip at least `length` long, its used columns, and each line's frames."""
    length = max(length, GAP + sum(line.shape[1] + GAP for line in lines))
    strip, used = np.zeros((HEIGHT, length), np.uint8), np.zeros(length // COLUMN, np.float32)
    frames, start = [], GAP
    for line in lines:
        end = start + line.shape[1]
        strip[:, start:end], used[start // COLUMN : end // COLUMN] = line, 1
        frames.append(slice(start // FRAME, end // FRAME))
        start = end + GAP
    return torch.from_numpy(strip), torch.from_numpy(used), frames


def read_lines(lines: Sequence[Pixels], reader: Reader | None = None) -> list[dict[str, float]]:
    """Each line's likely readings and their probabilities, best first. "" means that it is no level text."""
    if not lines:
        return []
    reader = reader or _load(network_file(WEIGHTS))
    strip, used, frames = lay_out(lines)
    device = reader.head.weight.device
    with torch.inference_mode(), one_thread():
        chances = reader(strip.to(device), used.to(device)).exp().cpu().numpy()
    return [readings(chances[span]) for span in frames]


@cache
def _load(path: Path) -> Reader:
    reader = Reader()
    reader.load_state_dict(load_file(path))
    return reader.eval()
