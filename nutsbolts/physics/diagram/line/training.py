"""Trains the line judge. Only generated scenes record their lines, so it learns from those alone."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from nutsbolts.physics.diagram.figure import WORKING_DIAGONAL, Figure, Pixels
from nutsbolts.physics.diagram.line.boundary_grouping import boundary_grouping
from nutsbolts.physics.diagram.line.marked_cnn import WEIGHTS, MarkedCnn, view
from nutsbolts.physics.diagram.line.parallel_edges import parallel_edges
from nutsbolts.physics.diagram.line.polynomial_merging import polynomial_merging
from nutsbolts.physics.diagram.networks import Example, Training
from nutsbolts.physics.diagram.text.fitting import fit
from nutsbolts.physics.matching import element_cost, pair

FIGURES = 900
STEPS = 2500
_BATCH = 64
_KEPT_OUT = 0.02
_PROPOSERS = polynomial_merging, boundary_grouping, polynomial_merging, parallel_edges

_cost = partial(element_cost, diagonal=WORKING_DIAGONAL)


def train(training: Training) -> None:
    """Write `line.safetensors` to `training.out`."""
    figures = range(max(len(_PROPOSERS), round(FIGURES * training.effort)))
    pictures, answers = zip(
        *(each for i in figures for each in _examples(training.generated(i), i)), strict=True
    )
    views = torch.from_numpy(np.stack(pictures)).to(training.device)
    truth = torch.tensor(answers, dtype=torch.float32, device=training.device)
    kept = 1 + int(_KEPT_OUT * len(views))
    rng = np.random.default_rng(training.seed)

    def loss(network: MarkedCnn) -> Tensor:
        rows = torch.from_numpy(rng.integers(kept, len(views), size=_BATCH))
        mirrored = views[rows].flip([axis for axis in (1, 2) if rng.integers(2)])
        recoloured = mirrored[..., [*rng.permutation(3).tolist(), 3]]
        return nn.functional.binary_cross_entropy_with_logits(network(recoloured), truth[rows])

    def accuracy(network: MarkedCnn) -> float:
        """On the views that are kept out of the batches."""
        with torch.inference_mode():
            return float(((network(views[:kept]) > 0) == truth[:kept]).float().mean())

    fit(WEIGHTS, MarkedCnn, loss, accuracy, STEPS, training)


def _examples(example: Example, turn: int) -> Iterator[tuple[Pixels, bool]]:
    """The candidates of one proposer, and whether each is the best match of a true line."""
    figure = Figure(example[0])
    candidates = list(_PROPOSERS[turn % len(_PROPOSERS)](figure))
    right = {found for _, found in pair(example[1].scaled(figure.scale).lines or (), candidates, _cost)}
    return ((view(figure, candidate), candidate in right) for candidate in candidates)
