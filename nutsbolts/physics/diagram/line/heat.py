"""A small U-Net that maps where lines and arcs run, where lines end, and where they make corners."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from nutsbolts.physics.diagram.figure import Figure, Pixels, per_figure
from nutsbolts.physics.diagram.line.layers import Plane
from nutsbolts.physics.diagram.line.segments import Numbers
from nutsbolts.physics.diagram.networks import network_file
from nutsbolts.physics.threads import one_thread

WEIGHTS = "line_heat.safetensors"

LINE, ARC, CORNER = range(3)
ENDS = slice(3, 7)
WAYS = np.array([1, 1j, -1, -1j])
"""For each map of ends, the way that a line runs from there."""
MAPS = ENDS.stop
CELL = 2  # pixels
MARGIN = 16  # pixels of paper round the figure
RIM = 4  # cells at the edge of a map, on which the network is not trained

_STEM = 12
_WIDTHS = 24, 40, 56
_COARSEST = 16
_PRIOR_LOGIT = -5.0
_FAINT = 64  # levels; contrast above this is compressed
_PAPER_STRIDE = 8


class HeatNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        fine, middle, coarse = _WIDTHS
        self.down = nn.ModuleList(
            [
                nn.Sequential(_layer(3, _STEM, 4, 2), _layer(_STEM, fine, 4, 2), _layer(fine, fine)),
                nn.Sequential(_layer(fine, middle, 3, 2), _layer(middle, middle)),
                nn.Sequential(_layer(middle, coarse, 3, 2), _layer(coarse, coarse), _layer(coarse, coarse)),
            ]
        )
        self.narrow = nn.ModuleList([_layer(coarse, middle, 1), _layer(middle, fine, 1)])
        self.up = nn.ModuleList([_layer(middle, middle), _layer(fine, fine)])
        self.head = nn.Sequential(nn.Conv2d(fine, 4 * MAPS, 1), nn.PixelShuffle(2))

    def forward(self, pictures: Tensor) -> Tensor:
        """Logits by map, row and column, for each picture of differences from the paper."""
        x, skips = nn.functional.softsign(pictures.permute(0, 3, 1, 2) / _FAINT), []
        for down in self.down:
            skips.append(x := down(x))
        for narrow, up, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            x = up(skip + nn.functional.interpolate(narrow(x), scale_factor=2))
        logits: Tensor = self.head(x) + _PRIOR_LOGIT
        return logits


class MappedFigure(Figure):
    """A figure whose heat comes from a given network, such as one that has just been trained."""

    def __init__(self, original: Pixels, network: HeatNet) -> None:
        super().__init__(original)
        self.network = network


@per_figure
def heat(figure: Figure) -> Plane:
    """Probabilities by map, row and column. They cover `on_paper`, in cells."""
    picture, paper = on_paper(figure)
    network = figure.network if isinstance(figure, MappedFigure) else _cached(network_file(WEIGHTS))
    with torch.inference_mode(), one_thread():
        logits = network(torch.from_numpy(paper - picture)[None])
        return nn.functional.pad(logits[0, :, RIM:-RIM, RIM:-RIM].sigmoid(), [RIM] * 4).contiguous().numpy()


def on_paper(figure: Figure) -> tuple[Pixels, Plane]:
    """The figure with a margin, in a size that the network takes, and the colour of that margin."""
    paper = np.median(figure.rgb[::_PAPER_STRIDE, ::_PAPER_STRIDE], axis=(0, 1)).round()
    below, right = (MARGIN + -side % _COARSEST for side in (figure.height, figure.width))
    picture = cv2.copyMakeBorder(
        figure.rgb, MARGIN, below, MARGIN, right, cv2.BORDER_CONSTANT, value=paper.tolist()
    )
    return np.asarray(picture, np.uint8), paper.astype(np.float32)


def in_cells(pixels: Numbers) -> Numbers:
    """Coordinates in the figure as coordinates in the maps."""
    return (pixels + MARGIN) / CELL - 0.5


def in_pixels(cells: Numbers) -> Numbers:
    return (cells + 0.5) * CELL - MARGIN


def _layer(before: int, after: int, size: int = 3, stride: int = 1) -> nn.Module:
    convolution = nn.Conv2d(before, after, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


def load(path: Path) -> HeatNet:
    network = HeatNet()
    network.load_state_dict(load_file(path))
    return network.eval()


_cached = cache(load)
