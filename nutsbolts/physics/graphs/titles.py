"""The units of a graph's axes."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from nutsbolts.physics.arrangement.labels import read_quantity
from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.text.crops import line_crop, page, zoomed
from nutsbolts.physics.diagram.text.marks import Boxes, dark_marks, enclosing
from nutsbolts.physics.diagram.text.reader import read_lines
from nutsbolts.physics.graphs.axes import Scale
from nutsbolts.physics.scene import Text

_UNIT = re.compile(r"[(,] ?([^(),]{1,12})\)?$|^\w ?/ ?(\S.{0,10})$|\bin (\S{1,12})$")
_MISREAD = {"S": "s", "mls": "m/s", "mis": "m/s", "m/S": "m/s", "n": "N", "M": "m"}
_NEAR = 4  # heights of type between an axis's numbers and its title


def unit_across(texts: Iterable[Text], across: Scale, up: Scale) -> str | None:
    """That of the numbers themselves, or of a title below the plot or past the end of the numbers."""
    row, reach = across.ticks[0].box[1], _NEAR * across.type_height
    floor, middle = max(row, up.places[-1]), np.mean(across.places)
    titles = [t.text for t in texts if row - reach < t.box[1] < floor + reach and t.box[2] > middle]
    return _first_unit([*_own_units(across), *titles])


def unit_up(figure: Figure, texts: Iterable[Text], up: Scale) -> str | None:
    """That of the numbers themselves, or of a title above or beside them, which may be on its side."""
    column, reach = max(tick.box[2] for tick in up.ticks), _NEAR * up.type_height
    titles = [t.text for t in texts if t.box[0] < column + reach / 2 and t.box[3] < up.places[-1]]
    return _first_unit([*_own_units(up), *titles]) or _first_unit(_sideways_title(figure, up))


def _own_units(scale: Scale) -> list[str]:
    units = [tick.unit for tick in scale.ticks]
    return [f"({unit})" for unit in units if unit and 2 * units.count(unit) > len(units)]


def _first_unit(titles: Iterable[str]) -> str | None:
    """
    >>> _first_unit(["Speed", "F(x) (kN)"]), _first_unit(["v / m s^-1"]), _first_unit(["U(x)"])
    ('kN', 'm*s^-1', None)
    """
    for found in filter(None, map(_UNIT.search, titles)):
        spelt = found[found.lastindex or 0]
        if spelt != "t" and (one := read_quantity(f"1 {_MISREAD.get(spelt, spelt)}")):
            return one.unit
    return None


def _sideways_title(figure: Figure, up: Scale) -> Iterator[str]:
    """The readings, likeliest first, of the marks left of the numbers, from the bottom to the top."""
    boxes, edge = dark_marks(figure).boxes, min(tick.box[0] for tick in up.ticks)
    beside = boxes[(boxes[:, 2] < edge) & (boxes[:, 0] > edge - _NEAR * up.type_height)]
    if not len(beside):
        return
    gray, zoom = page(figure)
    left, top, right, bottom = zoomed(enclosing(_fullest_column(beside)), zoom)
    turned = np.ascontiguousarray(np.rot90(gray, -1))
    (chances,) = read_lines([line_crop(turned, (len(gray) - bottom, left, len(gray) - top, right))])
    yield from chances


def _fullest_column(marks: Boxes) -> Boxes:
    overlaps = (marks[:, None, 0] < marks[:, 2]) & (marks[:, 0] < marks[:, None, 2])
    return np.asarray(marks[overlaps[overlaps.sum(1).argmax()]])
