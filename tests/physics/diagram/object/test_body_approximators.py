"""Draw a body, then find it."""

import math

import cv2
import numpy as np
import pytest

from nutsbolts.physics.diagram.figure import WORKING_DIAGONAL, Figure
from nutsbolts.physics.diagram.object.cascaded_ranking import cascaded_ranking
from nutsbolts.physics.diagram.object.edge_boxes import edge_boxes
from nutsbolts.physics.diagram.object.features import body_features
from nutsbolts.physics.diagram.object.global_local_search import global_local_search
from nutsbolts.physics.diagram.object.objectness import objectness
from nutsbolts.physics.diagram.object.part_based import part_based
from nutsbolts.physics.diagram.object.perceptual_grouping import perceptual_grouping
from nutsbolts.physics.diagram.object.round_bodies import round_bodies
from nutsbolts.physics.diagram.object.selective_search import selective_search
from nutsbolts.physics.diagram.object.shape_moments import shape_moments
from nutsbolts.physics.diagram.object.shapes import body_in_box
from nutsbolts.physics.diagram.object.window_classification import window_classification
from nutsbolts.physics.matching import element_cost
from nutsbolts.physics.scene import Element, Text
from nutsbolts.solver.pipeline.candidates import Candidates

GENERAL = [
    perceptual_grouping,
    window_classification,
    cascaded_ranking,
    selective_search,
    global_local_search,
    edge_boxes,
    part_based,
]
JUDGES = [objectness, shape_moments]

BLACK, WHITE, BLUE = (0, 0, 0), (255, 255, 255), (110, 160, 220)
BLOCK = Element("block", ((120, 200), (250, 200), (250, 300), (120, 300)))
TILTED = Element("block", ((300, 200), (404, 140), (444, 209), (340, 269)))
WEIGHT = Element("block", ((290, 200), (350, 200), (380, 290), (260, 290)))
BALL = Element("ball", ((450, 240),), 50)
ROD = Element("rod", ((100, 400), (480, 120)))
NOTHING = Element("block", ((210, 90), (340, 90), (340, 230), (210, 230)))

ODD_IMAGES = {
    "blank": np.full((300, 400, 3), 255, np.uint8),
    "black": np.zeros((300, 400, 3), np.uint8),
    "pixel": np.zeros((1, 1, 3), np.uint8),
    "wide": np.random.default_rng(0).integers(0, 256, (3, 2000, 3), np.uint8),
    "tall": np.random.default_rng(0).integers(0, 256, (2000, 70, 3), np.uint8),
    "noise": np.random.default_rng(0).integers(0, 256, (120, 160, 3), np.uint8),
}


def drawn(*bodies, fill=BLUE, paper=WHITE, strokes=()):
    image = np.full((480, 640, 3), paper, np.uint8)
    for body in bodies:
        points = np.int32(body.points)
        if body.kind == "ball":
            cv2.circle(image, points[0], int(body.radius), fill, -1, cv2.LINE_AA)
            cv2.circle(image, points[0], int(body.radius), BLACK, 2, cv2.LINE_AA)
        elif body.kind == "rod":
            cv2.line(image, *points, BLACK, 18, cv2.LINE_AA)
            cv2.line(image, *points, fill, 14, cv2.LINE_AA)
        else:
            cv2.fillPoly(image, [points], fill)
            cv2.polylines(image, [points], True, BLACK, 2, cv2.LINE_AA)
    for start, end in strokes:
        cv2.line(image, start, end, BLACK, 3, cv2.LINE_AA)
    return Figure(image)


def alike(body, found, cost=0.5):
    return body.kind == found.kind and element_cost(body, found, WORKING_DIAGONAL) <= cost


def best(found):
    return max(found, key=found.get)


@pytest.mark.parametrize("propose", GENERAL)
def test_proposers_find_a_block_and_a_ball(propose):
    found = propose(drawn(BLOCK, BALL))
    assert all(any(alike(body, candidate) for candidate in found) for body in (BLOCK, BALL))
    assert all(0 < score <= 1 for score in found.values())
    assert found == propose(drawn(BLOCK, BALL))


