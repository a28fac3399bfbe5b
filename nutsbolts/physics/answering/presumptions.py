"""What a derivation may not take for granted, given the problem's own words."""

import re
from collections.abc import Callable
from typing import NamedTuple

from nutsbolts.physics.answering.solved_readings import Solved
from nutsbolts.physics.mechanics.network import Slot
from nutsbolts.physics.text.entities import is_mass

_ROUNDING = 1.1
_TO_THE_TOP = re.compile(
    r"\b(?:to|at|reach\w*) (?:its|the) (?:highest point|maximum height|peak|apex|top of its)"
)


class _Presumption(NamedTuple):
    """A derivation that `makes` it is dropped if the text has the `words`, which deny it."""

    words: str
    makes: Callable[[Solved], bool]


def _by(*laws: str) -> Callable[[Solved], bool]:
    return lambda solved: any(link.instance.law.name in laws for link in solved.derivation.links)


def _given(solved: Solved, *predicates: str) -> int:
    return sum(said.predicate in predicates for said in solved.needed)


def _takes_earths_gravity(solved: Solved) -> bool:
    derivation = solved.derivation
    standard = derivation.network.book.constant("gravity")
    return any(
        link.instance.law.name == "Standard gravity" and derivation.values.get(link.target) == standard
        for link in derivation.links
    )


def _slows_past_rest(solved: Solved) -> bool:
    """The given deceleration goes on for longer than it takes to lose the given speed."""
    derivation = solved.derivation
    slots = Slot(0, "speed", "initial"), Slot(0, "deceleration"), Slot(0, "time")
    variables = [derivation.network.index(slot) for slot in slots]
    if not derivation.givens.issuperset(variables):
        return False
    speed, deceleration, time = (abs(derivation.values[variable]) for variable in variables)
    return deceleration * time > _ROUNDING * speed


def _lessens_gravity_twice(solved: Solved) -> bool:
    elsewhere = any(s.predicate == "near" and s.arguments[1] != "earth" for s in solved.needed)
    return elsewhere and any(s.predicate == "scaled" and s.arguments[1] == "gravity" for s in solved.needed)


def _weighs_one_of_two(solved: Solved) -> bool:
    masses = sum(map(is_mass, solved.beliefs.passage.mentions))
    return masses > _given(solved, "mass", "load_mass") == 1


def _goes_one_way(solved: Solved) -> bool:
    return solved.reading.asked.predicate == "average_speed" and not _given(solved, "back_distance")


def _takes_whole_for_piece(solved: Solved) -> bool:
    """It uses the mass that the text gives first, which is that of all the pieces together."""
    masses = [mention.amount for mention in solved.beliefs.passage.mentions if is_mass(mention)]
    used = [said.amount for said in solved.needed if said.predicate == "mass"]
    return len(masses) == len(used) == 2 and _by("Conservation of momentum")(solved)


_PRESUMPTIONS = (
    _Presumption(r"(?:\bnot|n't|\bno|\bzero|\bwithout) accelerat", _by("It comes to rest")),
    _Presumption(r"\bbrak|\bstop", _slows_past_rest),
    _Presumption(
        r"^(?!.*\bearth).*\bon (?:the surface of )?(?:Neptune|Uranus|Pluto|Titan|Europa|Io|Ceres|Ganymede"
        r"|(?:an?|another|the|some) (?:[\w-]+ ){0,2}(?:planet|asteroid|comet)|planet)\b",
        _takes_earths_gravity,
    ),
    _Presumption(
        r"= \(?-?(?:[bck]|[\d.]+) ?v\b|\bproportional to (?:\w+ ){1,4}(?:speed|velocity)",
        _by("Constant acceleration", "Free flight"),
    ),
    _Presumption(
        r"\b(?:splash|echo|sound)\b.*\bhear|\bhear.*\b(?:splash|echo|sound)\b",
        lambda solved: _by("Free flight")(solved) and bool(_given(solved, "time")),
    ),
    _Presumption(
        r"\b(?:block|box|crate|book|mass)\b[^?]{0,40} on top of (?:an?|another|the first)\b",
        _weighs_one_of_two,
    ),
    _Presumption(
        r"\band back\b|\bround[- ]trip|\bone (?:\w+ )?(?:lap|revolution)\b.*average velocity", _goes_one_way
    ),
    _Presumption(
        r"\d k?g\b.*\b(?:explodes|bursts|splits|breaks)\b(?: \w+){0,3} into\b.*\d k?g\b",
        _takes_whole_for_piece,
    ),
)


def presumes_too_much(solved: Solved) -> bool:
    """Whether it takes for granted what the words deny, such as the Earth's gravity on another world.

    The problem is then likely to be beyond the laws, so its other readings gain nothing.
    """
    text = solved.beliefs.passage.plain
    return any(each.makes(solved) and re.search(each.words, text, re.IGNORECASE) for each in _PRESUMPTIONS)


def misreads(solved: Solved) -> bool:
    """Whether it is ruled out in favour of the other readings."""
    question = solved.question
    to_the_top = _TO_THE_TOP.search(solved.beliefs.passage.plain, question.start, question.end)
    lands = _by("It lands at the height of its start")
    return bool(to_the_top and lands(solved)) or _lessens_gravity_twice(solved)
