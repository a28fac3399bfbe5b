"""When two line candidates are duplicates."""

import math

from nutsbolts.physics.geometry import project
from nutsbolts.physics.scene import Element

_END_NEAR = 7.0
_END_SHARE = 0.1
_FARTHEST_END = 40.0
_SIDE_NEAR = 3.0


def same_line(a: Element, b: Element) -> bool:
    """Whether two lines, or two arcs, follow one stroke and end in nearly the same places."""
    ax, bx = a.points[0][0] + a.points[-1][0], b.points[0][0] + b.points[-1][0]
    if abs(ax - bx) > 2 * _FARTHEST_END or a.kind != b.kind:
        return False
    reach = min(_FARTHEST_END, max(_END_NEAR, _END_SHARE * min(a.length, b.length)))
    if not any(max(map(math.dist, a.points, way)) <= reach for way in (b.points, b.points[::-1])):
        return False
    shorter, longer = sorted((a, b), key=lambda line: (line.length, line.points))
    return a.kind == "arc" or all(
        abs(project(end, *longer.points)[1]) <= _SIDE_NEAR for end in shorter.points
    )
