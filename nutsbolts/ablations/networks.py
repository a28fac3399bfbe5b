"""The diagram pipeline with another detector, which is the only one of its networks that saw real labels."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from nutsbolts.datasets.folder import file_digest
from nutsbolts.physics.diagram.detector.decoding import detect
from nutsbolts.physics.diagram.detector.network import Detector, load_detector
from nutsbolts.physics.diagram.figure import Figure, per_figure
from nutsbolts.physics.diagram.pipeline import diagram_pipeline
from nutsbolts.physics.diagram.stages import DETECTOR
from nutsbolts.physics.diagram.text.reading import read_boxes
from nutsbolts.physics.scene import BODIES, HIGH_LEVEL, Element, Text
from nutsbolts.solver.pipeline.approximator import Function
from nutsbolts.solver.pipeline.pipeline import Pipeline


def with_detector(weights: Path) -> Pipeline:
    pipeline, digest = diagram_pipeline(), file_digest(weights)
    proposers: dict[str, Function] = {
        "text": _texts,
        "object": partial(_elements, BODIES),
        "high_level": partial(_elements, HIGH_LEVEL),
    }
    for stage, propose in proposers.items():
        voters = pipeline.stages[stage].approximators
        function, version = partial(propose, weights), f"{voters[DETECTOR].version}+{digest}"
        voters[DETECTOR] = replace(voters[DETECTOR], function=function, version=version, held_out=None)
    return pipeline


def _texts(weights: Path, figure: Figure) -> dict[Text, float]:
    found = _detected(weights, figure)
    return read_boxes(figure, {thing.box: score for thing, score in found.items() if thing.kind == "text"})


def _elements(kinds: frozenset[str], weights: Path, figure: Figure) -> dict[Element, float]:
    return {thing: score for thing, score in _detected(weights, figure).items() if thing.kind in kinds}


def _detected(weights: Path, figure: Figure) -> dict[Element, float]:
    known = _detections(figure)
    if weights not in known:
        known[weights] = detect(_detector(weights), figure.rgb)
    return known[weights]


@per_figure
def _detections(figure: Figure) -> dict[Path, dict[Element, float]]:
    return {}


@cache
def _detector(weights: Path) -> Detector:
    return load_detector(weights)
