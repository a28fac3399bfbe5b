"""Endless batches of augmented figures, with their targets."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from nutsbolts.physics.diagram.detector.augment import Sample, fitted, joined, sample_of, turned
from nutsbolts.physics.diagram.detector.canvas import AREA, canvas_shape
from nutsbolts.physics.diagram.detector.heat import SEEDS_EACH, heat_maps
from nutsbolts.physics.diagram.detector.outlines import KINDS, outline
from nutsbolts.physics.diagram.networks import Example

BATCH_SIZE = 4
_BATCHES_SORTED_TOGETHER = 12
_ASPECT_STEP = 0.2  # in the logarithm
_AREAS = (0.7 * AREA, AREA, AREA, 1.3 * AREA)
_TWO_PANELS_CHANCE = 0.06
_FRESH_TOGETHER = 200
_USES = 3


@dataclass(frozen=True)
class Batch:
    """Images and heat maps, then a row for each outline. `seeds` are cells for `Detector.guess`."""

    images: Tensor
    heat: Tensor
    weight: Tensor
    outlines: Tensor
    seeds: Tensor

    @property
    def owners(self) -> Tensor:
        return self.seeds[:, 0, 0]

    @property
    def kinds(self) -> Tensor:
        return self.seeds[:, 0, 3]


def generated_samples(generated: Callable[[int], Example], first: int, rng: Generator) -> Iterator[Sample]:
    """Each scene from `first` on, a few times over, since drawing one is costly."""
    pool: list[Sample] = []
    for index in count(first):
        pool += [sample_of(generated(index))] * _USES
        for _ in range(_USES if len(pool) > _USES * _FRESH_TOGETHER else 1):
            yield pool.pop(rng.integers(len(pool)))


def shuffled_samples(samples: Sequence[Sample], rng: Generator) -> Iterator[Sample]:
    while samples:
        yield from (samples[i] for i in rng.permutation(len(samples)))


def batches(draw: Callable[[], Sample], rng: Generator, device: str) -> Iterator[Batch]:
    """Figures of like shape share a batch, so that little of it is blank."""

    def figure() -> Sample:
        first = turned(draw(), rng)
        return joined(first, turned(draw(), rng)) if rng.random() < _TWO_PANELS_CHANCE else first

    while True:
        samples = sorted(
            (figure() for _ in range(BATCH_SIZE * _BATCHES_SORTED_TOGETHER)), key=lambda s: s.aspect
        )
        for start in rng.permutation(_BATCHES_SORTED_TOGETHER) * BATCH_SIZE:
            alike = samples[start : start + BATCH_SIZE]
            steps = round(np.mean([math.log(sample.aspect) for sample in alike]) / _ASPECT_STEP)
            shape = canvas_shape(math.exp(steps * _ASPECT_STEP), rng.choice(_AREAS))
            yield batch_of([fitted(sample, shape, rng) for sample in alike], rng, device)


def batch_of(samples: Sequence[Sample], rng: Generator, device: str = "cpu") -> Batch:
    """From samples of one shape."""
    heats, outlines, seeds = [], [], []
    for index, sample in enumerate(samples):
        kinds = [thing.kind for thing in sample.things]
        outlines.append(np.array([outline(thing) for thing in sample.things], np.float32).reshape(-1, 4, 2))
        heats.append(heat_maps(kinds, outlines[-1], sample.image.shape[:2], rng))
        cells = np.full((len(kinds), SEEDS_EACH, 4), index)
        cells[..., 1:3], cells[..., 3] = heats[-1].seeds, np.array(list(map(KINDS.index, kinds)))[:, None]
        seeds.append(cells)
    arrays = (
        np.stack([sample.image for sample in samples]),
        np.stack([heat.target for heat in heats]),
        np.stack([heat.weight for heat in heats]),
        np.concatenate(outlines),
        np.concatenate(seeds),
    )
    return Batch(*(torch.from_numpy(np.ascontiguousarray(array)).to(device) for array in arrays))
