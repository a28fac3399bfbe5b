"""The heat maps, and the lines and corners that are read from them."""

import math

import cv2
import numpy as np
import pytest

from nutsbolts.physics.diagram.corner.heat_corners import heat_corners
from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.line import heat
from nutsbolts.physics.diagram.line.heat_judge import heat_judge
from nutsbolts.physics.diagram.line.heat_peaks import peaks, read
from nutsbolts.physics.diagram.line.heat_training import true_maps
from nutsbolts.physics.diagram.line.joined_ends import joined_ends
from nutsbolts.physics.diagram.line.sameness import same_line
from nutsbolts.physics.geometry import sides
from nutsbolts.physics.scene import Element, Scene
from nutsbolts.solver.pipeline.candidates import Candidates

CORNERS = [(150, 200), (400, 100), (460, 250), (210, 350)]
SIDES = [Element("line", side) for side in sides(CORNERS)]


def box(ink=(0, 0, 0), paper=(255, 255, 255)):
    image = np.full((480, 640, 3), paper, np.uint8)
    return Figure(cv2.polylines(image, [np.array(CORNERS)], True, ink, 2, cv2.LINE_AA))


def test_true_maps_are_read_back_where_they_were_drawn():
    scene = Scene((200, 200), lines=(Element("line", ((30.6, 41.3), (150.7, 41.3))),), corners=())
    maps = true_maps(scene, (120, 120)).astype(np.float32) / 255
    rightward, downward, leftward, upward = (peaks(plane, 0.5, 9)[0] for plane in maps[heat.ENDS])
    assert rightward == pytest.approx([30.6 + 41.3j], abs=0.8)
    assert leftward == pytest.approx([150.7 + 41.3j], abs=0.8)
    assert len(downward) == len(upward) == 0
    on, off, outside = read(maps[heat.LINE], np.array([90 + 41.3j, 90 + 50j, -900j]))
    assert on > 0.6
    assert off == outside == 0


@pytest.mark.parametrize("figure", [box(), box((150, 30, 40), (250, 235, 200))])
def test_the_best_lines_and_corners_of_a_box_are_its_own(figure):
    lines, corners = (Candidates(propose(figure))[:4] for propose in (joined_ends, heat_corners))
    assert all(any(same_line(side, line) for line in lines) for side in SIDES)
    assert all(any(math.dist(at, corner.points[0]) <= 4 for corner in corners) for at in CORNERS)


def test_the_heat_prefers_a_whole_side_to_a_part_and_to_a_diagonal():
    others = [Element("line", (CORNERS[0], end)) for end in ((275, 150), CORNERS[2])]
    whole, part, diagonal = heat_judge(box(), [SIDES[0], *others])
    assert whole > 2 * max(part, diagonal)


@pytest.mark.parametrize("shape", [(1, 1), (3, 2000), (480, 640)])
def test_blank_paper_of_any_shape_gives_nothing(shape):
    figure = Figure(np.full((*shape, 3), 240, np.uint8))
    assert joined_ends(figure) == heat_corners(figure) == {}
