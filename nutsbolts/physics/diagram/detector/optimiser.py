"""An optimiser for weight matrices that learns in fewer steps than Adam.

It steps along (M Mᵀ)^(-1/2) M for the momentum M, as Muon does (Jordan and others, 2024). The factor in front
is the costly part, so it comes from a running mean of M Mᵀ and is renewed only every few steps.
"""

import torch
from torch import Tensor, nn

_MOMENTUM = 0.9
_RENEWAL = 8  # steps
_GRAM_MEMORY = 0.7  # per renewal
_DAMPING = 1e-3  # of the largest eigenvalue
_ADAM_STEP = 0.2  # the root mean square of Adam's step, over its rate
_TINY = 1e-20


class WhitenedMomentum:
    """Steps one matrix, or one convolution that keeps its channels last."""

    def __init__(self, weight: nn.Parameter) -> None:
        self._weight = weight
        self._momentum = torch.zeros_like(_rows(weight))
        self._gram = weight.new_zeros(len(weight), len(weight))
        self._whitening = torch.zeros_like(self._gram)
        self._steps = 0

    @torch.no_grad()
    def step(self, rate: float, decay: float) -> None:
        """Uses up the gradient. `rate` and `decay` mean what they do for AdamW."""
        if self._weight.grad is None:
            return
        gradient, self._weight.grad = _rows(self._weight.grad), None
        ahead = gradient.lerp_(self._momentum.lerp_(gradient, 1 - _MOMENTUM), _MOMENTUM)
        if self._steps < _RENEWAL or self._steps % _RENEWAL == 0:
            self._whitening = _inverse_root(self._gram.addmm_(ahead, ahead.T, beta=_GRAM_MEMORY))
        self._steps += 1
        update = self._whitening @ ahead
        size = rate * _ADAM_STEP * update.numel() ** 0.5 / (float(update.norm()) + _TINY)
        _rows(self._weight).mul_(1 - rate * decay).sub_(update, alpha=size)


def _inverse_root(gram: Tensor) -> Tensor:
    """Damped, and up to scale. In single precision the rows of dead units can make the solver give NaN."""
    values, vectors = torch.linalg.eigh(gram.double())
    root: Tensor = vectors * (values / (values[-1] + _TINY) + _DAMPING).rsqrt() @ vectors.T
    return root.to(gram)


def _rows(weight: Tensor) -> Tensor:
    return weight.movedim(1, -1).flatten(1)
