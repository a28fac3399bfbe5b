"""Draw an element, then find it and judge it."""

import inspect
import math

import cv2
import numpy as np
import pytest

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.high_level.block import block
from nutsbolts.physics.diagram.high_level.features import element_features
from nutsbolts.physics.diagram.high_level.judges import arrowhead_at_tip, ink_along
from nutsbolts.physics.diagram.high_level.rules import KINDS
from nutsbolts.physics.diagram.line.boundary_grouping import boundary_grouping
from nutsbolts.physics.diagram.line.parallel_edges import parallel_edges
from nutsbolts.physics.diagram.line.polynomial_merging import polynomial_merging
from nutsbolts.physics.geometry import box_corners
from nutsbolts.physics.matching import element_cost
from nutsbolts.physics.scene import HIGH_LEVEL, ROUND, SEGMENTS, Element, Text
from nutsbolts.solver.pipeline.candidates import Candidates

BLACK, RED, SAND = (0, 0, 0), (210, 50, 60), (253, 232, 190)
RULES = {kind: rule for rule, kinds in KINDS.items() for kind in kinds} | {"block": block}


class Sketch:
    """A drawing in working pixels, with the texts and bodies that earlier stages would give."""

    def __init__(self):
        self.image = np.full((480, 640, 3), 255, np.uint8)
        self.texts, self.bodies = [], []

    def stroke(self, *points, colour=BLACK, width=2):
        cv2.polylines(self.image, [np.rint(points).astype(np.int32)], False, colour, width, cv2.LINE_AA)
        return self

    def fill(self, *points, colour=SAND):
        cv2.fillPoly(self.image, [np.rint(points).astype(np.int32)], colour, cv2.LINE_AA)
        return self

    def circle(self, center, radius, width=2):
        cv2.circle(self.image, center, radius, BLACK, width, cv2.LINE_AA)
        return self

    def arrow(self, tail, tip, colour=BLACK, filled=True):
        way = complex(*tip) - complex(*tail)
        barbs = [complex(*tip) - way / abs(way) * complex(22, side) for side in (-9, 9)]
        head = (barbs[0].real, barbs[0].imag), tip, (barbs[1].real, barbs[1].imag)
        (self.fill if filled else self.stroke)(*head, colour=colour)
        return self.stroke(tail, tip, colour=colour)

    def dashes(self, y):
        for x in range(100, 500, 20):
            self.stroke((x, y), (x + 11, y))
        return self

    def box(self, *box):
        self.bodies.append(Element("block", box_corners(box)))
        return self.stroke(*box_corners(box), box[:2])

    def label(self, words, x, y):
        self.texts.append(Text(words, (x - 10, y - 8, x + 10, y + 8)))
        return self

    def stages(self):
        figure = Figure(self.image)
        lines = polynomial_merging(figure) | parallel_edges(figure) | boundary_grouping(figure)
        texts, bodies = (Candidates(dict.fromkeys(found, 1.0)) for found in (self.texts, self.bodies))
        return figure, {"line": Candidates(lines), "text": texts, "object": bodies}


def propose(rule, figure, earlier):
    return rule(
        figure, **{name: earlier[name] for name in inspect.signature(rule).parameters if name in earlier}
    )


def hatched():
    sketch = Sketch().stroke((100, 300), (540, 300))
    for x in range(120, 540, 14):
        sketch.stroke((x, 300), (x - 18, 318), width=1)
    return sketch


def axes():
    sketch = Sketch().arrow((100, 400), (300, 400)).arrow((100, 400), (100, 200))
    return sketch.label("x", 320, 400).label("y", 100, 180)


def marked_angle():
    sketch = Sketch().stroke((450, 400), (150, 400), (400, 200)).label("39°", 270, 360)
    cv2.ellipse(sketch.image, (150, 400), (90, 90), 0, -39, 0, BLACK, 1, cv2.LINE_AA)
    return sketch


def zigzag():
    turns = [(x, 240 + (-16, 16)[i % 2]) for i, x in enumerate(range(205, 400, 10))]
    return Sketch().stroke((130, 240), (200, 240), *turns, (400, 240), (470, 240))


def atwood():
    sketch = Sketch().circle((320, 100), 50).stroke((270, 100), (270, 300)).stroke((370, 100), (370, 360))
    return sketch.box(240, 300, 300, 360).box(340, 360, 400, 420)


def split_dimension():
    return Sketch().arrow((290, 200), (120, 200)).arrow((350, 200), (520, 200)).label("4 m", 320, 200)


def free_body():
    return Sketch().arrow((320, 240), (320, 60)).arrow((320, 240), (320, 420)).circle((320, 240), 8, -1)


