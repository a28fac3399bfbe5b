"""The legs of a trip, from a text that tells them in order."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from nutsbolts.physics.language.statements import Quantity, Statement
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.mechanics.trips import Leg
from nutsbolts.physics.text.passage import Passage
from nutsbolts.physics.text.quantities import Mention

_MOST_LEGS = 8
_UNITS = {"distance": "m", "time": "s", "speed": "m/s", "acceleration": "m/s^2"}
_NEXT = re.compile(
    r"\b(?:then|after (?:which|that|this)|afterwards?|followed by|finally|next,|for the next"
    r"|before (?=\w+ing\b)|and (?=returns|(?:\w+s )?back\b|another|a further))",
    re.IGNORECASE,
)
_SLOWS = re.compile(r"decelerat|\bslow|\bbrak|opposite to the motion", re.IGNORECASE)
_GAINS = re.compile(r"accelerat|\bspeed(?:s|ing) up|\bgains? speed", re.IGNORECASE)
_FROM_REST = re.compile(r"\b(?:from|initially at) (?:rest|a stand)", re.IGNORECASE)
_TO_REST = re.compile(
    r"\bto (?:an? )?(?:\w+ )?(?:rest|stop|halt|standstill)|\buntil \w+ stops|\bstopping", re.IGNORECASE
)
_PAUSES = re.compile(r"\b(?:rests|waits|stops|pauses|stands|stationary|at rest)\b", re.IGNORECASE)
_RETRACES = re.compile(r"\breturns?\b|\bback\b", re.IGNORECASE)
_REVERSES = re.compile(
    r"\bback(?:wards?)?\b|\breturn|opposite direction|\brevers|\bturns a?round", re.IGNORECASE
)
_WAYS = {"east": 1, "right": 1, "forward": 1, "west": -1, "left": -1, "north": 1j, "south": -1j}
_WAY = re.compile(rf"\b({'|'.join(_WAYS)})(?:wards?)?\b", re.IGNORECASE)
_FOREIGN = re.compile(
    r"(?:north|south)-?(?:east|west)|\bturns? (?:to the )?(?:left|right)|\bt =|\b(?:falls?|thrown|dropped"
    r"|circ\w+|up(?:wards?|hill)?|down(?:wards?|hill)?|\w*stream|incline|slope|half|twice"
    r"|remain(?:der|ing)|rest of|ahead|behind|while|meanwhile|total|reaction)\b",
    re.IGNORECASE,
)
"""Words of free flight, of a second body, or of amounts that belong to no one leg."""
_IDIOMS = re.compile(r"\b(?:speed\w*|slow\w*) (?:up|down)|\bdown (?:an?|the)\b")


def legs_of(passage: Passage, end: int) -> list[Leg]:
    """Of the text up to `end`. Raises Unsolved unless it has several, and each amount has a place in one."""
    plain = passage.plain[:end]
    mentions = [mention for mention in passage.mentions if mention.start < end]
    if _FOREIGN.search(_IDIOMS.sub("", plain)) or not all(map(_measure, mentions)):
        raise Unsolved("it is not only a trip")
    starts = [0]
    for joint in _NEXT.finditer(plain):
        if any(starts[-1] <= mention.start < joint.start() for mention in mentions):
            starts.append(joint.start())
    spans = [(a, b) for a, b in pairwise([*starts, end])]
    if not 2 <= len(spans) <= _MOST_LEGS:
        raise Unsolved("the trip has no legs")
    legs: list[Leg] = []
    for start, stop in spans:
        own = [mention for mention in mentions if start <= mention.start < stop]
        legs.append(_leg(plain[start:stop], own, legs))
    return legs


def _measure(mention: Mention) -> str | None:
    unit = mention.amount.unit if isinstance(mention.amount, Quantity) else ""
    return next((name for name, own in _UNITS.items() if dimension(own) == dimension(unit)), None)


def _leg(words: str, mentions: Sequence[Mention], earlier: Sequence[Leg]) -> Leg:
    name, measures = f"leg_{len(earlier) + 1}", [_measure(mention) for mention in mentions]
    steady = not (
        _SLOWS.search(words) or _GAINS.search(words) or _FROM_REST.search(words) or _TO_REST.search(words)
    )
    steady = steady and "acceleration" not in measures
    statements = [*_amounts(name, words, mentions, steady)]
    statements += [Statement("from_rest", (name,))] * bool(_FROM_REST.search(words))
    statements += [Statement("to_rest", (name,))] * bool(_TO_REST.search(words))
    if steady and measures == ["time"] and _PAUSES.search(words):
        statements.append(Statement("distance", (name, Quantity(0, "m"))))
    elif (
        steady
        and len(earlier) == 1
        and len(measures) == 1
        and "distance" not in measures
        and _RETRACES.search(words)
    ):
        outward = [said.amount for said in earlier[0].statements if said.predicate == "distance"]
        statements += [Statement("distance", (name, length)) for length in outward if length]
    if not statements or len(statements) > (2 if steady else 3):
        raise Unsolved(f"the amounts of {name} are not those of one motion")
    return Leg(name, tuple(statements), steady, _way(words, earlier[-1].way if earlier else 1))


def _amounts(name: str, words: str, mentions: Sequence[Mention], steady: bool) -> Iterator[Statement]:
    speeds = [mention for mention in mentions if _measure(mention) == "speed"]
    if steady:
        states = ["now"]
    elif len(speeds) == 1:
        ends_at_it = re.search(r"\b(?:to|reach\w*|until)\b(?: [a-z]+){0,4} [\d.]+ ?\w+/", words)
        states = ["final" if ends_at_it and not _TO_REST.search(words) else "initial"]
    else:
        states = ["initial", "final"]
    others = [_measure(mention) for mention in mentions if mention not in speeds]
    if len(speeds) > len(states) or len({*others}) < len(others):
        raise Unsolved(f"{name} has two amounts of one kind")
    for mention in mentions:
        measure, amount = _measure(mention), mention.amount
        if mention in speeds:
            yield Statement("speed", (name, states[speeds.index(mention)], amount))
        elif (
            measure == "acceleration"
            and isinstance(amount, Quantity)
            and (_SLOWS.search(words) or _TO_REST.search(words))
        ):
            yield Statement("deceleration", (name, Quantity(abs(amount.value), amount.unit)))
        elif measure:
            yield Statement(measure, (name, amount))


def _way(words: str, last: complex) -> complex:
    named = {_WAYS[way.lower()] for way in _WAY.findall(words)}
    if len(named) > 1:
        raise Unsolved("a leg has two directions")
    return named.pop() if named else -last if _REVERSES.search(words) else last