@pytest.mark.parametrize("body", [BLOCK, TILTED, WEIGHT, BALL, ROD])
@pytest.mark.parametrize(("fill", "paper"), [(BLUE, WHITE), (WHITE, WHITE), (BLACK, (240, 230, 200))])
def test_grouping_ranks_the_body_first_in_any_style(body, fill, paper):
    assert alike(body, best(perceptual_grouping(drawn(body, fill=fill, paper=paper))), cost=0.3)


def test_grouping_joins_a_block_that_a_stroke_cuts_in_two():
    figure = drawn(BLOCK, fill=WHITE, strokes=[((185, 100), (185, 400)), ((20, 300), (620, 300))])
    assert any(alike(BLOCK, found, cost=0.2) for found in perceptual_grouping(figure))


def test_grouping_parts_a_rod_from_the_balls_on_its_ends():
    left, right = Element("ball", ((100, 240),), 40), Element("ball", ((540, 240),), 40)
    rod = Element("rod", ((140, 240), (500, 240)))
    found = perceptual_grouping(drawn(rod, left, right))
    assert all(any(alike(body, candidate) for candidate in found) for body in (rod, left, right))


def test_hough_finds_a_crossed_ball_and_no_block():
    found = round_bodies(drawn(BLOCK, BALL, strokes=[((450, 100), (450, 400)), ((350, 240), (600, 240))]))
    assert [alike(BALL, ball) for ball in found] == [True]


def test_a_box_becomes_the_kind_that_fills_it():
    figure = drawn(TILTED)
    assert alike(TILTED, body_in_box(figure, (295, 145, 450, 275)), cost=0.3)
    assert body_in_box(figure, (20, 20, 120, 90)) == Element("object", ((20, 20), (120, 90)))


@pytest.mark.parametrize("judge", JUDGES)
def test_judges_prefer_a_body_to_a_stray_window(judge):
    figure = drawn(BLOCK, BALL)
    block, ball, nothing = judge(figure, [BLOCK, BALL, NOTHING])
    assert 0 <= nothing < min(block, ball) <= 1
    assert judge(figure, []) == []


def test_features_tell_a_labelled_block_from_its_part_and_from_nothing():
    part = Element("block", ((130, 210), (170, 210), (170, 250), (130, 250)))
    candidates = Candidates({BLOCK: 0.9, part: 0.4, NOTHING: 0.2})
    block, inner, nothing = body_features(drawn(BLOCK), candidates, [Text("10 kg", (180, 240, 230, 260))])
    assert block["edge_support"] > 0.9 > 0.2 > nothing["edge_support"]
    assert (block["holds_mass"], inner["holds_mass"]) == (1, 0)
    assert (block["whole_support"], inner["whole_support"], block["part_support"]) == (0, 0.9, 0.4)
    assert inner["fill_runs_on"] > block["fill_runs_on"]


def test_features_tell_a_pulley_from_a_bob():
    pulley = drawn(BALL, strokes=[((400, 240), (400, 450)), ((500, 240), (500, 450))])
    bob = drawn(BALL, strokes=[((450, 20), (450, 190))])
    (of_pulley,), (of_bob,) = (body_features(figure, Candidates({BALL: 1}), []) for figure in (pulley, bob))
    assert (of_pulley["tangent_lines"], of_bob["tangent_lines"]) == (2, 0)
    assert of_bob["radial_line"] > of_pulley["radial_line"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ODD_IMAGES)
def test_odd_images_and_degenerate_candidates_do_no_harm(name):
    figure = Figure(ODD_IMAGES[name])
    for propose in [*GENERAL, round_bodies]:
        assert len(propose(figure)) <= (0 if name in ("blank", "black", "pixel") else 10)
    specks = [
        Element(kind, ((5, 5),) * n) for kind, n in (("ball", 1), ("rod", 2), ("object", 2), ("block", 4))
    ]
    candidates = Candidates(dict.fromkeys([BLOCK, BALL, ROD, *specks], 0.5))
    for judge in JUDGES:
        assert all(vote is None or 0 <= vote <= 1 for vote in judge(figure, candidates))
    assert all(math.isfinite(x) for row in body_features(figure, candidates, []) for x in row.values())
