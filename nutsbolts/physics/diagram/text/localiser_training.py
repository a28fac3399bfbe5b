"""Trains the text localiser on generated figures. Labelled figures only measure it."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from nutsbolts.physics.diagram.figure import Figure, Pixels
from nutsbolts.physics.diagram.networks import Example, Training
from nutsbolts.physics.diagram.text.components import line_boxes
from nutsbolts.physics.diagram.text.fitting import fit
from nutsbolts.physics.diagram.text.localiser import WEIGHTS, Localiser, view
from nutsbolts.physics.geometry import Box

FIGURES = 1200
STEPS = 3000
_BATCH = 64
_GROUPED = 30  # the most grouped boxes taken from one figure
_COPIES = 3  # of each true box, with its edges moved
_JITTER = 0.06  # as are the next three, a share of the true box's height
_SLIP = 1.0
_RIGHT = 0.3  # no edge of a right box is further out than this,
_WRONG = 0.45  # and some edge of a wrong one is further out than this; the rest are not learned from


def train(training: Training) -> None:
    """Write `localiser.safetensors` to `training.out`."""
    rng = np.random.default_rng(training.seed)
    figures = map(training.generated, range(max(1, round(FIGURES * training.effort))))
    views, truth = _examples(figures, rng, training.device)

    def loss(network: Localiser) -> Tensor:
        rows = torch.from_numpy(rng.integers(len(views), size=_BATCH))
        return nn.functional.binary_cross_entropy_with_logits(network(views[rows]), truth[rows].float())

    real = (
        _examples(training.labelled, np.random.default_rng(0), training.device) if training.labelled else None
    )

    def accuracy(network: Localiser) -> float:
        assert real is not None
        with torch.inference_mode():
            logits = torch.cat([network(batch) for batch in real[0].split(_BATCH)])
        return float(((logits > 0) == real[1]).float().mean())

    fit(WEIGHTS, Localiser, loss, accuracy, STEPS, training)


def _examples(figures: Iterable[Example], rng: np.random.Generator, device: str) -> tuple[Tensor, Tensor]:
    """Views of boxes, and whether each is exactly one line of text."""
    views: list[Pixels] = []
    truth: list[bool] = []
    for image, scene in figures:
        figure = Figure(image)
        lines = [text.scaled(figure.scale).box for text in scene.texts]
        grouped = list(line_boxes(figure))
        for box in [*(grouped[i] for i in rng.permutation(len(grouped))[:_GROUPED]), *_moved(lines, rng)]:
            error = min((_edge_error(box, line) for line in lines), default=np.inf)
            if not _RIGHT < error < _WRONG:
                views.append(view(figure, box))
                truth.append(error <= _RIGHT)
    return torch.from_numpy(np.stack(views)).to(device), torch.tensor(truth, device=device)


def _moved(lines: Sequence[Box], rng: np.random.Generator) -> Iterator[Box]:
    """Copies of each box with every edge a little out, and one edge of the first far out."""
    for line in lines:
        moves = rng.normal(0, _JITTER, (_COPIES, 4))
        moves[0, rng.choice([0, 0, 1, 2, 2, 3])] = rng.normal(0, _SLIP)
        for left, top, right, bottom in (line + moves * (line[3] - line[1])).tolist():
            if left < right and top < bottom:
                yield left, top, right, bottom


def _edge_error(box: Box, line: Box) -> float:
    return max(abs(a - b) for a, b in zip(box, line, strict=True)) / max(line[3] - line[1], 1)
