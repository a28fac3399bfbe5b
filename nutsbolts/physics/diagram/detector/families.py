"""The geometry of each family of outlines: where to look round one, and how far apart two are.

Outlines are tensors of shape (..., 4, 2), in pixels of the network's input.
"""

import math
from abc import ABC, abstractmethod

import torch
from torch import Tensor
from torch.nn import functional

from nutsbolts.physics import matching
from nutsbolts.physics.diagram.detector.outlines import KINDS, RAY

_TYPICAL_DIAGONAL = 400
_NEAR = matching.NEAR * _TYPICAL_DIAGONAL
_VERTEX_NEAR = matching.VERTEX_NEAR * _TYPICAL_DIAGONAL
_CORNER_SLACK = 0.25  # of a polygon's diagonal
_LEAST_STEP = 4.0
_STEP_SHARE = 0.08  # of a length


class Family(ABC):
    """Kinds that share one geometry.

    `orders` lists the ways to number the points of one outline, `mirrored` renumbers its mirror image, and
    `typical` is the form from which guesses start.
    """

    orders: tuple[tuple[int, ...], ...] = ((0, 1, 2, 3),)
    mirrored = [1, 0, 3, 2]
    typical: tuple[tuple[float, float], ...] = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    probe_count = 49

    def __init__(self, *kinds: str) -> None:
        self.kinds = kinds
        self.first = KINDS.index(kinds[0])

    def has(self, kinds: Tensor) -> Tensor:
        """Which of these indices into `KINDS` are of this family."""
        return (kinds >= self.first) & (kinds < self.first + len(self.kinds))

    def tidied(self, outlines: Tensor) -> Tensor:
        """The nearest outlines that have this family's form."""
        return outlines

    @abstractmethod
    def frame(self, outlines: Tensor) -> Tensor:
        """Two perpendicular steps, (..., 2, 2), each as long as a small error that way."""

    @abstractmethod
    def probes(self, outlines: Tensor) -> Tensor:
        """The places, (n, probe_count, 2), at which the refiner reads the features."""

    @abstractmethod
    def cost(self, gold: Tensor, found: Tensor) -> Tensor:
        """As `matching.element_cost`, but broadcast, and blind to kind and to direction."""

    def core(self, outlines: Tensor) -> Tensor:
        """The places, (n, k, 2), where a true outline's heat is high."""
        return outlines.mean(1, keepdim=True)

    def covered(self, outlines: Tensor, by: Tensor) -> Tensor:
        """The share of each outline that lies within the other, broadcast."""
        return _shared_area(outlines, by) / _extent(outlines).prod(-1).clamp(min=1)

    def error(self, gold: Tensor, found: Tensor) -> tuple[Tensor, Tensor]:
        """A distance for training, and the index of the order of `gold` that gives it.

        Its linear part draws a far outline in, and its logarithmic part makes a near one exact.
        """
        frame = self.frame(gold)
        offsets = found[:, None] - gold[:, torch.tensor(self.orders)]
        steps = offsets @ (frame / frame.square().sum(-1, keepdim=True)).mT[:, None]
        far, order = (offsets.norm(dim=-1).mean(-1) / frame.norm(dim=-1).sum(-1, keepdim=True)).min(-1)
        near = steps.abs().log1p().mean((-1, -2)).gather(1, order[:, None])[:, 0]
        return (far + near) / 2, order


