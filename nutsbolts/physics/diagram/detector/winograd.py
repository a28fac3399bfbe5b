"""A 3 x 3 convolution that trains twice as fast on a CPU, by Winograd's F(4 x 4, 3 x 3).

Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks", 2016. Each 4 x 4 tile of the output is
Aᵀ [(G w Gᵀ) ⊙ (Bᵀ x B)] A, which takes 36 products for each pair of channels in place of 144.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

_WORTHWHILE_CHANNELS = 96

_B = torch.tensor(
    [
        [4.0, 0, -5, 0, 1, 0],
        [0, -4, -4, 1, 1, 0],
        [0, 4, -4, -1, 1, 0],
        [0, -2, -1, 2, 1, 0],
        [0, 2, -1, -2, 1, 0],
        [0, 4, 0, -5, 0, 1],
    ]
)
_G = torch.tensor([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24
_A = torch.tensor([[1.0, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]])
_OF_INPUT, _OF_KERNEL, _TO_OUTPUT = (torch.kron(matrix, matrix) for matrix in (_B, _G, _A))


class Conv3x3(nn.Conv2d):
    """A padded convolution with no bias."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1) -> None:
        super().__init__(inputs, outputs, 3, stride, padding=1, bias=False)

    def forward(self, input: Tensor) -> Tensor:
        if (
            self.training
            and input.is_cpu
            and not torch.is_autocast_enabled("cpu")
            and self.stride[0] == 1
            and self.in_channels >= _WORTHWHILE_CHANNELS
        ):
            output: Tensor = _Winograd.apply(input, self.weight)  # type: ignore[no-untyped-call]
            return output
        return super().forward(input)


class _Winograd(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, image: Tensor, weight: Tensor) -> Tensor:
        count, inputs, height, width = image.shape
        padded = functional.pad(image.permute(0, 2, 3, 1), (0, 0, 1, 1 + -width % 4, 1, 1 + -height % 4))
        patches = padded.unfold(1, 6, 4).unfold(2, 6, 4).permute(4, 5, 0, 1, 2, 3)
        rows, columns = patches.shape[3:5]
        tiles = (_OF_INPUT @ patches.reshape(36, -1)).view(36, -1, inputs)
        kernels = (_OF_KERNEL @ weight.permute(2, 3, 0, 1).reshape(9, -1)).view(36, -1, inputs)
        ctx.save_for_backward(tiles, kernels)
        output = (_TO_OUTPUT @ (tiles @ kernels.mT).view(36, -1)).view(4, 4, count, rows, columns, -1)
        output = output.permute(2, 3, 0, 4, 1, 5).reshape(count, 4 * rows, 4 * columns, -1)
        return output[:, :height, :width].contiguous().permute(0, 3, 1, 2)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor]:
        tiles, kernels = ctx.saved_tensors
        count, outputs, height, width = gradients[0].shape
        padded = functional.pad(gradients[0].permute(0, 2, 3, 1), (0, 0, 0, -width % 4, 0, -height % 4))
        rows, columns = padded.shape[1] // 4, padded.shape[2] // 4
        by_tile = padded.reshape(count, rows, 4, columns, 4, outputs).permute(2, 4, 0, 1, 3, 5)
        products = (_TO_OUTPUT.T @ by_tile.reshape(16, -1)).view(36, -1, outputs)
        weight = (_OF_KERNEL.T @ (products.mT @ tiles).view(36, -1)).view(3, 3, outputs, -1)

        patches = (_OF_INPUT.T @ (products @ kernels).view(36, -1)).view(6, 6, count, rows, columns, -1)
        patches = patches.permute(2, 3, 0, 4, 1, 5)
        image = patches.new_zeros(count, rows + 1, 4, columns + 1, 4, patches.shape[-1])
        image[:, :-1, :, :-1] = patches[:, :, :4, :, :4]
        image[:, 1:, :2, :-1] += patches[:, :, 4:, :, :4]
        image[:, :-1, :, 1:, :2] += patches[:, :, :4, :, 4:]
        image[:, 1:, :2, 1:, :2] += patches[:, :, 4:, :, 4:]
        image = image.view(count, 4 * rows + 4, 4 * columns + 4, -1)[:, 1 : height + 1, 1 : width + 1]
        return image.permute(0, 3, 1, 2), weight.permute(2, 3, 0, 1)
