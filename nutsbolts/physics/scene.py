"""What a diagram holds: elements, texts, the labels that join them, and literals."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from nutsbolts.physics.geometry import Box, Point, bounds, box_center, heading, turn

BODIES = frozenset({"block", "ball", "rod", "object"})
DIRECTED = frozenset({"arrow", "axis"})
SEGMENTS = DIRECTED | {"dotted_line", "dimension", "ground", "rope", "spring", "rod", "line"}
ROUND = frozenset({"pulley", "ball", "point", "corner"})
LOW_LEVEL = frozenset({"line", "arc", "corner"})
HIGH_LEVEL = (SEGMENTS | ROUND | {"angle", "wedge"}) - BODIES - LOW_LEVEL

_CARDINAL_TOLERANCE = 10
_CARDINALS = {"right": 0, "up": 90, "left": 180, "down": 270}
_QUADRANTS = ("up_right", "up_left", "down_left", "down_right")

WORDS = frozenset({"horizontal", "vertical", *_CARDINALS, *_QUADRANTS})
MOTIONS = ("velocity", "acceleration", "displacement", "momentum")
RELATIONS = ("acts_on", "motion_of", "rests_on", "touches", "attached", "between")
PREDICATES = ("body", "force", *MOTIONS, "direction", *RELATIONS, "symbol", "value")
SYMMETRIC_FROM = {"touches": 0, "between": 1}
"""The position from which a predicate's arguments may come in any order."""


@dataclass(frozen=True)
class Element:
    """A drawn thing, in pixels of the image as displayed.

    `points` holds a segment's two ends (tail first), a polygon's corners, a round thing's centre, an
    object's top left and bottom right, an angle's ray, vertex and ray, or an arc's start, middle and end.
    """

    kind: str
    points: tuple[Point, ...]
    radius: float = 0.0
    name: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "points", tuple((float(x), float(y)) for x, y in self.points))
        object.__setattr__(self, "radius", float(self.radius))

    @cached_property
    def box(self) -> Box:
        left, top, right, bottom = bounds(self.points)
        return left - self.radius, top - self.radius, right + self.radius, bottom + self.radius

    @property
    def center(self) -> Point:
        return box_center(self.box)

    @property
    def length(self) -> float:
        """From the first point to the last."""
        return math.dist(self.points[0], self.points[-1])

    @property
    def heading(self) -> float:
        """From the first point to the last, in degrees anticlockwise from right."""
        return heading(self.points[0], self.points[-1])

    def scaled(self, by: float) -> "Element":
        return replace(self, points=tuple((x * by, y * by) for x, y in self.points), radius=self.radius * by)


@dataclass(frozen=True)
class Text:
    """One line of text, with the box tight round its ink."""

    text: str
    box: Box

    def __post_init__(self) -> None:
        object.__setattr__(self, "box", tuple(map(float, self.box)))

    def scaled(self, by: float) -> "Text":
        left, top, right, bottom = self.box
        return Text(self.text, (left * by, top * by, right * by, bottom * by))


@dataclass(frozen=True)
class Label:
    """A text, and the element that it names or measures."""

    text: Text
    element: Element

    def scaled(self, by: float) -> "Label":
        return Label(self.text.scaled(by), self.element.scaled(by))


@dataclass(frozen=True)
class Literal:
    """A predicate of elements and words, such as `direction(arrow, "up")`."""

    predicate: str
    arguments: tuple[Element | str, ...]

    @property
    def elements(self) -> tuple[Element, ...]:
        return tuple(argument for argument in self.arguments if isinstance(argument, Element))

    def scaled(self, by: float) -> "Literal":
        return Literal(
            self.predicate, tuple(a if isinstance(a, str) else a.scaled(by) for a in self.arguments)
        )


@dataclass(frozen=True)
class Scene:
    """One diagram. `lines` and `corners` are None where nobody has recorded them."""

    size: tuple[int, int]
    elements: tuple[Element, ...] = ()
    texts: tuple[Text, ...] = ()
    labels: tuple[Label, ...] = ()
    literals: tuple[Literal, ...] = ()
    lines: tuple[Element, ...] | None = None
    corners: tuple[Element, ...] | None = None

    def scaled(self, by: float) -> "Scene":
        return Scene(
            size=(round(self.size[0] * by), round(self.size[1] * by)),
            elements=tuple(element.scaled(by) for element in self.elements),
            texts=tuple(text.scaled(by) for text in self.texts),
            labels=tuple(label.scaled(by) for label in self.labels),
            literals=tuple(literal.scaled(by) for literal in self.literals),
            lines=self.lines and tuple(line.scaled(by) for line in self.lines),
            corners=self.corners and tuple(corner.scaled(by) for corner in self.corners),
        )


def direction(arrow: Element) -> str:
    """The word for where an arrow points.

    >>> direction(Element("arrow", ((0, 0), (10, -1)))), direction(Element("arrow", ((0, 0), (10, -9))))
    ('right', 'up_right')
    """
    for word, degrees in _CARDINALS.items():
        if turn(arrow.heading, degrees) <= _CARDINAL_TOLERANCE:
            return word
    return _QUADRANTS[int(arrow.heading // 90)]
