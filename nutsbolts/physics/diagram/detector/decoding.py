"""From a picture to scored elements."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from nutsbolts.physics.diagram.detector.canvas import AREA, canvas_shape, content_box, paper_colour, resized
from nutsbolts.physics.diagram.detector.families import FAMILIES, Family
from nutsbolts.physics.diagram.detector.network import Detector, Maps, Verdict, peaks
from nutsbolts.physics.diagram.detector.outlines import element_of
from nutsbolts.physics.diagram.detector.trunk import STRIDE, Features
from nutsbolts.physics.diagram.figure import Pixels
from nutsbolts.physics.scene import DIRECTED, Element
from nutsbolts.physics.threads import one_thread

LEAST_SCORE = 0.02
VIEWS = ((1.0, True), (1.6, False), (0.65, True))
"""The area of each input, as a multiple of the usual, and whether it is mirrored."""

_MARGIN = 8
_LEAST_HEAT = 0.07
_MOST_SEEDS = 150  # of one family in one view
_MOST_OUTLINES = 60  # of one family
_ROUNDS = 2
_SAME_GUESS = 0.4
_SAME_THING = 1.0

# A score's logit, with weights tuned on out-of-fold detections.
_BIAS = 0.75
_PER_VERDICT = 0.78
_PER_HEAT = 1.2
_PER_RIVALRY = -1.8
_HEAT_FLOOR = 0.02


@dataclass(frozen=True)
class View:
    """One look at a picture. A place in it is `scale * place + shift` in the network's input."""

    maps: Maps
    scale: Tensor
    shift: Tensor

    def inward(self, family: Family, outlines: Tensor) -> Tensor:
        return family.tidied(self._clockwise(family, outlines * self.scale + self.shift))

    def outward(self, family: Family, outlines: Tensor) -> Tensor:
        return self._clockwise(family, (outlines - self.shift) / self.scale)

    def heat_on(self, family: Family, outlines: Tensor) -> Tensor:
        """The heat of each of the family's kinds, (n, places, kinds), on outlines in the picture's pixels."""
        heat = self.maps.heat[..., family.first : family.first + len(family.kinds)].sigmoid()
        images = outlines.new_zeros(len(outlines), dtype=torch.long)
        return Features(heat.permute(0, 3, 1, 2), STRIDE).at(
            images, family.core(self.inward(family, outlines))
        )

    def _clockwise(self, family: Family, outlines: Tensor) -> Tensor:
        return outlines[:, family.mirrored] if self.scale[0] < 0 else outlines


@torch.inference_mode()
@one_thread()
def detect(detector: Detector, image: Pixels) -> dict[Element, float]:
    """Elements and texts in the image's pixels, each with the probability that it is right, best first."""
    views = [_view(detector, image, area * AREA, mirrored) for area, mirrored in VIEWS]
    found = [pair for family in FAMILIES for pair in _found(detector, family, views)]
    return dict(sorted(found, key=lambda pair: -pair[1]))


def _found(detector: Detector, family: Family, views: Sequence[View]) -> Iterator[tuple[Element, float]]:
    guesses, heats = zip(*(_guesses(detector, family, view) for view in views), strict=True)
    outlines = views[0].inward(family, torch.cat(guesses))
    outlines = outlines[_leaders(family, outlines, torch.cat(heats), _SAME_GUESS)[:_MOST_OUTLINES]]
    if not len(outlines):
        return
    for _ in range(_ROUNDS):
        verdict = _verdict(detector.refiners[FAMILIES.index(family)], family, views, outlines)
        outlines = verdict.outlines
    in_picture = views[0].outward(family, outlines)
    heat = torch.stack([view.heat_on(family, in_picture) for view in views]).mean(0)
    evidence = _BIAS + _PER_VERDICT * verdict.kinds + _PER_HEAT * (heat + _HEAT_FLOOR).log().mean(1)
    for kind, logits in zip(family.kinds, evidence.T, strict=True):
        for i, score in _distinct(family, outlines, logits):
            points = in_picture[i].flip(0) if kind in DIRECTED and verdict.backwards[i] > 0 else in_picture[i]
            yield element_of(kind, points.cpu().numpy()), score


def _distinct(family: Family, outlines: Tensor, logits: Tensor) -> list[tuple[int, float]]:
    """Indices and scores, without duplicates. One that holds or lies in a better one scores less."""
    kept = _leaders(family, outlines, logits.sigmoid(), _SAME_THING)
    if not kept:
        return []
    outlines, logits = outlines[kept], logits[kept]
    covered = family.covered(outlines[:, None], outlines[None])
    rivalry = (torch.maximum(covered, covered.T) * logits.sigmoid()).tril(-1).amax(1)
    scores = (logits + _PER_RIVALRY * rivalry).sigmoid().tolist()
    return [(i, score) for i, score in zip(kept, scores, strict=True) if score >= LEAST_SCORE]


def _view(detector: Detector, image: Pixels, area: float, mirrored: bool) -> View:
    left, top, right, bottom = content_box(image)
    size = np.array([right - left, bottom - top])
    height, width = canvas_shape(size[0] / size[1], area)
    content = resized(
        image[top:bottom, left:right], *size * min((np.array([width, height]) - 2 * _MARGIN) / size)
    )
    canvas = np.full((height, width, 3), paper_colour(image))
    y, x = np.subtract(canvas.shape, content.shape)[:2] // 2
    canvas[y : y + content.shape[0], x : x + content.shape[1]] = content
    scale = content.shape[1::-1] / size
    shift = (x, y) - scale * (left, top)
    if mirrored:
        canvas, scale[0], shift[0] = canvas[:, ::-1].copy(), -scale[0], width - shift[0]
    maps = detector(torch.from_numpy(canvas[None]).to(detector.heat.weight.device))
    return View(maps, maps.heat.new_tensor(scale), maps.heat.new_tensor(shift))


def _guesses(detector: Detector, family: Family, view: View) -> tuple[Tensor, Tensor]:
    """The outlines that the peaks of the heat maps guess, and the heat of each."""
    heat = peaks(view.maps.heat.sigmoid())
    cells = (heat > _LEAST_HEAT).nonzero()
    cells = cells[family.has(cells[:, 3])]
    heats, order = heat[*cells.T].topk(min(len(cells), _MOST_SEEDS))
    return view.outward(family, detector.guess(view.maps, cells[order])), heats


def _verdict(refiner: torch.nn.Module, family: Family, views: Sequence[View], outlines: Tensor) -> Verdict:
    """The mean over the views, for outlines in the pixels of the first."""
    in_picture = views[0].outward(family, outlines)
    images = outlines.new_zeros(len(outlines), dtype=torch.long)
    verdicts = [refiner(view.maps, images, view.inward(family, in_picture)) for view in views]
    moved = [view.outward(family, verdict.outlines) for view, verdict in zip(views, verdicts, strict=True)]
    return Verdict(
        views[0].inward(family, torch.stack(moved).mean(0)),
        torch.stack([verdict.kinds for verdict in verdicts]).mean(0),
        torch.stack([verdict.backwards for verdict in verdicts]).mean(0),
    )


def _leaders(family: Family, outlines: Tensor, scores: Tensor, same: float) -> list[int]:
    """The indices, best first, of the outlines that cost more than `same` from every better leader."""
    order = scores.argsort(descending=True, stable=True)[: int((scores >= LEAST_SCORE).sum())]
    alike = (family.cost(outlines[order, None], outlines[None, order]) < same).cpu().numpy()
    kept: list[int] = []
    for i in range(len(order)):
        if not alike[kept, i].any():
            kept.append(i)
    return order[kept].tolist()
