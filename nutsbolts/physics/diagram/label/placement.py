"""Where each kind of element has its label, and how far a text lies from that place."""

import math

from nutsbolts.physics.contact import along, box_distance, closeness, contains, gap_to_box
from nutsbolts.physics.geometry import Point, box_center, heading, turn
from nutsbolts.physics.matching import bisector
from nutsbolts.physics.meaning import UNSUITED, fit
from nutsbolts.physics.scene import Element, Text

_REACH = 22
_REACH_PER_HEIGHT = 0.6
_HEIGHTS = (12, 50)
_OPENING_SLACK = 8  # degrees

# Each is pixels added to a text's gap per pixel of its distance from the usual place.
_FROM_TIP = {"arrow": 0.12, "axis": 0.5}
_FROM_MIDDLE = {"dimension": 0.25, "rope": 0.08, "rod": 0.05, "spring": 0.1}
_FROM_ARC = 0.5
_BEHIND_TAIL = 0.08
_MOST_ADDED = 25
# Each is pixels added outright.
_OUTSIDE = {"block": 8, "ball": 8, "pulley": 6, "wedge": 15, "object": 10}
_IN_LARGE = {"object": 10, "wedge": 15}
_OUTSIDE_OPENING = 15


def height(text: Text) -> float:
    """The size of a text's letters, whichever way it runs."""
    left, top, right, bottom = text.box
    size = bottom - top if len(text.text) < 3 else min(right - left, bottom - top)
    return min(max(size, _HEIGHTS[0]), _HEIGHTS[1])


def reach(text: Text) -> float:
    """How far a label commonly stands from its element."""
    return _REACH + _REACH_PER_HEIGHT * height(text)


def in_opening(angle: Element, point: Point) -> bool:
    first, vertex, second = angle.points
    opening = turn(heading(vertex, first), heading(vertex, second))
    return turn(heading(vertex, point), bisector(angle)) <= opening / 2 + _OPENING_SLACK


def arc_middle(angle: Element) -> Point:
    first, vertex, second = angle.points
    radius = min(math.dist(vertex, first), math.dist(vertex, second))
    towards = math.radians(bisector(angle))
    return vertex[0] + radius * math.cos(towards), vertex[1] - radius * math.sin(towards)


def offset(text: Text, element: Element) -> float:
    """The gap from a text to an element, lengthened where the text is not at the usual place."""
    kind, box, center = element.kind, text.box, box_center(text.box)
    if kind == "angle":
        spoke = Element("line", (element.points[1], arc_middle(element)))
        gap = gap_to_box(spoke, box)
        return _FROM_ARC * gap if in_opening(element, center) else gap + _OUTSIDE_OPENING
    gap = gap_to_box(element, box)
    ends = element.points[0], element.points[-1]
    if kind == "axis":
        return gap + min(2 * _MOST_ADDED, _FROM_TIP[kind] * (box_distance(box, ends[1]) - gap))
    if kind == "arrow":
        tail, tip = (math.dist(center, end) for end in ends)
        from_tip = _FROM_TIP[kind] * (box_distance(box, ends[1]) - gap) + _BEHIND_TAIL * max(0.0, tip - tail)
        return gap + min(_MOST_ADDED / 2, from_tip)
    if kind in _FROM_MIDDLE:
        return gap + min(_MOST_ADDED, _FROM_MIDDLE[kind] * (box_distance(box, along(ends, 0.5)) - gap))
    return gap + (_IN_LARGE if contains(element, center) else _OUTSIDE).get(kind, 0)


def suggests(text: Text, element: Element) -> float:
    """How strongly a text of this content, at this place, is evidence that the element exists.

    >>> arrow = Element("arrow", ((0, 50), (100, 50)))
    >>> [round(suggests(Text(words, (85, 25, 100, 45)), arrow), 1) for words in ("F", "30°")]
    [1.0, 0.0]
    """
    suited = fit(text.text, element.kind)
    return suited * closeness(offset(text, element), reach(text)) if suited > UNSUITED else 0.0
