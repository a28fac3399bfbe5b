"""Which approximators vote at each stage. Where proposals merge, the first proposer's geometry is kept."""

from collections.abc import Callable
from functools import partial
from typing import Any

from nutsbolts.physics.diagram import detected, detector
from nutsbolts.physics.diagram.corner.features import corner_features
from nutsbolts.physics.diagram.corner.harris import harris
from nutsbolts.physics.diagram.corner.heat_corners import heat_corners
from nutsbolts.physics.diagram.corner.line_intersections import line_intersections
from nutsbolts.physics.diagram.high_level.block import block
from nutsbolts.physics.diagram.high_level.features import element_features
from nutsbolts.physics.diagram.high_level.judges import arrowhead_at_tip, ink_along
from nutsbolts.physics.diagram.high_level.rules import KINDS
from nutsbolts.physics.diagram.label import judges as label_judges
from nutsbolts.physics.diagram.label.features import label_features
from nutsbolts.physics.diagram.label.proposers import proximity
from nutsbolts.physics.diagram.line import heat, marked_cnn
from nutsbolts.physics.diagram.line.boundary_grouping import boundary_grouping
from nutsbolts.physics.diagram.line.features import line_features
from nutsbolts.physics.diagram.line.heat_judge import heat_judge
from nutsbolts.physics.diagram.line.hough import hough
from nutsbolts.physics.diagram.line.joined_ends import joined_ends
from nutsbolts.physics.diagram.line.parallel_edges import parallel_edges
from nutsbolts.physics.diagram.line.polynomial_merging import polynomial_merging
from nutsbolts.physics.diagram.literal.features import literal_features
from nutsbolts.physics.diagram.literal.proposers import PROPOSERS, SCOPES
from nutsbolts.physics.diagram.networks import network_version
from nutsbolts.physics.diagram.object.cascaded_ranking import cascaded_ranking
from nutsbolts.physics.diagram.object.edge_boxes import edge_boxes
from nutsbolts.physics.diagram.object.features import body_features
from nutsbolts.physics.diagram.object.global_local_search import global_local_search
from nutsbolts.physics.diagram.object.learned import MODEL_FILE
from nutsbolts.physics.diagram.object.objectness import objectness
from nutsbolts.physics.diagram.object.part_based import part_based
from nutsbolts.physics.diagram.object.perceptual_grouping import perceptual_grouping
from nutsbolts.physics.diagram.object.round_bodies import round_bodies
from nutsbolts.physics.diagram.object.selective_search import selective_search
from nutsbolts.physics.diagram.object.shape_moments import shape_moments
from nutsbolts.physics.diagram.object.window_classification import window_classification
from nutsbolts.physics.diagram.text import localiser, reader
from nutsbolts.physics.diagram.text.components import components
from nutsbolts.physics.diagram.text.features import text_features
from nutsbolts.physics.diagram.text.grammar import plausible_label
from nutsbolts.physics.diagram.text.tesseract import find_tesseract, tesseract
from nutsbolts.solver.pipeline.stage import Stage

DETECTOR = "detector"
LEARNED = "learned"


def add_line(stage: Stage, full: bool) -> None:
    trained = _line_networks()
    stage.proposer(joined_ends, scope="line", version=trained)
    stage.proposer(polynomial_merging)
    for straight in (parallel_edges, boundary_grouping, hough):
        stage.proposer(straight, scope="line")
    stage.judge(marked_cnn.marked_cnn, batch=True, version=trained)
    stage.judge(heat_judge, batch=True, version=trained)
    stage.learner(line_features, batch=True, name=LEARNED, version=trained)


def add_corner(stage: Stage) -> None:
    stage.proposer(heat_corners, version=_line_networks())
    stage.proposer(line_intersections)
    stage.proposer(harris)
    stage.learner(corner_features, batch=True, name=LEARNED, version=_line_networks())


def add_text(stage: Stage, full: bool) -> None:
    _add_detector(stage, detected.texts, reader.WEIGHTS)
    stage.proposer(components, version=network_version(reader.WEIGHTS))
    if full:
        stage.proposer(partial(tesseract, program=find_tesseract()), name="tesseract")
    stage.judge(localiser.localiser, batch=True, version=network_version(localiser.WEIGHTS))
    stage.judge(plausible_label, batch=True)
    stage.learner(text_features, batch=True, name=LEARNED)


def add_object(stage: Stage, full: bool) -> None:
    trained = network_version(MODEL_FILE)
    _add_detector(stage, detected.bodies)
    stage.proposer(perceptual_grouping)
    stage.proposer(block, scope="block")
    if full:
        stage.proposer(round_bodies, scope="ball")
        for search in (selective_search, global_local_search, edge_boxes):
            stage.proposer(search)
        for classifier in (window_classification, cascaded_ranking, part_based):
            stage.proposer(classifier, version=trained)
        stage.judge(objectness, batch=True)
    stage.judge(shape_moments, batch=True, version=trained)
    stage.learner(body_features, batch=True, name=LEARNED)


def add_high_level(stage: Stage) -> None:
    _add_detector(stage, detected.others)
    for rule, kinds in KINDS.items():
        stage.proposer(rule, scope=kinds)
    stage.judge(arrowhead_at_tip, batch=True)
    stage.judge(ink_along, batch=True)
    stage.learner(element_features, batch=True, name=LEARNED)


def add_label(stage: Stage, full: bool) -> None:
    stage.proposer(proximity)
    stage.judge(label_judges.type_matching, batch=True)
    stage.judge(label_judges.orientation, batch=True)
    stage.judge(label_judges.usual_place, batch=True)
    stage.judge(label_judges.assignment, batch=True)
    if full:
        stage.judge(label_judges.same_colour, batch=True)
    stage.learner(label_features, batch=True, name=LEARNED)


def add_literal(stage: Stage) -> None:
    for name, rule in PROPOSERS.items():
        stage.proposer(rule, scope=SCOPES[name])
    stage.learner(literal_features, batch=True, name=LEARNED)


def _line_networks() -> str:
    return "+".join(map(network_version, (heat.WEIGHTS, marked_cnn.WEIGHTS)))


def _add_detector(stage: Stage, propose: Callable[..., Any], *other_networks: str) -> None:
    version = "+".join(map(network_version, (detector.WEIGHTS, detector.HELD_OUT, *other_networks)))
    stage.proposer(propose, name=DETECTOR, version=version, held_out=partial(propose, held_out=True))
