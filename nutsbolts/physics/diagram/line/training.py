"""Trains the heat maps, then the line judge. Only generated scenes record lines, so both learn from those."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from nutsbolts.physics.diagram.figure import WORKING_DIAGONAL, Pixels
from nutsbolts.physics.diagram.line import heat, heat_training
from nutsbolts.physics.diagram.line.boundary_grouping import boundary_grouping
from nutsbolts.physics.diagram.line.joined_ends import joined_ends
from nutsbolts.physics.diagram.line.marked_cnn import CHANNELS, WEIGHTS, MarkedCnn, view
from nutsbolts.physics.diagram.line.parallel_edges import parallel_edges
from nutsbolts.physics.diagram.line.polynomial_merging import polynomial_merging
from nutsbolts.physics.diagram.networks import Example, Training
from nutsbolts.physics.diagram.text.fitting import fit
from nutsbolts.physics.matching import element_cost, pair

FIGURES = 1300
STEPS = 3200
_BATCH = 64
_KEPT_OUT = 0.02
_CLOSE_COST = 0.4
_FURTHER_PROPOSERS = (
    (polynomial_merging,),
    (),
    (boundary_grouping,),
    (),
    (polynomial_merging,),
    (parallel_edges,),
)

_cost = partial(element_cost, diagonal=WORKING_DIAGONAL)


def train(training: Training) -> None:
    """Write `line_heat.safetensors` and `line.safetensors` to `training.out`."""
    heat_training.train_heat(training)
    train_judge(training)


def train_judge(training: Training) -> None:
    """It learns from the maps in `training.out`, on figures that those were not trained on."""
    network = heat.load(training.out / heat.WEIGHTS)
    count = max(len(_FURTHER_PROPOSERS), round(FIGURES * training.effort))
    first = round(heat_training.FIGURES * training.effort)
    figures = range(first, first + count)
    pictures, answers = zip(
        *(each for i in figures for each in _examples(training.generated(i), i, network)), strict=True
    )
    views = torch.from_numpy(np.stack(pictures)).to(training.device)
    truth = torch.tensor(answers, dtype=torch.float32, device=training.device)
    kept = 1 + int(_KEPT_OUT * len(views))
    rng = np.random.default_rng(training.seed)

    def loss(network: MarkedCnn) -> Tensor:
        rows = torch.from_numpy(rng.integers(kept, len(views), size=_BATCH))
        mirrored = views[rows].flip([axis for axis in (1, 2) if rng.integers(2)])
        recoloured = mirrored[..., [*rng.permutation(3).tolist(), *range(3, CHANNELS)]]
        return nn.functional.binary_cross_entropy_with_logits(network(recoloured), truth[rows])

    def accuracy(network: MarkedCnn) -> float:
        """On the views that are kept out of the batches."""
        with torch.inference_mode():
            return float(((network(views[:kept]) > 0) == truth[:kept]).float().mean())

    fit(WEIGHTS, MarkedCnn, loss, accuracy, STEPS, training)


def _examples(example: Example, turn: int, network: heat.HeatNet) -> Iterator[tuple[Pixels, bool]]:
    """Views of some proposals, and whether each is the best match of a true line, or a close one."""
    figure = heat.MappedFigure(example[0], network)
    gold = example[1].scaled(figure.scale).lines or ()
    for propose in (joined_ends, *_FURTHER_PROPOSERS[turn % len(_FURTHER_PROPOSERS)]):
        candidates = list(propose(figure))
        best = {found for _, found in pair(gold, candidates, _cost)}
        for each in candidates:
            yield view(figure, each), each in best or any(_cost(line, each) <= _CLOSE_COST for line in gold)
