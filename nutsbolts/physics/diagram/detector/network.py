"""The detector's network: heat maps say where each kind lies, a cell guesses the whole outline, and a
refiner reads the features along that outline to correct and score it.
"""

from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from nutsbolts.physics.diagram.detector.families import FAMILIES, Family
from nutsbolts.physics.diagram.detector.heat import CHANNELS
from nutsbolts.physics.diagram.detector.outlines import KINDS
from nutsbolts.physics.diagram.detector.trunk import COARSE, FINE, MIDDLE, STRIDE, Features, Trunk
from nutsbolts.physics.quantised import quantised, restored

_HIDDEN = 192
_PER_PROBE = 24
_PER_CORNER = 48
_TYPICAL_SIZE = 32.0
_LOG_SIZE_LIMIT = 3.0
_RARE_LOGIT = -4.0


@dataclass(frozen=True)
class Maps:
    """What the network sees in a batch. `heat` holds logits, (images, rows, columns, channels)."""

    fine: Features
    middle: Features
    coarse: Features
    heat: Tensor


@dataclass(frozen=True)
class Verdict:
    """A refiner's output: better outlines, and logits about the outlines that it was given."""

    outlines: Tensor
    kinds: Tensor
    backwards: Tensor


class Refiner(nn.Module):
    def __init__(self, family: Family) -> None:
        super().__init__()
        self.family = family
        self.probe = nn.Linear(FINE, _PER_PROBE)
        self.corner = nn.Linear(COARSE, _PER_CORNER)
        self.layout = nn.Linear(12, _HIDDEN)
        self.hidden = _perceptron(family.probe_count * _PER_PROBE + 5 * _PER_CORNER + _HIDDEN)
        self.steps = _silent(8)
        self.logits = _silent(len(family.kinds) + 1)

    def forward(self, maps: Maps, images: Tensor, outlines: Tensor) -> Verdict:
        frame, centre = self.family.frame(outlines), outlines.mean(1, keepdim=True)
        lengths = frame.norm(dim=-1)
        form = (outlines - centre).flatten(1)
        form = 2 * form / (1 + form.norm(dim=1, keepdim=True))
        layout = torch.cat([form, frame[:, 0] / lengths[:, :1], (lengths / STRIDE).log()], 1)
        read = (
            self.probe(maps.fine.at(images, self.family.probes(outlines))),
            self.corner(maps.coarse.at(images, torch.cat([outlines, centre], 1))),
            self.layout(layout),
        )
        hidden = self.hidden(torch.cat([part.flatten(1) for part in read], 1).relu())
        moved = outlines + self.steps(hidden).view(-1, 4, 2) @ frame
        logits = self.logits(hidden)
        return Verdict(self.family.tidied(moved), logits[:, 1:], logits[:, 0])


class Detector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.trunk = Trunk()
        self.heat = nn.Linear(FINE, len(CHANNELS))
        nn.init.constant_(self.heat.bias, _RARE_LOGIT)
        self.kind = nn.Embedding(len(KINDS), FINE)
        self.guesser = _perceptron(2 * FINE + MIDDLE + COARSE)
        self.guesses = nn.ModuleList(_silent(9) for _ in FAMILIES)
        self.refiners = nn.ModuleList(Refiner(family) for family in FAMILIES)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, images: Tensor) -> Maps:
        fine, middle, coarse = self.trunk(images)
        return Maps(fine, middle, coarse, self.heat(fine.cells.permute(0, 2, 3, 1)))

    def guess(self, maps: Maps, cells: Tensor) -> Tensor:
        """The outline through each cell, which is given as (image, row, column, kind)."""
        images, kinds = cells[:, 0], cells[:, 3]
        places = (cells[:, None, [2, 1]] + 0.5) * STRIDE
        read = [features.at(images, places)[:, 0] for features in (maps.fine, maps.middle, maps.coarse)]
        hidden = self.guesser(torch.cat([*read, self.kind(kinds)], 1))
        outlines = places.new_zeros(len(cells), 4, 2)
        for family, head in zip(FAMILIES, self.guesses, strict=True):
            own = family.has(kinds)
            output = head(hidden[own])
            size = _TYPICAL_SIZE * output[:, 8, None, None].clamp(-_LOG_SIZE_LIMIT, _LOG_SIZE_LIMIT).exp()
            form = output[:, :8].view(-1, 4, 2) + output.new_tensor(family.typical)
            outlines[own] = family.tidied(places[own] + size * form)
        return outlines


def peaks(heat: Tensor) -> Tensor:
    """Heat maps (images, rows, columns, channels) with 0 wherever a neighbouring cell is hotter."""
    return heat * (nn.functional.max_pool2d(heat.permute(0, 3, 1, 2), 3, 1, 1).permute(0, 2, 3, 1) == heat)


def save_detector(detector: Detector, path: Path) -> None:
    save_file(quantised(detector.state_dict()), path)


def load_detector(path: Path) -> Detector:
    with torch.random.fork_rng(devices=[]):
        detector = Detector()
    detector.load_state_dict(restored(load_file(path)))
    return detector.eval()


def _perceptron(inputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, _HIDDEN), nn.LayerNorm(_HIDDEN), nn.SiLU(), nn.Linear(_HIDDEN, _HIDDEN), nn.SiLU()
    )


def _silent(outputs: int) -> nn.Linear:
    """A last layer that starts at zero."""
    layer = nn.Linear(_HIDDEN, outputs)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer
