"""What a derivation may not take for granted, given the problem's own words."""

import re

from nutsbolts.physics.mechanics.network import Slot
from nutsbolts.physics.mechanics.search import Derivation
from nutsbolts.physics.text.passage import Passage

_OTHER_WORLD = re.compile(
    r"\b[Oo]n (?:the surface of )?(?:Neptune|Uranus|Pluto|Titan|Europa|Io|Ceres|Ganymede"
    r"|(?:an?|another|the|some) (?:[\w-]+ ){0,2}(?:planet|asteroid|comet)|[Pp]lanet)\b"
)
_HOME = re.compile(r"\bearth", re.IGNORECASE)
_UNACCELERATED = re.compile(r"(?:\bnot|n't|\bno|\bzero|\bwithout) accelerat", re.IGNORECASE)
_BRAKING = re.compile(r"\bbrak|\bstop", re.IGNORECASE)
_ROUNDING = 1.1


def presumes_too_much(passage: Passage, derivation: Derivation) -> bool:
    """Whether it takes the Earth's gravity on another world, or gets wrong whether a body stops."""
    laws, text = {link.instance.law.name for link in derivation.links}, passage.plain
    if "It comes to rest" in laws and _UNACCELERATED.search(text):
        return True
    if _BRAKING.search(text) and _slows_past_rest(derivation):
        return True
    standard = derivation.network.book.constant("gravity")
    earthly = any(
        link.instance.law.name == "Standard gravity" and derivation.values.get(link.target) == standard
        for link in derivation.links
    )
    return earthly and bool(_OTHER_WORLD.search(text)) and not _HOME.search(text)


def _slows_past_rest(derivation: Derivation) -> bool:
    """The given deceleration goes on for longer than it takes to lose the given speed."""
    slots = Slot(0, "speed", "initial"), Slot(0, "deceleration"), Slot(0, "time")
    variables = [derivation.network.index(slot) for slot in slots]
    if not derivation.givens.issuperset(variables):
        return False
    speed, deceleration, time = (abs(derivation.values[variable]) for variable in variables)
    return deceleration * time > _ROUNDING * speed
