"""One phase of training."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass

import torch

from nutsbolts.physics.diagram.detector.batches import Batch
from nutsbolts.physics.diagram.detector.losses import losses
from nutsbolts.physics.diagram.detector.network import Detector
from nutsbolts.physics.diagram.detector.optimiser import WhitenedMomentum

_WARM_UP = 30  # steps
_WIDE = 48  # the least side of a matrix that is whitened
_ADAM_BOOST = 2.0
_ADAM_BETAS = (0.9, 0.98)
_WEIGHT_DECAY = 0.1
_LONGEST_GRADIENT = 5.0
_AVERAGE_EVERY = 5  # steps
_AVERAGE_SHARE = 0.03  # of the steps so far
_LOG_EVERY = 50


@dataclass(frozen=True)
class Schedule:
    """The learning rate holds, then falls to 0 over the last `cooling` share of the steps."""

    steps: int
    rate: float
    cooling: float = 0.0
    false_peaks: int = 16
    real_share: float = 0.5

    def rate_at(self, step: int) -> float:
        return self.rate * min(step / _WARM_UP, 1, (self.steps - step + 1) / (self.cooling * self.steps + 1))


def fit(
    detector: Detector,
    batches: Iterator[Batch],
    schedule: Schedule,
    rng: torch.Generator,
    log: Callable[[str, float, int], None],
) -> None:
    """Train a copy of the detector, and keep the detector itself at that copy's running average."""
    learner = deepcopy(detector).train()
    weights = [weight for weight in learner.parameters() if weight.requires_grad]
    wide = {w: WhitenedMomentum(w) for w in weights if w.ndim > 1 and min(w.shape[:2]) >= _WIDE}
    adam = torch.optim.Adam([w for w in weights if w not in wide], betas=_ADAM_BETAS, fused=True)
    totals: dict[str, float] = defaultdict(float)
    for step in range(1, schedule.steps + 1):
        terms = losses(learner, next(batches), schedule.false_peaks, rng)
        torch.stack(list(terms.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(weights, _LONGEST_GRADIENT)
        rate = schedule.rate_at(step)
        for optimiser in wide.values():
            optimiser.step(rate, _WEIGHT_DECAY)
        adam.param_groups[0]["lr"] = _ADAM_BOOST * rate
        adam.step()
        adam.zero_grad()

        for name, term in terms.items():
            totals[name] += term.item()
        if step % _AVERAGE_EVERY == 0 or step == schedule.steps:
            blend(detector, learner, min(1, _AVERAGE_EVERY / (_AVERAGE_SHARE * step)))
        if step % _LOG_EVERY == 0 or step == schedule.steps:
            for name in terms:
                log(name, totals.pop(name) / ((step - 1) % _LOG_EVERY + 1), step)


def blend(detector: Detector, other: Detector, share: float) -> None:
    """Move a detector's weights this share of the way to another's."""
    for own, target in zip(detector.state_dict().values(), other.state_dict().values(), strict=True):
        if own.is_floating_point():
            own.lerp_(target, share)
