"""Choosing among rival elements, of which some may not exist."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from nutsbolts.physics.contact import box_gap
from nutsbolts.physics.diagram.figure import WORKING_DIAGONAL
from nutsbolts.physics.matching import element_cost
from nutsbolts.physics.scene import Element

_SHARPNESS = 3
_DUPLICATE_COST = 0.8
_NEGLIGIBLE = 0.01
_MAX_RIVALS = 10


@lru_cache(maxsize=8192)
def duplicates(a: Element, b: Element) -> bool:
    """Whether two candidates are readings of one drawn thing."""
    if a.kind != b.kind and box_gap(a.box, b.box):
        return False
    return min(element_cost(a, b, WORKING_DIAGONAL), element_cost(b, a, WORKING_DIAGONAL)) < _DUPLICATE_COST


def chances(claims: Mapping[Element, float], support: Callable[[Element], float]) -> dict[Element, float]:
    """The chance that each claim, if its element exists, beats every rival whose element exists too.

    Two duplicates are not both true, so neither is the other's rival. Negligible claims are left out.

    >>> near, far = Element("point", ((0, 0),)), Element("point", ((90, 0),))
    >>> [round(chances({near: 0.9, far: 0.3}, {near: s, far: 1.0}.get)[far], 2) for s in (1.0, 0.1)]
    [0.04, 0.9]
    """
    ranked = sorted(((e, c) for e, c in claims.items() if c > _NEGLIGIBLE), key=lambda claim: -claim[1])
    strong = [(element, claim**_SHARPNESS, support(element)) for element, claim in ranked[:_MAX_RIVALS]]
    found = {}
    for element, strength, _ in strong:
        chance = 1.0
        for rival, against, exists in strong:
            if rival is not element and not duplicates(element, rival):
                chance *= 1 - exists * against / (against + strength)
        found[element] = chance
    return found
