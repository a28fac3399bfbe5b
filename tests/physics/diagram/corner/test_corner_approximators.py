"""Draw a corner, then find it."""

import math

import cv2
import numpy as np
import pytest

from nutsbolts.physics.diagram.corner.features import corner_features
from nutsbolts.physics.diagram.corner.harris import harris
from nutsbolts.physics.diagram.corner.line_intersections import line_intersections
from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.line.hough import hough
from nutsbolts.physics.scene import Element
from nutsbolts.solver.pipeline.candidates import Candidates

CORNERS = [(150, 200), (400, 100), (460, 250), (210, 350)]


@pytest.fixture(scope="module")
def figure():
    image = np.full((480, 640, 3), 255, np.uint8)
    return Figure(cv2.polylines(image, [np.array(CORNERS)], True, (0, 0, 0), 2, cv2.LINE_AA))


def test_both_proposers_find_the_corners_of_a_box(figure):
    for found in (harris(figure), line_intersections(figure, Candidates(hough(figure)))):
        best = Candidates(found)[:4]
        assert all(any(math.dist(at, each.points[0]) <= 5 for each in best) for at in CORNERS)


def test_an_intersection_needs_both_lines_and_is_as_likely_as_the_weaker(figure):
    lines = {((0, 50), (100, 50)): 0.9, ((40, 0), (40, 50)): 0.6, ((80, 0), (80, 30)): 0.8}
    found = line_intersections(figure, Candidates({Element("line", ends): s for ends, s in lines.items()}))
    ((corner, score),) = found.items()
    assert corner.points[0] == pytest.approx((40, 50))
    assert score == 0.6


def test_features_tell_a_corner_from_the_middle_of_a_side(figure):
    places = Candidates({Element("corner", (at,)): 0.5 for at in (CORNERS[0], (275, 150))})
    corner, side = corner_features(figure, places, Candidates(hough(figure)))
    assert corner["cornerness"] > side["cornerness"]
    assert corner["first_widest_turn"] > 0.9
    assert "second_support" not in side


def test_one_pixel_has_no_corners():
    figure = Figure(np.zeros((1, 1, 3), np.uint8))
    assert harris(figure) == line_intersections(figure, Candidates({})) == {}