class Segments(Family):
    orders = ((0, 1, 2, 3), (2, 3, 0, 1))
    typical = ((-1, -0.7), (-1, -0.7), (1, 0.7), (1, 0.7))
    probe_count = 54
    _PAST_END = (-0.8, -0.5, -0.28, -0.12, 0.0, 0.12, 0.28, 0.5, 0.9)
    _ASIDE = (-6.0, 0.0, 6.0)

    def tidied(self, outlines: Tensor) -> Tensor:
        return (outlines + outlines[..., [1, 0, 3, 2], :]) / 2

    def frame(self, outlines: Tensor) -> Tensor:
        span = outlines[..., 2, :] - outlines[..., 0, :]
        along = _unit(span)
        return torch.stack([along * _LEAST_STEP + span * _STEP_SHARE, _turned(along) * _LEAST_STEP], -2)

    def probes(self, outlines: Tensor) -> Tensor:
        half = (outlines[:, 2] - outlines[:, 0]) / 2
        along = _unit(half)
        reach = half[:, None] + outlines.new_tensor(self._PAST_END)[:, None] * (half + _NEAR * along)[:, None]
        line = outlines.mean(1, keepdim=True) + torch.cat([-reach, reach], 1)
        aside = outlines.new_tensor(self._ASIDE)[:, None] * _turned(along)[:, None]
        return (line[:, :, None] + aside[:, None]).flatten(1, 2)

    def cost(self, gold: Tensor, found: Tensor) -> Tensor:
        gold, found = gold[..., ::2, :], found[..., ::2, :]
        span = gold[..., 1:, :] - gold[..., :1, :]
        along = _unit(span)
        cosine = (along * _unit(found[..., 1:, :] - found[..., :1, :])).sum(-1, keepdim=True)
        offsets = torch.where(cosine < 0, found.flip(-2), found) - gold
        reach = (matching.END_SLACK * span.norm(dim=-1)).clamp(min=_NEAR)
        ends = torch.maximum(
            (offsets * along).sum(-1).abs() / reach, (offsets * _turned(along)).sum(-1).abs() / _NEAR
        )
        return torch.maximum(ends.amax(-1), _degrees(cosine[..., 0, 0].abs()) / matching.SEGMENT_TURN)

    def core(self, outlines: Tensor) -> Tensor:
        return outlines[..., :1, :].lerp(
            outlines[..., 3:, :], torch.linspace(0.05, 0.95, 10).to(outlines)[:, None]
        )

    def covered(self, outlines: Tensor, by: Tensor) -> Tensor:
        offsets, span = self.core(outlines) - by[..., :1, :], by[..., 3:, :] - by[..., :1, :]
        shares = (offsets * span).sum(-1, keepdim=True) / span.square().sum(-1, keepdim=True).clamp(min=1)
        apart: Tensor = (offsets - shares.clamp(0, 1) * span).norm(dim=-1)
        return (apart < _NEAR / 2).float().mean(-1)


class Boxes(Family):
    _SHARES = (-0.25, 0.0, 0.2, 0.5, 0.8, 1.0, 1.25)
    _MARGINS = (-4.0, 0, 0, 0, 0, 0, 4.0)

    def tidied(self, outlines: Tensor) -> Tensor:
        x, y = outlines.unbind(-1)
        return torch.stack([x + x[..., [3, 2, 1, 0]], y + y[..., [1, 0, 3, 2]]], -1) / 2

    def frame(self, outlines: Tensor) -> Tensor:
        return torch.diag_embed(_LEAST_STEP / 2 + _STEP_SHARE * _extent(outlines))

    def probes(self, outlines: Tensor) -> Tensor:
        top, bottom = (
            self._spread(outlines[:, 0], outlines[:, 1]),
            self._spread(outlines[:, 3], outlines[:, 2]),
        )
        return self._spread(top, bottom).flatten(1, 2)

    def cost(self, gold: Tensor, found: Tensor) -> Tensor:
        shared = _shared_area(gold, found)
        overlap = shared / (_extent(gold).prod(-1) + _extent(found).prod(-1) - shared).clamp(min=1)
        return _overlap_cost(overlap)

    def _spread(self, start: Tensor, end: Tensor) -> Tensor:
        span = (end - start)[..., None, :]
        shares, margins = start.new_tensor(self._SHARES)[:, None], start.new_tensor(self._MARGINS)[:, None]
        return start[..., None, :] + shares * span + margins * _unit(span)


