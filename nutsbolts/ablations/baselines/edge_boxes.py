"""EdgeBoxes (Zitnick and Dollár, 2014), then rules.

A box has no kind, ends or direction, so the rules read the ink, and a reading is worth what the best box that
fits it scores. The boxes also propose bodies by themselves.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from nutsbolts.ablations.baselines.classical import rules_pipeline
from nutsbolts.physics.diagram.figure import Figure, per_figure, resample
from nutsbolts.physics.diagram.object.edge_boxes import edge_boxes
from nutsbolts.physics.scene import Element, Text
from nutsbolts.solver.pipeline.pipeline import Pipeline
from nutsbolts.solver.psl.compiled import Floats

_SCALE = 0.3
_CANNY = 30, 60
_TEXTURE = 0.25  # With edges this dense, every box scores and the search takes seconds.
_SEARCH = {"alpha": 0.55, "beta": 0.6, "maxBoxes": 500, "minBoxArea": 30, "maxAspectRatio": 8}
_MARGIN = 7.0  # pixels, since an edge box lies outside the contours that it holds
_SOFTENING = 0.25


def edge_boxes_pipeline() -> Pipeline:
    pipeline = rules_pipeline("edge-boxes")
    pipeline.stages["object"].proposer(edge_boxes)
    for stage in ("line", "text", "object", "high_level"):
        pipeline.stages[stage].judge(fits_a_box, batch=True)
    return pipeline


def fits_a_box(figure: Figure, candidates: Sequence[Element | Text]) -> list[float]:
    """The greatest overlap with an edge box, weighed by that box's score."""
    boxes, scores = _boxes(figure)
    own = np.array([each.box for each in candidates]) + _MARGIN * np.array([-1, -1, 1, 1])
    sides = np.minimum(own[:, None, 2:], boxes[:, 2:]) - np.maximum(own[:, None, :2], boxes[:, :2])
    shared, areas = sides.clip(0).prod(axis=2), [(b[:, 2:] - b[:, :2]).prod(axis=1) for b in (own, boxes)]
    overlap = shared / (areas[0][:, None] + areas[1] - shared)
    return [float(vote) for vote in (overlap * scores**_SOFTENING).max(axis=1, initial=0)]


@per_figure
def _boxes(figure: Figure) -> tuple[Floats, Floats]:
    """Boxes in the figure's pixels, and their scores as shares of the best."""
    dx, dy = cv2.spatialGradient(resample(figure.gray, _SCALE))
    edges = (cv2.Canny(dx, dy, *_CANNY) > 0).astype(np.float32)
    angle = (np.arctan2(dy, dx) % np.pi).astype(np.float32)
    search = cv2.ximgproc.createEdgeBoxes(**_SEARCH)  # type: ignore[arg-type]
    found, scores = search.getBoundingBoxes(edges, angle) if 0 < edges.mean() <= _TEXTURE else ((), ())
    if not len(found):
        return np.zeros((0, 4)), np.zeros(0)
    boxes = (np.reshape(found, (-1, 4)) - (1, 1, 0, 0)) / _SCALE
    boxes[:, 2:] += boxes[:, :2]
    return boxes, np.ravel(scores) / np.max(scores)
