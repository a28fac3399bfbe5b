"""The grouping rules of the `high_level` stage, and the kinds that each can propose."""

from collections.abc import Callable

from nutsbolts.physics.diagram.high_level.angle import angle
from nutsbolts.physics.diagram.high_level.arrow import arrow
from nutsbolts.physics.diagram.high_level.coordinate_system import coordinate_system
from nutsbolts.physics.diagram.high_level.dimension import dimension
from nutsbolts.physics.diagram.high_level.dotted_line import dotted_line
from nutsbolts.physics.diagram.high_level.ground import ground
from nutsbolts.physics.diagram.high_level.point import point
from nutsbolts.physics.diagram.high_level.pulley import pulley
from nutsbolts.physics.diagram.high_level.rope import rope
from nutsbolts.physics.diagram.high_level.spring import spring
from nutsbolts.physics.diagram.high_level.wedge import wedge
from nutsbolts.physics.scene import Element

KINDS: dict[Callable[..., dict[Element, float]], frozenset[str]] = {
    arrow: frozenset({"arrow"}),
    dotted_line: frozenset({"dotted_line"}),
    ground: frozenset({"ground"}),
    coordinate_system: frozenset({"axis"}),
    wedge: frozenset({"wedge"}),
    pulley: frozenset({"pulley"}),
    dimension: frozenset({"dimension"}),
    angle: frozenset({"angle"}),
    rope: frozenset({"rope"}),
    spring: frozenset({"spring"}),
    point: frozenset({"point"}),
}
