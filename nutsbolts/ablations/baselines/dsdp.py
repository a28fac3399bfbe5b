"""DSDP-Net (Kembhavi et al., 2016): an LSTM reads the proposals, best first, and keeps or drops each.

As there, the proposals come from trained detectors, here ours, and the network is told each one's scores, its
place, and how far it overlaps those before it. Labels and literals are left to rules.
"""

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from nutsbolts.ablations.baselines.combiners import weighted_average
from nutsbolts.ablations.baselines.stagewise import Ballot
from nutsbolts.ablations.baselines.tuning import with_kinds
from nutsbolts.physics.diagram.figure import WORKING_DIAGONAL
from nutsbolts.physics.scene import Element, Text
from nutsbolts.solver.psl.compiled import Floats

_HIDDEN, _LAYERS = 64, 2
_FEWEST_STEPS, _STEPS_A_FIGURE, _MOST_STEPS = 40, 3, 2000
_BATCH, _RATE, _DECAY = 8, 5e-3, 0.05
_MARGIN = 3.0  # pixels, so that a level line's box has an area


def dsdp_net(ballot: Ballot) -> Floats:
    drawn = [value for value in ballot.values if isinstance(value, Element | Text)]
    if not drawn:
        return weighted_average(ballot)
    boxes = np.array([value.box for value in drawn]) + _MARGIN * np.array([-1, -1, 1, 1])
    support = ballot.atoms["support"].to_numpy(float)
    places = (np.asarray(own) for own in ballot.atoms.groupby("item").indices.values())
    orders = [own[np.argsort(-support[own], kind="stable")] for own in places]
    before = np.zeros((len(boxes), 2))
    for order in orders:
        before[order] = _overlaps_before(boxes[order], support[order])
    shape = np.hstack([boxes, boxes[:, 2:] - boxes[:, :2]]) / WORKING_DIAGONAL
    rows = with_kinds(np.column_stack([ballot.votes.fillna(0), support, shape, before]), ballot.kinds)
    rows = (rows - rows.mean(axis=0)) / rows.std(axis=0).clip(0.1)
    inputs, truth = ([torch.tensor(a[order]).float() for order in orders] for a in (rows, ballot.truth))
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(ballot.seed)
        network = _trained([(x, y) for x, y in zip(inputs, truth, strict=True) if not y.isnan().all()])
    probability = np.zeros(len(rows))
    with torch.no_grad():
        for order, own in zip(orders, inputs, strict=True):
            probability[order] = network(own[:, None])[:, 0].sigmoid().numpy()
    return probability


class _Network(torch.nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.embed = torch.nn.Sequential(torch.nn.Linear(width, _HIDDEN), torch.nn.ReLU())
        self.memory = torch.nn.LSTM(_HIDDEN, _HIDDEN, _LAYERS)
        self.keep = torch.nn.Linear(2 * _HIDDEN, 1)

    def forward(self, proposals: torch.Tensor) -> torch.Tensor:
        """Log odds, by step and figure."""
        embedded = self.embed(proposals)
        odds: torch.Tensor = self.keep(torch.cat([self.memory(embedded)[0], embedded], dim=2))
        return odds[..., 0]


def _trained(figures: list[tuple[torch.Tensor, torch.Tensor]]) -> _Network:
    network = _Network(figures[0][0].shape[1])
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY)
    steps = min(_MOST_STEPS, _FEWEST_STEPS + _STEPS_A_FIGURE * len(figures))
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = _RATE * (1 - step / steps)
        batch = [figures[i] for i in torch.randperm(len(figures))[:_BATCH]]
        truth = pad_sequence([labels for _, labels in batch], padding_value=torch.nan)
        odds, known = network(pad_sequence([inputs for inputs, _ in batch])), ~truth.isnan()
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(odds[known], truth[known]).backward()
        optimiser.step()
    return network


def _overlaps_before(boxes: Floats, support: Floats) -> Floats:
    """The most that each box shares with an earlier one, by its support: of their union, and of itself."""
    sides = np.minimum(boxes[:, None, 2:], boxes[:, 2:]) - np.maximum(boxes[:, None, :2], boxes[:, :2])
    shared, area = sides.clip(0).prod(axis=2), (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    shares = shared / (area[:, None] + area - shared), shared / area[:, None]
    return np.column_stack([np.tril(share * support, -1).max(axis=1) for share in shares])
