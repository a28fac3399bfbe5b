"""G-ALIGNER (Seo et al., 2014), then rules.

Of the over-generated primitives it greedily keeps those that raise a submodular objective: the share of ink
that they cover, of corners that they explain, and of the text's mentions that they align with. The mentions
are the figure's own labels, since most figures come without a problem. Rules then see only what was kept.
"""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np
from scipy.sparse import csr_array

from nutsbolts.ablations.baselines.classical import rules_pipeline
from nutsbolts.physics.contact import gap_to_box
from nutsbolts.physics.diagram.corner.harris import harris
from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.text.components import components
from nutsbolts.physics.geometry import Box
from nutsbolts.physics.scene import Element
from nutsbolts.solver.pipeline.pipeline import Pipeline
from nutsbolts.solver.psl.compiled import Floats

_COVERS = 4.0  # pixels to either side
_EXPLAINS = 10.0
_ALIGNS = 40.0
_LEAST_GAIN = 0.002
_CANNY = 30, 60


def g_aligner_pipeline() -> Pipeline:
    pipeline = rules_pipeline("g-aligner")
    line = pipeline.stages["line"]
    line.judge(submodular, batch=True)
    line.support, line.plausible = _kept, 0.5
    return pipeline


def submodular(figure: Figure, candidates: Sequence[Element]) -> list[float]:
    """1 for the primitives that are kept."""
    mentions = [text.box for text, vote in components(figure).items() if vote >= 0.5]
    terms = (
        _coverage(figure, candidates, mentions),
        _coherence(figure, candidates),
        _alignment(candidates, mentions),
    )
    return greedy(np.hstack([term / max(term.shape[1], 1) for term in terms]), _LEAST_GAIN).tolist()  # type: ignore[no-any-return]


def greedy(worth: Floats, least_gain: float) -> Floats:
    """Which rows to take, so that the sum of the columns' maxima over them is high.

    >>> greedy(np.array([[1.0, 1, 0], [1, 0, 0], [0, 0, 1]]), 0.5).tolist()
    [1.0, 0.0, 1.0]
    """
    entries, taken, reached = csr_array(worth).tocoo(), np.zeros(len(worth)), np.zeros(worth.shape[1])
    while True:
        gain = np.bincount(entries.row, (entries.data - reached[entries.col]).clip(0), len(worth))
        if gain.max() < least_gain:
            return taken
        taken[gain.argmax()], reached = 1, np.maximum(reached, worth[gain.argmax()])


def _coverage(figure: Figure, lines: Sequence[Element], mentions: Sequence[Box]) -> Floats:
    """By line and edge pixel outside the text."""
    edges = np.asarray(cv2.Canny(figure.gray, *_CANNY))
    for left, top, right, bottom in np.array(mentions).reshape(-1, 4).clip(0).round().astype(int):
        edges[top : bottom + 1, left : right + 1] = 0
    rows, columns = edges.nonzero()
    covered = np.zeros((len(lines), len(rows)))
    for own, line in zip(covered, lines, strict=True):
        canvas = np.zeros_like(edges)
        cv2.polylines(canvas, [_path(line).round().astype(np.int32)], False, (1,), round(2 * _COVERS))
        own[:] = canvas[rows, columns]
    return covered


def _path(line: Element) -> Floats:
    """An arc is drawn as the parabola through its three points."""
    points = np.array(line.points)
    curve = np.polynomial.polynomial.polyfit(np.linspace(0, 1, len(points)), points, len(points) - 1)
    return np.asarray(np.polynomial.polynomial.polyval(np.linspace(0, 1, 12), curve).T)


def _coherence(figure: Figure, lines: Sequence[Element]) -> Floats:
    corners = np.array([corner.points[0] for corner in harris(figure)]).reshape(-1, 2)
    ends = np.array([(line.points[0], line.points[-1]) for line in lines])
    return np.asarray(np.linalg.norm(ends[:, :, None] - corners, axis=3).min(axis=1) <= _EXPLAINS, float)


def _alignment(lines: Sequence[Element], mentions: Sequence[Box]) -> Floats:
    gaps = np.array([[gap_to_box(line, box) for box in mentions] for line in lines])
    return np.asarray(np.where(gaps > 0, 1 - gaps / _ALIGNS, 0).clip(0))


def _kept(proposed: Mapping[str, float], judged: Mapping[str, float]) -> float:
    return judged.get(submodular.__name__, 0.0) * (1 + max(proposed.values())) / 2
