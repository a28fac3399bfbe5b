"""Draw a line, then find it."""

import math

import cv2
import numpy as np
import pytest

from nutsbolts.datasets.generator import generate
from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.line import training
from nutsbolts.physics.diagram.line.boundary_grouping import boundary_grouping
from nutsbolts.physics.diagram.line.features import line_features
from nutsbolts.physics.diagram.line.hough import hough
from nutsbolts.physics.diagram.line.marked_cnn import WEIGHTS, marked_cnn
from nutsbolts.physics.diagram.line.parallel_edges import parallel_edges
from nutsbolts.physics.diagram.line.polynomial_merging import polynomial_merging
from nutsbolts.physics.diagram.line.sameness import same_line
from nutsbolts.physics.diagram.networks import NETWORKS_VARIABLE, Training
from nutsbolts.physics.matching import element_cost, pair
from nutsbolts.physics.scene import Element
from nutsbolts.solver.pipeline.candidates import Candidates

PROPOSERS = [boundary_grouping, hough, parallel_edges, polynomial_merging]
BLACK, RED, SAND = (0, 0, 0), (210, 50, 60), (253, 232, 190)


def paper(colour=(255, 255, 255)):
    return np.full((480, 640, 3), colour, np.uint8)


def line(*points):
    return Element("line" if len(points) == 2 else "arc", points)


def holds(found, wanted):
    return any(same_line(wanted, each) for each in found)


@pytest.mark.parametrize("propose", PROPOSERS)
@pytest.mark.parametrize(
    ("colour", "width", "tint"), [(BLACK, 1, (255, 255, 255)), (RED, 7, (255, 255, 255)), (BLACK, 3, SAND)]
)
def test_a_stroke_gives_its_centre_line_and_nothing_else(propose, colour, width, tint):
    image = cv2.line(paper(tint), (100, 380), (520, 130), colour, width, cv2.LINE_AA)
    (found,) = propose(Figure(image))
    assert same_line(found, line((100, 380), (520, 130)))


@pytest.mark.parametrize("propose", [boundary_grouping, hough, polynomial_merging])
def test_the_edges_of_a_pale_fill_are_lines(propose):
    corners = [(80, 400), (560, 400), (560, 120)]
    found = propose(Figure(cv2.fillPoly(paper(), [np.array(corners)], SAND, cv2.LINE_AA)))
    assert all(holds(found, line(corners[i - 1], corners[i])) for i in range(3))


def test_a_line_through_a_dot_is_proposed_whole_and_in_parts():
    image = cv2.circle(cv2.line(paper(), (100, 240), (540, 240), BLACK, 3), (320, 240), 7, BLACK, -1)
    assert holds(hough(Figure(image)), line((100, 240), (540, 240)))
    assert holds(parallel_edges(Figure(image)), line((100, 240), (320, 240)))


def test_an_arc_is_found_and_a_circle_is_two():
    image = cv2.ellipse(paper(), (100, 400), (120, 120), 0, -90, 0, BLACK, 2, cv2.LINE_AA)
    found = polynomial_merging(Figure(cv2.circle(image, (450, 200), 60, BLACK, 2, cv2.LINE_AA)))
    assert holds(found, line((100, 280), (185, 315), (220, 400)))
    assert holds(found, line((390, 200), (450, 140), (510, 200)))
    assert holds(found, line((390, 200), (450, 260), (510, 200)))


@pytest.mark.parametrize(
    ("other", "same"),
    [
        (line((203, 101), (2, 100)), True),
        (line((0, 106), (200, 106)), False),
        (line((0, 100), (160, 100)), False),
        (line((0, 100), (100, 102), (200, 100)), False),
    ],
)
def test_duplicates_share_a_stroke_and_their_ends(other, same):
    assert (
        same_line(line((0, 100), (200, 100)), other) == same_line(other, line((0, 100), (200, 100))) == same
    )


def test_the_judges_tell_a_whole_line_from_a_part_and_from_nothing():
    figure = Figure(cv2.line(paper(), (100, 240), (400, 240), BLACK, 2, cv2.LINE_AA))
    lines = [line((100, 240), (400, 240)), line((200, 240), (240, 240)), line((100, 100), (130, 100))]
    whole, part, nothing = marked_cnn(figure, lines)
    assert whole > 0.5 > part
    assert whole > nothing
    whole, part, nothing = line_features(figure, Candidates(dict.fromkeys(lines, 1.0)))
    assert whole["visible_past_max"] < 0.2 < 0.9 < part["visible_past_min"]
    assert part["within_longer"] == pytest.approx(1)
    assert "visible" not in nothing


def test_most_lines_of_generated_scenes_are_candidates():
    right = total = 0
    for problem in map(generate, range(8)):
        figure = Figure(problem.image)
        gold = [each for each in problem.scene.scaled(figure.scale).lines if each.kind == "line"]
        found = [each for propose in PROPOSERS for each in propose(figure)]
        right += len(pair(gold, found, lambda a, b: element_cost(a, b, 800)))
        total += len(gold)
    assert right >= 0.8 * total > 0


@pytest.mark.parametrize("shape", [(1, 1), (3, 2000), (90, 120)])
def test_noise_of_any_shape_gives_few_candidates_and_finite_features(shape):
    figure = Figure(np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8))
    found = Candidates({each: score for propose in PROPOSERS for each, score in propose(figure).items()})
    assert len(found) <= 300
    assert all(0 <= vote <= 1 for vote in marked_cnn(figure, found))
    assert all(math.isfinite(value) for row in line_features(figure, found) for value in row.values())


def test_training_writes_a_network_that_the_judge_then_uses(tmp_path, monkeypatch):
    def generated(index):
        problem = generate(index)
        return problem.image, problem.scene

    lines = [line((100, 240), (400, 240))]
    bundled = marked_cnn(Figure(paper()), lines)
    training.train(Training(generated, [], tmp_path, effort=0.001))
    monkeypatch.setenv(NETWORKS_VARIABLE, str(tmp_path))
    assert (tmp_path / WEIGHTS).stat().st_size < 1_000_000
    assert marked_cnn(Figure(paper()), lines) != bundled