class Polygons(Boxes):
    orders = ((0, 1, 2, 3), (1, 2, 3, 0), (2, 3, 0, 1), (3, 0, 1, 2))

    def tidied(self, outlines: Tensor) -> Tensor:
        return outlines

    def cost(self, gold: Tensor, found: Tensor) -> Tensor:
        apart = (gold[..., :, None, :] - found[..., None, :, :]).norm(dim=-1)
        corners = (apart.amin(-1).mean(-1) + apart.amin(-2).mean(-1)) / 2
        slack = _CORNER_SLACK * _extent(gold).norm(dim=-1).clamp(min=1)
        return torch.maximum(super().cost(gold, found), corners / slack)


class Angles(Family):
    mirrored = [3, 2, 1, 0]
    typical = ((0.3, 0), (0, 0), (0, 0), (0, 0.3))
    _RADII = (-0.4, 0.0, 0.3, 0.7, 1.2, 1.9, 2.8)
    _SHARES = (-0.4, 0.0, 0.25, 0.5, 0.75, 1.0, 1.4)

    def tidied(self, outlines: Tensor) -> Tensor:
        vertex = outlines[..., 1:3, :].mean(-2)
        first, second = (vertex + RAY * _unit(outlines[..., i, :] - vertex) for i in (0, 3))
        return torch.stack([first, vertex, vertex, second], -2)

    def frame(self, outlines: Tensor) -> Tensor:
        along = _bisector(outlines)
        return _LEAST_STEP * torch.stack([along, _turned(along)], -2)

    def probes(self, outlines: Tensor) -> Tensor:
        vertex = outlines[:, 1:2]
        rays = RAY * _unit(
            outlines[:, :1].lerp(outlines[:, 3:], outlines.new_tensor(self._SHARES)[:, None]) - vertex
        )
        return vertex + (rays[:, :, None] * outlines.new_tensor(self._RADII)[:, None]).flatten(1, 2)

    def cost(self, gold: Tensor, found: Tensor) -> Tensor:
        apart = (gold[..., 1, :] - found[..., 1, :]).norm(dim=-1) / _VERTEX_NEAR
        turn = _degrees((_bisector(gold) * _bisector(found)).sum(-1))
        return torch.maximum(apart, turn / matching.BISECTOR_TURN)

    def core(self, outlines: Tensor) -> Tensor:
        return outlines[:, 1:2] + RAY / 2 * _bisector(outlines)[:, None]


FAMILIES = (
    Segments("arrow", "axis", "dotted_line", "dimension", "ground", "rope", "spring", "rod"),
    Boxes("pulley", "ball", "point", "object"),
    Polygons("block", "wedge"),
    Angles("angle"),
    Boxes("text"),
)


def _overlap_cost(overlap: Tensor) -> Tensor:
    """1 at the overlap that a match needs, and unbounded as the overlap falls to nothing."""
    return overlap.log() / math.log(matching.SHAPE_OVERLAP)


def _shared_area(a: Tensor, b: Tensor) -> Tensor:
    """Of the bounding boxes."""
    return (
        (torch.minimum(a.amax(-2), b.amax(-2)) - torch.maximum(a.amin(-2), b.amin(-2))).clamp(min=0).prod(-1)
    )


def _extent(outlines: Tensor) -> Tensor:
    return outlines.amax(-2) - outlines.amin(-2)


def _unit(vectors: Tensor) -> Tensor:
    """A vector of no length points right."""
    return functional.normalize(vectors + vectors.new_tensor([1e-4, 0]), dim=-1)


def _turned(vectors: Tensor) -> Tensor:
    return torch.stack([-vectors[..., 1], vectors[..., 0]], -1)


def _bisector(angles: Tensor) -> Tensor:
    return _unit(angles[..., 0, :] + angles[..., 3, :] - 2 * angles[..., 1, :])


def _degrees(cosine: Tensor) -> Tensor:
    return cosine.clamp(-1, 1).acos().rad2deg()
