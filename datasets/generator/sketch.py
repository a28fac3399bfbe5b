"""A figure before it is painted: marks to make, the parts and facts that they show, and notes to letter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from nutsbolts.datasets.generator.dice import Dice
from nutsbolts.datasets.generator.paints import Colour, Texture, darker
from nutsbolts.datasets.generator.plane import RIGHT, along, extent, unit, way_out
from nutsbolts.datasets.generator.styles import Style


class Layer(IntEnum):
    """The order of painting."""

    SCENERY = auto()
    SUPPORT = auto()
    LINK = auto()
    BODY = auto()
    FITTING = auto()
    MEASURE = auto()
    VECTOR = auto()
    DOT = auto()


class Trace(Enum):
    """What a mark adds to the scene's lines."""

    NOTHING = auto()
    LINES = auto()
    ARCS = auto()


@dataclass
class Mark:
    """A path that is filled, stroked or both. A filled one is closed, and hides what lies under it."""

    points: list[complex]
    layer: Layer
    trace: Trace
    colour: Colour | None
    width: float
    fill: Colour | None = None
    texture: Texture | None = None


@dataclass(eq=False)
class Part:
    """An element to be. `hull` is the outline that ropes and arrows meet, where that is not a circle."""

    kind: str
    points: list[complex]
    radius: float = 0.0
    name: str = ""
    hull: Sequence[complex] = ()

    @property
    def centre(self) -> complex:
        return along(*extent(self.hull or self.points), 0.5)

    def edge(self, direction: complex) -> complex:
        """Where the outline is, seen from the centre."""
        return (
            way_out(self.hull, self.centre, direction) if self.hull else self.centre + self.radius * direction
        )


class Spot(NamedTuple):
    """A place for a note: just beyond `at` in the direction `away`, or centred on it where that is zero."""

    at: complex
    away: complex = 0j


@dataclass
class Note:
    """A line of text, to be set on the first of its spots that is clear."""

    text: str
    spots: list[Spot]
    part: Part | None = None
    says: Sequence[tuple[str, str]] = ()
    """The `symbol` and `value` that it gives its part."""
    vector: bool = False
    colour: Colour | None = None
    baseline: complex | None = None
    size: float = 1.0
    """In ems."""
    clears: bool = False
    """Whether it blanks the line that it sits on."""


@dataclass
class Sketch:
    dice: Dice
    style: Style
    marks: list[Mark] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    facts: list[tuple[str, tuple[Part | str, ...]]] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    legend: list[Note] = field(default_factory=list)
    givens: list[str] = field(default_factory=list)
    symbols: set[str] = field(default_factory=set)

    def stroke(
        self,
        points: Sequence[complex],
        layer: Layer,
        colour: Colour | None = None,
        width: float | None = None,
        trace: Trace = Trace.LINES,
    ) -> None:
        self.marks.append(
            Mark(list(points), layer, trace, colour or self.style.ink, width or self.style.line)
        )

    def patch(
        self,
        points: Sequence[complex],
        layer: Layer,
        fill: Colour,
        texture: Texture | None = None,
        trace: Trace = Trace.NOTHING,
    ) -> None:
        """A filled shape with no outline."""
        self.marks.append(Mark(list(points), layer, trace, None, 0.0, fill, texture))

    def shape(
        self,
        points: Sequence[complex],
        layer: Layer,
        fill: Colour,
        texture: Texture | None = None,
        trace: Trace = Trace.LINES,
    ) -> None:
        """A filled shape, outlined as the style has it."""
        self.marks.append(
            Mark(list(points), layer, trace, self.outline(fill), self.style.line, fill, texture)
        )

    def outline(self, fill: Colour) -> Colour:
        return self.style.ink if self.style.outlined else darker(fill, 0.45)

    def add(self, part: Part) -> Part:
        self.parts.append(part)
        return part

    def fact(self, predicate: str, *arguments: Part | str) -> None:
        self.facts.append((predicate, arguments))

    def extent(self) -> tuple[complex, complex]:
        return extent(point for mark in self.marks for point in mark.points)

    def move(self, place: Callable[[complex], complex]) -> None:
        """Shift, turn, mirror or scale everything."""
        origin = place(0)
        scale = abs(place(RIGHT) - origin)
        for mark in self.marks:
            mark.points, mark.width = list(map(place, mark.points)), mark.width * scale
            if texture := mark.texture:
                mark.texture = Texture(texture.tile, list(map(place, texture.anchors)), texture.repeats)
        for part in self.parts:
            part.points, part.hull = list(map(place, part.points)), list(map(place, part.hull))
            part.radius *= scale
        for note in self.notes:
            note.spots = [Spot(place(at), unit(place(away) - origin)) for at, away in note.spots]
            note.baseline = note.baseline and unit(place(note.baseline) - origin)

    def absorb(self, other: "Sketch") -> None:
        self.marks += other.marks
        self.parts += other.parts
        self.facts += other.facts
        self.notes += other.notes
