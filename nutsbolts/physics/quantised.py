"""A network's matrices as bytes, at a quarter of their size."""

from collections.abc import Mapping

import torch
from torch import Tensor

_STEP = "/step"
_LARGEST = torch.iinfo(torch.int8).max


def quantised(state: Mapping[str, Tensor], levels: float = _LARGEST) -> dict[str, Tensor]:
    """Each row becomes whole multiples of a step. Fewer `levels` in a row's deviation compress better."""
    stored = {name: tensor.cpu().contiguous() for name, tensor in state.items()}
    for name, weights in [(name, tensor) for name, tensor in stored.items() if tensor.ndim > 1]:
        rows = weights.flatten(1)
        step = torch.maximum(rows.std(1, correction=0) / levels, rows.abs().amax(1) / _LARGEST)
        stored[name + _STEP] = step = step.clamp(min=torch.finfo().tiny).view(-1, *[1] * (weights.ndim - 1))
        stored[name] = (weights / step).round().to(torch.int8)
    return stored


def restored(stored: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """
    >>> restored(quantised({"w": torch.tensor([[1.0, -0.5], [0.0, 0.0]])}))["w"].round(decimals=1).tolist()
    [[1.0, -0.5], [0.0, 0.0]]
    """
    return {name: t * stored.get(name + _STEP, 1) for name, t in stored.items() if not name.endswith(_STEP)}