FLOOR, SLOPE = ((60, 300), (580, 300)), ((80, 400), (560, 140), (560, 400))
CASES = {
    "filled head": (lambda: Sketch().arrow((150, 350), (420, 180), RED), "arrow", ((150, 350), (420, 180))),
    "open head": (
        lambda: Sketch().arrow((420, 99), (200, 99), filled=False),
        "arrow",
        ((420, 99), (200, 99)),
    ),
    "arrow from a dot": (free_body, "arrow", ((320, 240), (320, 420))),
    "dot": (free_body, "point", ((320, 240),)),
    "dashes": (lambda: Sketch().dashes(200), "dotted_line", ((100, 200), (491, 200))),
    "hatched ground": (hatched, "ground", ((100, 300), (540, 300))),
    "shaded ground": (
        lambda: Sketch().fill(*FLOOR, (580, 340), (60, 340)).box(250, 220, 350, 300),
        "ground",
        FLOOR,
    ),
    "bare ground": (lambda: Sketch().stroke(*FLOOR).box(250, 220, 350, 300), "ground", FLOOR),
    "axes": (axes, "axis", ((100, 400), (100, 200))),
    "outlined wedge": (lambda: Sketch().stroke(*SLOPE, SLOPE[0]), "wedge", SLOPE),
    "filled wedge": (lambda: Sketch().fill(*SLOPE), "wedge", SLOPE),
    "pulley": (atwood, "pulley", ((320, 100),), 50),
    "rope": (atwood, "rope", ((270, 100), (270, 300))),
    "block": (atwood, "block", box_corners((240, 300, 300, 360))),
    "dimension": (split_dimension, "dimension", ((120, 200), (520, 200))),
    "angle": (marked_angle, "angle", ((240, 400), (150, 400), (220, 344))),
    "spring": (zigzag, "spring", ((130, 240), (470, 240))),
}


@pytest.mark.parametrize("case", CASES)
def test_a_rule_is_sure_of_what_was_drawn(case):
    draw, kind, *geometry = CASES[case]
    found = propose(RULES[kind], *draw().stages())
    assert {each.kind for each in found} == {kind}
    assert max(s for each, s in found.items() if element_cost(Element(kind, *geometry), each, 800) <= 1) > 0.5


@pytest.mark.parametrize("draw", [axes, split_dimension, atwood, hatched])
def test_other_strokes_are_not_taken_for_arrows(draw):
    assert max(propose(RULES["arrow"], *draw().stages()).values(), default=0) < 0.5


def test_every_kind_has_a_rule():
    assert set().union(*KINDS.values()) == HIGH_LEVEL


def test_judges_reject_a_reversed_arrow_a_wrong_kind_and_an_invention():
    figure = Figure(Sketch().arrow((100, 100), (300, 100)).dashes(300).image)
    ends, dashed = ((103, 104), (296, 97)), ((100, 300), (491, 300))
    right, backwards, rope, wedge = arrowhead_at_tip(
        figure,
        [
            Element("arrow", ends),
            Element("arrow", ends[::-1]),
            Element("rope", ends),
            Element("wedge", SLOPE),
        ],
    )
    assert right > 0.5 > max(backwards, rope)
    assert wedge is None
    dotted, solid, invented = ink_along(
        figure,
        [
            Element("dotted_line", dashed),
            Element("dotted_line", ends),
            Element("rope", ((50, 400), (300, 420))),
        ],
    )
    assert dotted > 0.5 > max(solid, invented)


def test_features_tell_an_axis_from_its_rivals():
    figure, earlier = axes().stages()
    ends = (100, 400), (300, 400)
    rivals = {
        Element("axis", ends): 0.8,
        Element("axis", ((100, 400), (100, 200))): 0.7,
        Element("arrow", ends): 0.6,
        Element("axis", ends[::-1]): 0.3,
        Element("axis", ((220, 400), (300, 400))): 0.2,
    }
    axis, _, arrow, backwards, part = element_features(figure, Candidates(rivals), **earlier)
    assert axis["label_lead"] > 0 > arrow["label_lead"]
    assert axis["square_to_kin"] == pytest.approx(0.7)
    assert arrow["rival_axis"] == backwards["reversed"] == part["part_of_kin"] == pytest.approx(0.8)
    assert axis["head_lead"] > 0.5 > -0.5 > backwards["head_lead"]
    assert axis["ends_fit"] > 0.5 > part["ends_fit"]


@pytest.mark.parametrize("shape", [(1, 1), (3, 2000), (90, 120)])
def test_noise_and_degenerate_candidates_give_finite_votes_and_features(shape):
    sketch = Sketch()
    sketch.image = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    figure, earlier = sketch.stages()
    found = {each: score for rule in KINDS for each, score in propose(rule, figure, earlier).items()}
    for kind in sorted(HIGH_LEVEL):
        found[Element(kind, ((-9, 900),) * (1 if kind in ROUND else 2 if kind in SEGMENTS else 3))] = 0.5
    candidates = Candidates(found)
    votes = [*found.values(), *arrowhead_at_tip(figure, candidates), *ink_along(figure, candidates)]
    assert all(vote is None or 0 <= vote <= 1 for vote in votes)
    assert all(
        math.isfinite(x) for row in element_features(figure, candidates, **earlier) for x in row.values()
    )
