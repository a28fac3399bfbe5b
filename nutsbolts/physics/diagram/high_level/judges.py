"""Rules that judge high-level candidates. Each abstains on the kinds that it knows nothing of."""

from collections.abc import Sequence

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.high_level.angle import arc_between
from nutsbolts.physics.diagram.high_level.evidence import edge_share, ink_share
from nutsbolts.physics.diagram.high_level.stems import stem_of
from nutsbolts.physics.scene import DIRECTED, Element

_HEADLESS = frozenset({"rope", "dotted_line", "ground"})
_DASHED_SHARES = 0.15, 0.95


def arrowhead_at_tip(figure: Figure, candidates: Sequence[Element]) -> list[float | None]:
    """An arrow or an axis has a head at its tip. A rope, a dotted line or a ground has none."""

    def vote(element: Element) -> float | None:
        if element.kind not in DIRECTED | _HEADLESS:
            return None
        tail, tip = (head.score for head in stem_of(figure, element).heads)
        return tip if element.kind in DIRECTED else 1 - max(tail, tip)

    return [vote(element) for element in candidates]


def ink_along(figure: Figure, candidates: Sequence[Element]) -> list[float | None]:
    """A rope or a ground is drawn all along, a dotted line in part, and an angle has its arc."""

    def vote(element: Element) -> float | None:
        match element.kind:
            case "rope" | "ground" | "arrow" | "axis":
                return edge_share(figure, *element.points) ** 2
            case "dotted_line":
                return float(_DASHED_SHARES[0] <= ink_share(stem_of(figure, element)) <= _DASHED_SHARES[1])
            case "angle":
                return arc_between(figure, element)[0] ** 2
        return None

    return [vote(element) for element in candidates]
