"""Recursive merging of pieces that one polynomial of degree 1 or 2 fits."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Figure, per_figure
from nutsbolts.physics.diagram.line.arcs import Arc, fit_circle, traced_arcs
from nutsbolts.physics.diagram.line.edges import Chain, edge_chains, longest
from nutsbolts.physics.diagram.line.tracing import Follow, Segment, likelihood, traced
from nutsbolts.physics.scene import Element

_Span = tuple[int, int]

_SEED_WITHIN = 1.1
_LINE_RESIDUAL = 0.5
_CIRCLE_RESIDUAL = 0.6
_SHORTEST_CURVE = 16
_SHARPEST_BEND = math.radians(50)
_MOST_PIXELS = 20_000
_ARC_ODDS = 0.8


def polynomial_merging(figure: Figure) -> dict[Element, float]:
    """Lines and arcs: neighbouring pieces of an edge merge for as long as the residual stays low."""
    arcs = {part: _ARC_ODDS * likelihood(arc.length / 2) for arc in curves(figure) for part in arc.elements()}
    return traced(figure, longest(_merged_edges(figure)[0]), Follow.STROKE) | arcs


@per_figure
def curves(figure: Figure) -> list[Arc]:
    """The arcs and whole circles of a figure."""
    return traced_arcs(figure, _merged_edges(figure)[1])


@per_figure
def _merged_edges(figure: Figure) -> tuple[list[Segment], list[Chain]]:
    """Straight pieces, and curved ones."""
    straight: list[Segment] = []
    curved: list[Chain] = []
    budget = _MOST_PIXELS
    for chain in edge_chains(figure):
        if (budget := budget - len(chain)) < 0:
            break
        lines = _merged(chain, _seeds(chain), _is_straight)
        for first, last in lines:
            (x0, y0), (x1, y1) = chain[[first, last]].tolist()
            straight.append(((x0, y0), (x1, y1)))
        arcs = [span for span in _merged(chain, lines, _is_round) if span not in lines]
        curved += [chain[first : last + 1] for first, last in arcs if last - first >= _SHORTEST_CURVE]
    return straight, curved


def _seeds(chain: Chain) -> list[_Span]:
    places = {(x, y): i for i, (x, y) in enumerate(chain.tolist())}
    cuts = sorted(places[x, y] for x, y in cv2.approxPolyDP(chain, _SEED_WITHIN, False)[:, 0].tolist())
    return list(zip(cuts, cuts[1:], strict=False))


def _merged(chain: Chain, spans: list[_Span], fits: Callable[[Chain], bool]) -> list[_Span]:
    """Merge each span into the one before, and the result into the one before that, while they fit."""
    merged: list[_Span] = []
    for first, last in spans:
        while (
            merged and _is_smooth(chain, merged[-1][0], first, last) and fits(chain[merged[-1][0] : last + 1])
        ):
            first = merged.pop()[0]
        merged.append((first, last))
    return merged


def _is_smooth(chain: Chain, first: int, joint: int, last: int) -> bool:
    near = _SHORTEST_CURVE // 3
    before, at, after = (
        complex(*chain[i].tolist()) for i in (max(first, joint - near), joint, min(last, joint + near))
    )
    bend = (after - at) * (at - before).conjugate()
    return abs(math.atan2(bend.imag, bend.real)) <= _SHARPEST_BEND


def _is_straight(pixels: Chain) -> bool:
    (_, _), (across, along), _ = cv2.minAreaRect(pixels)
    return min(across, along) <= 3 * _LINE_RESIDUAL


def _is_round(pixels: Chain) -> bool:
    return fit_circle(pixels.astype(np.float64))[2] <= _CIRCLE_RESIDUAL
