"""The values that the prose around a formula states, in numbers, symbols or words."""

import re
from typing import NamedTuple

import sympy

from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.language.units import dimension, size
from nutsbolts.physics.mechanics.calculus_laws import NOTATION, Vector
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.text.formulas import leaves, read_formula
from nutsbolts.physics.text.functions.definitions import LETTERS, NOUN
from nutsbolts.physics.text.functions.symbolic import stated_unit, vector
from nutsbolts.physics.text.quantities import Mention, symbols, with_units
from nutsbolts.physics.text.quantities.mention import before
from nutsbolts.physics.text.quantities.number_words import in_words

_MAX_READINGS = 40
_REACH = 120
_ZERO = (sympy.S.Zero,)
_BY_DIMENSION = (
    "time position velocity acceleration force momentum kinetic_energy power angle angular_velocity "
    "angular_acceleration angular_momentum mass inertia"
)
_ENERGIES = "kinetic_energy", "potential_energy", "mechanical_energy", "work", "torque"
_EQUATION = re.compile(
    r"(?<![\w/^])(?P<letter>[^\W\d_])(?:_?(?P<index>[\dxyifo]))?(?:\((?P<at>[\d.]+)(?: s)?\))? = "
)
_CONTINUED = re.compile(r" (?:to|and) (?=-?\d[\d.]*(?:[.,?]|$| (?:is|seconds?)\b))")
BACKWARDS = re.compile(
    r",? (?:and is |directed )?(?:in|along) the (?:negative |-)| to the left| in the opposite"
)
_ZEROS = {
    "velocity": r"\b(?:rest|stop(?:s|ped)?|stationary|not moving|turns? (?:a?round|back)|turning point"
    r"|(?:reverses?|changes?) (?:its )?direction)\b",
    "position": r"(?<!about the )\borigin\b|\b(?:hits?|reach(?:es)?|strikes?) the ground|(?<=[a-z] )O\b",
    "force": r"\bequilibrium\b",
}
_EXCEPTED = re.compile(r"(?:other than|except|apart from|besides) (?:at |when )?\w = $")
_IS_ZERO = re.compile(r"(?: [\w']+){0,7}? (?:zero|vanish)")
_EXTREME = re.compile(
    r"\b(?:(?P<most>maximum|greatest|largest|highest|farthest|furthest)|minimum|least|lowest)\b"
)
_BODY_LETTER = re.compile(r"\bAn? (?:(?!of |mass |radius |speed |velocity |distance )[a-z]+ ){1,3}([A-Z])\b")
"""The `S` of `A sled S` is a name, and so `the speed of S` states no speed."""
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5}
_NTH_SECOND = re.compile(rf"\b({'|'.join(_ORDINALS)}) second\b")


class Reading(NamedTuple):
    """`value` is in SI units, or is `most` or `least`. A reading `in_words` has no number of its own."""

    start: int
    end: int
    name: str
    value: Vector | str
    aspect: str = ""
    in_words: bool = False


def readings(prose: str) -> list[Reading]:
    """In the order of the text. Raises Unsolved at an amount that has no place in a motion."""
    found: list[Reading] = []
    amounts = [*with_units(prose), *in_words(prose), *symbols(prose)]
    if len(amounts) + prose.count("=") > _MAX_READINGS:
        raise Unsolved("the text states too many amounts")
    candidates = [*_equations(prose), *_seconds(prose), *(_amount(prose, mention) for mention in amounts)]
    for reading in filter(None, candidates):
        if not any(other.start < reading.end and reading.start < other.end for other in found):
            found.append(reading)
    found = [reading for reading in found if not _EXCEPTED.search(before(prose, reading.start))]
    return sorted([*found, *_worded(prose)], key=lambda reading: reading.start)


def _equations(prose: str) -> list[Reading]:
    """`t = 2`, `x = L`, `v(0) = 3 m/s`."""
    found = []
    for equation in _EQUATION.finditer(prose):
        letter, name = equation["letter"], LETTERS.get(equation["letter"])
        written = read_formula(prose, equation.end(), units=True)
        if not name or not written or letter in "rLlhd" and not prose.startswith("(", equation.end()):
            continue
        has_unit = any(isinstance(leaf, Quantity) for leaf in leaves(written.formula))
        scale = 1.0 if has_unit else stated_unit(prose, name, letter)
        sign = -1 if BACKWARDS.match(prose, written.end) else 1
        value = tuple(sign * scale * part for part in vector(written.formula, {}))
        aspect = equation["index"] if equation["index"] in ("x", "y") else letter if letter in "xyz" else ""
        found.append(Reading(equation.end(), written.end, name, value, aspect))
        if equation["at"] or (equation["index"] in ("0", "o") and name != "time"):
            found.append(Reading(*equation.span(), "time", (sympy.Float(equation["at"] or 0),)))
        if (more := _CONTINUED.match(prose, written.end)) and (
            last := read_formula(prose, more.end(), units=True)
        ):
            found.append(Reading(more.end(), last.end, name, (scale * vector(last.formula, {})[0],)))
    return found


def _seconds(prose: str) -> list[Reading]:
    """`the third second` runs from 2 s to 3 s."""
    return [
        Reading(
            match.start() + side,
            match.start() + side + 1,
            "time",
            (sympy.Float(_ORDINALS[match[1]] - 1 + side),),
        )
        for match in _NTH_SECOND.finditer(prose)
        for side in (0, 1)
    ]


def _amount(prose: str, mention: Mention) -> Reading | None:
    lead, amount = before(prose, mention.start, _REACH).rpartition(". ")[2], mention.amount
    nouns = [noun.lastgroup or "" for noun in NOUN.finditer(lead)]
    if not isinstance(amount, Quantity):
        if amount.name in _BODY_LETTER.findall(prose, 0, mention.start):
            return None
        noun = re.search(r"\b(mass|radius|speed|velocity|distance)(?: of)? $", lead)
        name = noun and {"speed": "velocity", "distance": "position"}.get(noun[1], noun[1])
        value = (amount.times * sympy.Symbol(amount.name, positive=True),)
        return (
            Reading(mention.start, mention.end, name, value) if name and amount.name not in "txvrs" else None
        )
    if not amount.unit or amount.unit == "g_0":
        return None
    name = next((n for n in _BY_DIMENSION.split() if dimension(NOTATION[n][1]) == dimension(amount.unit)), "")
    if not name:
        raise Unsolved(f"{amount} has no place in the motion")
    if name == "kinetic_energy":
        nouns += [noun.lastgroup or ""] if (noun := NOUN.match(prose, mention.end + len(" of "))) else []
        name = next((noun for noun in reversed(nouns) if noun in _ENERGIES), "")
    if name == "position" and (
        re.search(r"radius\b[^.,]*$", lead) or prose.startswith(" radius", mention.end)
    ):
        name = "radius"
    sign = -1 if BACKWARDS.match(prose, mention.end) else 1
    parts = (*mention.components, 0.0)[:3] if mention.components else (sign * amount.value,)
    value = tuple(sympy.Float(part * size(amount.unit)) for part in parts)
    aspect = "size" if re.search(r"\bspeed\b[^.,]*$", lead) and sign > 0 else ""
    return Reading(mention.start, mention.end, name, value, aspect)


def _worded(prose: str) -> list[Reading]:
    found = [
        Reading(*match.span(), name, _ZERO, in_words=True)
        for name, pattern in _ZEROS.items()
        for match in re.finditer(pattern, prose)
    ]
    nouns = list(NOUN.finditer(prose))
    for noun, limit in zip(nouns, [*(noun.start() for noun in nouns[1:]), len(prose)], strict=False):
        if _IS_ZERO.match(prose, noun.end(), limit) or prose.endswith("zero ", 0, noun.start()):
            axis = re.search(r"\b([xyz])[- ]component", before(prose, noun.start()))
            found.append(Reading(*noun.span(), noun.lastgroup or "", _ZERO, axis[1] if axis else "", True))
    for extreme in _EXTREME.finditer(prose):
        after = next((n for n in nouns if 0 < n.start() - extreme.end() <= len(" positive x ")), None)
        earlier = [
            n for n in nouns if n.end() <= extreme.start() and "." not in prose[n.end() : extreme.start()]
        ]
        named = after or (earlier[-1] if earlier and not extreme[0].endswith(("hest", "west")) else None)
        name = named.lastgroup or "" if named else "position"
        aspect = "size" if named and named[0] == "speed" else ""
        found.append(Reading(*extreme.span(), name, "most" if extreme["most"] else "least", aspect, True))
    return found
