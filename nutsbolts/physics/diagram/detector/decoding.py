"""From a picture to scored elements."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from nutsbolts.physics.diagram.detector.canvas import AREA, canvas_shape, content_box, paper_colour, resized
from nutsbolts.physics.diagram.detector.families import FAMILIES, Family
from nutsbolts.physics.diagram.detector.network import Detector, Maps, Verdict, peaks
from nutsbolts.physics.diagram.detector.outlines import element_of
from nutsbolts.physics.diagram.figure import Pixels
from nutsbolts.physics.scene import DIRECTED, Element

LEAST_SCORE = 0.08
VIEWS = ((1.0, False), (1.0, True), (1.6, False))
"""The area of each input, as a multiple of the usual, and whether it is mirrored."""

_MARGIN = 8
_LEAST_HEAT = 0.15
_MOST_SEEDS = 150  # of one family in one view
_MOST_OUTLINES = 60  # of one family
_ROUNDS = 2
_SAME_GUESS = 0.4
_SAME_THING = 1.0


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

    def _clockwise(self, family: Family, outlines: Tensor) -> Tensor:
        return outlines[:, family.mirrored] if self.scale[0] < 0 else outlines


@torch.inference_mode()
def detect(detector: Detector, image: Pixels) -> dict[Element, float]:
    """Elements and texts in the image's pixels, each with the probability that it is right, best first."""
    device = next(detector.parameters()).device
    views = [_view(detector, image, area * AREA, mirrored, device) for area, mirrored in VIEWS]
    return decode(detector, views)


def decode(detector: Detector, views: Sequence[View]) -> dict[Element, float]:
    found: dict[Element, float] = {}
    first = views[0]
    for family, refiner in zip(FAMILIES, detector.refiners, strict=True):
        guesses, heats = zip(*(_guesses(detector, family, view) for view in views), strict=True)
        outlines = first.inward(family, torch.cat(guesses))
        outlines = outlines[_leaders(family, outlines, torch.cat(heats), _SAME_GUESS)[:_MOST_OUTLINES]]
        if not len(outlines):
            continue
        for _ in range(_ROUNDS):
            outlines = _verdict(refiner, family, views, outlines).outlines
        verdict = _verdict(refiner, family, views, outlines)
        outlines = verdict.outlines
        for kind, scores in zip(family.kinds, verdict.kinds.sigmoid().T, strict=True):
            for i in _leaders(family, outlines, scores, _SAME_THING):
                points = first.outward(family, outlines[i, None])[0]
                if kind in DIRECTED and verdict.backwards[i] > 0:
                    points = points.flip(0)
                found[element_of(kind, points.cpu().numpy())] = float(scores[i])
    return dict(sorted(found.items(), key=lambda item: -item[1]))


def _view(detector: Detector, image: Pixels, area: float, mirrored: bool, device: torch.device) -> View:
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
    maps = detector(torch.from_numpy(canvas[None]).to(device))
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
