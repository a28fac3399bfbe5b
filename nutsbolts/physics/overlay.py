"""A picture of a scene drawn over its figure."""

import math
from functools import cache
from importlib.metadata import distribution

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from nutsbolts.physics.geometry import Point, unit
from nutsbolts.physics.scene import BODIES, DIRECTED, ROUND, Element, Scene
from nutsbolts.physics.scene_file import element_ids

_DIAGONAL = 1000
_MARGIN = 20
_FADE = 0.45
_STROKE = 2
_HEAD = 10
_DOT = 5
_TEXT_COLOUR = "#00838f"
_BODY_COLOUR = "#1565c0"
_COLOURS = {
    "arrow": "#d50000",
    "axis": "#6a1b9a",
    "angle": "#e65100",
    "dimension": "#ad1457",
    "dotted_line": "#827717",
    "ground": "#4e342e",
    "wedge": "#4e342e",
    "point": "#c51162",
}
_OTHER_COLOUR = "#2e7d32"


def overlay(image: NDArray[np.uint8], scene: Scene) -> Image.Image:
    """Elements with their ids, and texts as they were read, each joined to the element that it labels."""
    scale = _DIAGONAL / math.hypot(*image.shape[:2])
    scene = scene.scaled(scale)
    size = max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))
    faded = Image.blend(Image.fromarray(image).resize(size), Image.new("RGB", size, "white"), _FADE)
    picture = Image.new("RGB", (size[0] + 4 * _MARGIN, size[1] + _MARGIN), "white")
    picture.paste(faded)
    pen = ImageDraw.Draw(picture)
    for label in scene.labels:
        left, top, right, bottom = label.text.box
        pen.line([((left + right) / 2, (top + bottom) / 2), _anchor(label.element)], _TEXT_COLOUR)
    for element, name in element_ids(scene).items():
        colour = _BODY_COLOUR if element.kind in BODIES else _COLOURS.get(element.kind, _OTHER_COLOUR)
        _outline(pen, element, colour)
        _caption(pen, _anchor(element), name, colour)
    for text in scene.texts:
        pen.rectangle(text.box, outline=_TEXT_COLOUR)
        _caption(pen, (text.box[0], text.box[3]), text.text, _TEXT_COLOUR)
    return picture


def _outline(pen: ImageDraw.ImageDraw, element: Element, colour: str) -> None:
    if element.kind in ROUND:
        pen.circle(element.points[0], element.radius or _DOT, outline=colour, width=_STROKE)
    elif element.kind == "object":
        pen.rectangle(element.box, outline=colour, width=_STROKE)
    elif element.kind in ("block", "wedge"):
        pen.line([*element.points, element.points[0]], colour, _STROKE)
    else:
        pen.line(element.points, colour, _STROKE)
    if element.kind in DIRECTED:
        (x, y), (ux, uy) = element.points[1], unit(*element.points)
        barbs = [(x - _HEAD * (ux + side * uy), y - _HEAD * (uy - side * ux)) for side in (-0.5, 0.5)]
        pen.polygon([(x, y), *barbs], colour)


def _anchor(element: Element) -> Point:
    return element.points[1] if element.kind == "angle" else element.center


def _caption(pen: ImageDraw.ImageDraw, at: Point, words: str, colour: str) -> None:
    pen.text((at[0] + 2, at[1] + 1), words, colour, _font(), stroke_width=2, stroke_fill="white")


@cache
def _font() -> ImageFont.FreeTypeFont:
    """matplotlib's, without importing it."""
    path = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf")
    return ImageFont.truetype(str(path), 13)
