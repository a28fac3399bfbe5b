import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import WORKING_DIAGONAL, Figure
from nutsbolts.physics.diagram.networks import NETWORKS_VARIABLE, Training, network_file
from nutsbolts.physics.diagram.object.cascaded_ranking import cascaded_ranking
from nutsbolts.physics.diagram.object.learned import MODEL_FILE
from nutsbolts.physics.diagram.object.part_based import part_based
from nutsbolts.physics.diagram.object.shape_moments import shape_moments
from nutsbolts.physics.diagram.object.training import train
from nutsbolts.physics.diagram.object.window_classification import window_classification
from nutsbolts.physics.geometry import box_corners
from nutsbolts.physics.matching import element_cost
from nutsbolts.physics.scene import Element, Scene


def block_beside_a_triangle(seed):
    rng = np.random.default_rng(seed)
    (left, top), (width, height) = rng.integers(40, 160, 2), rng.integers(70, 130, 2)
    block = Element("block", box_corners((left, top, left + width, top + height)))
    image = np.full((480, 640, 3), 255, np.uint8)
    triangle = np.array([(350, 400), (550, 400), (550, 250)]) + rng.integers(-30, 30, (3, 2))
    cv2.fillPoly(image, [np.int32(block.points), np.int32(triangle)], (90, 120, 160))
    return image, Scene((640, 480), (block,))


def test_training_writes_models_that_find_an_unseen_block(tmp_path, monkeypatch):
    train(Training(block_beside_a_triangle, labelled=[], out=tmp_path, effort=0.05))
    monkeypatch.setenv(NETWORKS_VARIABLE, str(tmp_path))
    assert network_file(MODEL_FILE).parent == tmp_path

    image, scene = block_beside_a_triangle(1000)
    figure, (block,) = Figure(image), scene.elements
    for propose in (window_classification, cascaded_ranking, part_based):
        found = propose(figure)
        best = sorted(found, key=found.get)[-2:]
        assert min(element_cost(block, each, WORKING_DIAGONAL) for each in best) <= 1, propose.__name__
    true, false = shape_moments(figure, [block, Element("object", ((350, 250), (550, 400)))])
    assert true > 0.5 > false
