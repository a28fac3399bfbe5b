"""A network that finds elements and lines of text. `training.train` makes its files."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from nutsbolts.physics.diagram.detector.held_out import read_held_out
from nutsbolts.physics.diagram.figure import Figure, per_figure
from nutsbolts.physics.diagram.networks import network_file
from nutsbolts.physics.geometry import Box
from nutsbolts.physics.scene import Element

if TYPE_CHECKING:
    from nutsbolts.physics.diagram.detector.network import Detector

WEIGHTS = "detector.safetensors"
HELD_OUT = "detector-held-out.parquet"


def elements(figure: Figure, held_out: bool = False) -> dict[Element, float]:
    """Bodies and high-level elements, best first, each with the probability that it is right.

    With `held_out`, a figure that the network was trained on gives what a network that never saw it found.
    """
    return {thing: score for thing, score in _things(figure, held_out).items() if thing.kind != "text"}


def text_boxes(figure: Figure, held_out: bool = False) -> dict[Box, float]:
    """The boxes of the lines of text, as `elements` gives elements."""
    return {thing.box: score for thing, score in _things(figure, held_out).items() if thing.kind == "text"}


def _things(figure: Figure, held_out: bool) -> dict[Element, float]:
    stored = _stored(network_file(HELD_OUT)).get(figure.digest) if held_out else None
    return _detected(figure) if stored is None else stored


@per_figure
def _detected(figure: Figure) -> dict[Element, float]:
    from nutsbolts.physics.diagram.detector.decoding import detect

    return detect(_detector(network_file(WEIGHTS)), figure.rgb)


@cache
def _detector(path: Path) -> "Detector":
    from nutsbolts.physics.diagram.detector.network import load_detector

    return load_detector(path)


@cache
def _stored(path: Path) -> dict[str, dict[Element, float]]:
    return read_held_out(path) if path.exists() else {}
