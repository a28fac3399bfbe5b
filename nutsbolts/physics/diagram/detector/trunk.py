"""The convolutional part of the detector: three stages of ResNet-18, and a feature pyramid."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from nutsbolts.physics.diagram.detector.winograd import Conv3x3

STRIDE = 4
FINE, MIDDLE, COARSE = 48, 96, 128
"""Channels at strides 4, 8 and 16."""

_IMAGENET_MEAN = (123.7, 116.3, 103.5)
_IMAGENET_SPREAD = 57.6


@dataclass(frozen=True)
class Features:
    """A map of shape (images, channels, rows, columns), with a cell for every `stride` pixels."""

    cells: Tensor
    stride: int

    def at(self, images: Tensor, places: Tensor) -> Tensor:
        """Interpolate at places (n, k, 2) in the images of those indices (n,). Zero beyond the edges."""
        _, channels, rows, columns = self.cells.shape
        position = (places / self.stride - 0.5)[..., None, :]
        corners = position.floor() + places.new_tensor([[0, 0], [1, 0], [0, 1], [1, 1]])
        x, y = corners.long().unbind(-1)
        inside = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
        weights = (1 - (position - corners).abs()).prod(-1) * inside
        index = ((images[:, None, None] * rows + y) * columns + x) * inside
        table = self.cells.permute(0, 2, 3, 1).reshape(-1, channels)
        read = functional.embedding_bag(
            index.view(-1, 4), table, per_sample_weights=weights.view(-1, 4), mode="sum"
        )
        return read.view(*places.shape[:2], channels)


class _Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int = 1) -> None:
        super().__init__()
        self.conv1, self.bn1 = Conv3x3(inputs, outputs, stride), nn.BatchNorm2d(outputs)
        self.conv2, self.bn2 = Conv3x3(outputs, outputs), nn.BatchNorm2d(outputs)
        self.downsample = _projection(inputs, outputs, stride) if stride > 1 else nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        change: Tensor = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_()))
        return change.add_(self.downsample(x)).relu_()


class ResNet(nn.Module):
    """ResNet-18 without its last stage, under the usual names. The stem and first stage are never trained."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(_Block(64, 64), _Block(64, 64))
        self.layer2 = nn.Sequential(_Block(64, 128, 2), _Block(128, 128))
        self.layer3 = nn.Sequential(_Block(128, 256, 2), _Block(256, 256))
        self._frozen = self.conv1, self.bn1, self.layer1
        for part in self._frozen:
            part.requires_grad_(False)

    def train(self, mode: bool = True) -> "ResNet":
        super().train(mode)
        for part in self._frozen:
            part.eval()
        return self

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        first = self.layer1(functional.max_pool2d(self.bn1(self.conv1(x)), 3, 2, 1).relu_())
        second = self.layer2(first)
        return first, second, self.layer3(second)


class Trunk(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.resnet = ResNet()
        self.context = nn.Sequential(_Block(COARSE, COARSE, 2), _Block(COARSE, COARSE))
        self.across = nn.ModuleList(
            [_projection(64, FINE), _projection(128, MIDDLE), _projection(256, COARSE)]
        )
        self.down = nn.ModuleList([_projection(MIDDLE, FINE), _projection(COARSE, MIDDLE)])
        self.coarse = _Block(COARSE, COARSE)
        self.middle, self.fine = (
            nn.Sequential(Conv3x3(width, width), nn.BatchNorm2d(width), nn.ReLU(inplace=True))
            for width in (MIDDLE, FINE)
        )

    def forward(self, images: Tensor) -> tuple[Features, Features, Features]:
        """Fine, middle and coarse features of RGB bytes (images, height, width, 3)."""
        x = (images - torch.tensor(_IMAGENET_MEAN, device=images.device)) / _IMAGENET_SPREAD
        with torch.autocast(x.device.type, torch.bfloat16, self.training and _has_bfloat16(x.device)):
            fine, middle, coarse = (cells.float() for cells in self._pyramid(x.permute(0, 3, 1, 2)))
        return Features(fine, STRIDE), Features(middle, 2 * STRIDE), Features(coarse, 4 * STRIDE)

    def _pyramid(self, x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        stages = self.resnet(x)
        fine, middle, coarse = (across(stage) for across, stage in zip(self.across, stages, strict=True))
        coarse = self.coarse(_merged(coarse, self.context(coarse.relu())))
        middle = self.middle(_merged(middle, self.down[1](coarse)))
        return self.fine(_merged(fine, self.down[0](middle))), middle, coarse


def _has_bfloat16(device: torch.device) -> bool:
    """In hardware: where it is emulated, it is slower than single precision."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _projection(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs))


def _merged(finer: Tensor, coarser: Tensor) -> Tensor:
    enlarged = functional.interpolate(coarser, scale_factor=2)
    return (finer + enlarged[..., : finer.shape[2], : finer.shape[3]]).relu_()
