"""The detector network as a proposer of each stage that it serves."""

from nutsbolts.physics.diagram import detector
from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.text.reading import read_boxes
from nutsbolts.physics.scene import BODIES, Element, Text


def texts(figure: Figure, held_out: bool = False) -> dict[Text, float]:
    return read_boxes(figure, detector.text_boxes(figure, held_out))


def bodies(figure: Figure, held_out: bool = False) -> dict[Element, float]:
    return {e: score for e, score in detector.elements(figure, held_out).items() if e.kind in BODIES}


def others(figure: Figure, held_out: bool = False) -> dict[Element, float]:
    return {e: score for e, score in detector.elements(figure, held_out).items() if e.kind not in BODIES}
