"""The optimisation loop that both text networks share."""

from collections.abc import Callable
from typing import TypeVar

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from nutsbolts.physics.diagram.networks import Training

Network = TypeVar("Network", bound=nn.Module)

_FILTER_RATE = 0.012
_FILTER_DECAY = 0.03
_ADAM_RATE = 3e-3
_MOMENTUM = 0.9
_WARM_UP = 0.02  # of the steps
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_ITERATIONS = 4
_REPORT_EVERY = 500


def fit(
    name: str,
    build: Callable[[], Network],
    loss: Callable[[Network], Tensor],
    accuracy: Callable[[Network], float],
    steps: int,
    training: Training,
) -> None:
    """Minimise `loss`, which draws its own batches, and keep the weights in `training.out / name`.

    Hidden filters follow Muon (Jordan et al., 2024): momentum, orthogonalised. The rest follow Adam.
    """
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(training.seed)
        network = build().to(training.device)
    for parameter in network.parameters():
        if parameter.ndim == 4:
            parameter.data = parameter.data.contiguous(memory_format=torch.channels_last)
    velocities = {p: torch.zeros_like(p) for p in network.parameters() if p.ndim == 4 and p.shape[1] > 4}
    adam = torch.optim.Adam([p for p in network.parameters() if p not in velocities], fused=True)
    steps, losses = max(1, round(steps * training.effort)), []
    for step in range(1, steps + 1):
        pace = min(step / (_WARM_UP * steps), 1 - (step - 1) / steps)
        network.train().zero_grad()
        error = loss(network)
        error.backward()
        losses.append(error.item())
        adam.param_groups[0]["lr"] = _ADAM_RATE * pace
        adam.step()
        for filters, velocity in velocities.items():
            _muon_step(filters, velocity, _FILTER_RATE * pace)
        if step % _REPORT_EVERY == 0 or step == steps:
            _save(network, name, training)
            metric = name.partition(".")[0]
            training.log(f"{metric}_loss", sum(losses) / len(losses), step)
            if training.labelled:
                training.log(f"{metric}_accuracy", accuracy(network.eval()), step)
            losses.clear()


def _muon_step(filters: Tensor, velocity: Tensor, rate: float) -> None:
    assert filters.grad is not None
    velocity.mul_(_MOMENTUM).add_(filters.grad)
    update = filters.grad.add(velocity, alpha=_MOMENTUM).permute(0, 2, 3, 1)
    x = nn.functional.normalize(update.flatten(), dim=0).view(len(update), -1)
    a, b, c = _NEWTON_SCHULZ
    for _ in range(_ITERATIONS):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    filters.data.mul_(1 - rate * _FILTER_DECAY).sub_(x.view(update.shape).permute(0, 3, 1, 2), alpha=rate)


def _save(network: nn.Module, name: str, training: Training) -> None:
    weights = {
        k: (v.half() if v.is_floating_point() else v).contiguous() for k, v in network.state_dict().items()
    }
    training.out.mkdir(parents=True, exist_ok=True)
    save_file(weights, training.out / name)
