import math

import cv2
import numpy as np
import pytest
import torch

from nutsbolts.physics.diagram.detected import texts
from nutsbolts.physics.diagram.detector import HELD_OUT, WEIGHTS, elements, text_boxes
from nutsbolts.physics.diagram.detector.held_out import read_held_out, write_held_out
from nutsbolts.physics.diagram.detector.training import train
from nutsbolts.physics.diagram.figure import Figure, resample
from nutsbolts.physics.diagram.networks import NETWORKS_VARIABLE, Training
from nutsbolts.physics.diagram.text.components import components
from nutsbolts.physics.geometry import overlap
from nutsbolts.physics.scene import Element, Scene, Text
from nutsbolts.physics.scoring import score_scene

SCENE = Scene(
    size=(480, 300),
    elements=(
        Element("ground", ((20, 240), (460, 240))),
        Element("block", ((100, 150), (220, 150), (220, 240), (100, 240))),
        Element("arrow", ((220, 190), (360, 190))),
    ),
    texts=(Text("20 N", (280, 152, 338, 172)),),
)


def pushed_block():
    image = np.full((300, 480, 3), 255, np.uint8)
    cv2.line(image, (20, 240), (460, 240), (0, 0, 0), 2)
    for x in range(32, 461, 12):
        cv2.line(image, (x, 240), (x - 12, 254), (0, 0, 0), 1, cv2.LINE_AA)
    cv2.rectangle(image, (100, 150), (220, 240), (170, 200, 230), cv2.FILLED)
    cv2.rectangle(image, (100, 150), (220, 240), (0, 0, 0), 2)
    cv2.line(image, (220, 190), (345, 190), (200, 30, 30), 3)
    cv2.fillPoly(image, [np.array([(360, 190), (338, 182), (338, 198)])], (200, 30, 30), cv2.LINE_AA)
    cv2.putText(image, "20 N", (280, 171), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (0, 0, 0), 1, cv2.LINE_AA)
    return image


def test_votes_are_the_same_on_any_number_of_threads():
    before, found = torch.get_num_threads(), []
    for threads in (1, 2):
        torch.set_num_threads(threads)
        found.append(elements(Figure(pushed_block())))
        assert torch.get_num_threads() == threads
    torch.set_num_threads(before)
    assert found[0] == found[1]


def test_one_proposer_of_texts_leaves_no_trace_in_another_s_votes():
    alone, shared = Figure(pushed_block()), Figure(pushed_block())
    assert texts(shared)
    assert components(shared) == components(alone) != {}


@pytest.mark.parametrize(("scale", "grey"), [(1, False), (0.7, True), (2, False)])
def test_the_bundled_network_reads_a_plain_figure(scale, grey):
    image = resample(pushed_block(), scale)
    figure = Figure(image[..., [1, 1, 1]].copy() if grey else image)
    gold = SCENE.scaled(scale * figure.scale)
    found = Scene(gold.size, tuple(element for element, score in elements(figure).items() if score > 0.5))
    scores = score_scene(gold, found)
    assert scores["high_level"].f1 == scores["object_kind"].f1 == 1
    (box,) = (box for box, score in text_boxes(figure).items() if score > 0.5)
    assert overlap(box, gold.texts[0].box) > 0.6


@pytest.mark.parametrize("shape", [(1, 1), (3, 2000), (200, 300)])
def test_a_blank_image_holds_nothing(shape):
    figure = Figure(np.full((*shape, 3), 255, np.uint8))
    assert not elements(figure) and not text_boxes(figure)


@pytest.mark.parametrize("shape", [(2000, 3), (200, 300)])
def test_noise_gives_valid_detections(shape):
    figure = Figure(np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8))
    assert all(0 < score <= 1 and np.isfinite(e.box).all() for e, score in elements(figure).items())


def test_stored_detections_stand_in_only_when_asked_for(tmp_path, monkeypatch):
    figure, other = Figure(pushed_block()), Figure(pushed_block()[1:])
    ball, text = Element("ball", ((5, 5),), 2), Element("text", ((1, 2), (3, 4)))
    write_held_out(tmp_path / HELD_OUT, {figure.digest: {ball: 0.5, text: 0.25}})
    monkeypatch.setenv(NETWORKS_VARIABLE, str(tmp_path))
    assert elements(figure, held_out=True) == {ball: 0.5}
    assert text_boxes(figure, held_out=True) == {(1, 2, 3, 4): 0.25}
    assert ball not in elements(figure)
    assert elements(other, held_out=True) == elements(other) != {}


def test_training_writes_files_that_the_detector_loads(tmp_path, monkeypatch):
    example, blank = (pushed_block(), SCENE), (np.full((60, 90, 3), 255, np.uint8), Scene((90, 60)))
    logged = {}
    training = Training(
        generated=lambda index: example,
        labelled=[example, blank],
        out=tmp_path,
        effort=1e-4,
        log=lambda name, value, step: logged.update({name: value}),
    )
    train(training, resnet=None)
    assert logged["detector/final/heat"] > 0 and all(map(math.isfinite, logged.values()))
    assert set(read_held_out(tmp_path / HELD_OUT)) == {Figure(image).digest for image, _ in training.labelled}
    assert (tmp_path / WEIGHTS).stat().st_size < 18e6
    bundled = elements(Figure(example[0]))
    monkeypatch.setenv(NETWORKS_VARIABLE, str(tmp_path))
    assert elements(Figure(example[0])) != bundled
