"""What a problem's own words rule out, however likely the taggers find it."""

import re
from collections.abc import Mapping
from dataclasses import replace

from nutsbolts.physics.answering.readings import Claim
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.mechanics.network import Slot
from nutsbolts.physics.mechanics.search import Derivation
from nutsbolts.physics.text.claims import OTHER, Ask, Implied, Role
from nutsbolts.physics.text.passage import Passage, dimension_name, sort_of
from nutsbolts.physics.text.quantities import Mention

_DIRECTION = re.compile(r"\b(north|south|east|west|left|right)(?:wards?)?\b", re.IGNORECASE)
_AXES = {"north", "south"}, {"east", "west"}, {"left", "right"}
_OFF_AXIS = re.compile(
    r"°|degree|angle|perpendicular|\bturn|across|sideways|vertical|\b(?:up|down)|(?:north|south)(?:east|west)",
    re.IGNORECASE,
)
_ON_AXIS = {"cross_distance": ("back_distance",), "cross_force": ("resistance",)}
_BESIDE = 10  # characters between a speed and its direction
_METRES = dimension_name(dimension("m"))
_LEVEL = re.compile(r" (?:horizontally|(?:along|across) (?:an?|the) (?:\w+,? )?(?:level|horizontal|flat))\b")
_HEIGHTS = "rise", "drop", "height"
_PATH = re.compile(r"\btotal distance|\bwhat distance (?:does|did|has)", re.IGNORECASE)
_FROM_START = re.compile(r"displacement|\bfrom\b", re.IGNORECASE)

_OTHER_WORLD = re.compile(
    r"\b[Oo]n (?:the surface of )?(?:Neptune|Uranus|Pluto|Titan|Europa|Io|Ceres|Ganymede"
    r"|(?:an?|another|the|some) (?:[\w-]+ ){0,2}(?:planet|asteroid|comet)|[Pp]lanet)\b"
)
_HOME = re.compile(r"\bearth", re.IGNORECASE)
_UNACCELERATED = re.compile(r"(?:\bnot|n't|\bno|\bzero|\bwithout) accelerat", re.IGNORECASE)
_BRAKING = re.compile(r"\bbrak|\bstop", re.IGNORECASE)
_ROUNDING = 1.1


def corrected(passage: Passage, claims: Mapping[Claim, float]) -> dict[Claim, float]:
    """The probability of a claim that is ruled out goes to the likeliest that may stand in its place."""
    kept = dict(claims)
    for claim in claims:
        if isinstance(claim, Implied) and is_ruled_out(passage, claim):
            del kept[claim]
        elif isinstance(claim, Role | Ask) and (measures := _instead(passage, claim)):
            rivals = (replace(claim, measure=measure) for measure in measures)
            unnamed = replace(claim, measure=OTHER, relative=False)
            heir = max(
                (rival for rival in rivals if rival in claims), key=claims.__getitem__, default=unnamed
            )
            kept[heir] = min(1.0, kept.get(heir, 0) + kept.pop(claim))
    return kept


def is_ruled_out(passage: Passage, claim: Implied) -> bool:
    """Nothing is at right angles on one axis, and nothing is lifted if its every length is level."""
    if claim.fact in ("lifted", "lowered"):
        lengths = [mention for mention in passage.mentions if sort_of(mention) == _METRES]
        return bool(lengths) and all(_is_level(passage, mention) for mention in lengths)
    return claim.fact == "perpendicular" and _has_one_axis(passage)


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


def _instead(passage: Passage, claim: Role | Ask) -> tuple[str, ...]:
    """The measures that it may be, if it can't be the one claimed."""
    if isinstance(claim, Ask):
        words = passage.plain[claim.question.start : claim.question.end]
        is_path = claim.measure == "displacement" and _PATH.search(words) and not _FROM_START.search(words)
        return ("total_distance", "distance") if is_path else ()
    if claim.measure in _ON_AXIS and _has_one_axis(passage):
        return _ON_AXIS[claim.measure]
    if claim.measure == "speed" and _has_one_axis(passage) and _runs_against_first(passage, claim.mention):
        return ("reverse_speed",)
    return ("distance", "range") if claim.measure in _HEIGHTS and _is_level(passage, claim.mention) else ()


def _is_level(passage: Passage, length: Mention) -> bool:
    """Not so in `thrown from a height of 20 m horizontally`."""
    is_origin = passage.plain.endswith((" of ", " from ", " height "), 0, length.start)
    return bool(_LEVEL.match(passage.plain, length.end)) and not is_origin


def _runs_against_first(passage: Passage, speed: Mention) -> bool:
    """In a collision, whether its direction is opposite to that of the first speed."""
    first = next(mention for mention in passage.mentions if sort_of(mention) == sort_of(speed))
    one, other = _directions(passage, first), _directions(passage, speed)
    collides = any(cue.name == "collides" for cue in passage.cues)
    return collides and len(one) == len(other) == 1 and one | other in _AXES


def _directions(passage: Passage, speed: Mention) -> set[str]:
    words = _DIRECTION.finditer(passage.plain)
    return {w[1].lower() for w in words if max(speed.start - w.end(), w.start() - speed.end) <= _BESIDE}


def _has_one_axis(passage: Passage) -> bool:
    """It names two opposite directions, and nothing points any other way."""
    named = {word.lower() for word in _DIRECTION.findall(passage.plain)}
    return named in _AXES and not _OFF_AXIS.search(passage.plain) and not passage.problem.figures
