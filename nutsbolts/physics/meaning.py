"""What a label's text stands for, by the customs of mechanics, and the elements that it suits."""

import re
from collections.abc import Mapping
from functools import lru_cache

from nutsbolts.physics.notation import Notation, read_notation, words
from nutsbolts.physics.scene import MOTIONS

Weights = Mapping[str, float]

VECTORS = ("force", *MOTIONS)
UNSUITED = 0.06
"""The fit of a text to a kind that it never labels; above 0, since texts are misread."""
MULTIPLE_OF_M = re.compile(r"\d ?m")
"""Metres, or so many times a mass."""
MULTIPLE_OF_G = re.compile(r"\d\d?(\.\d)? ?g")
"""Grams, or a weight."""

_BODIES = {"block": 1.0, "ball": 1.0, "object": 0.9, "rod": 0.6}
_KINDS: Mapping[str, Weights] = {
    **{motion: {"arrow": 1.0, "block": 0.08, "ball": 0.08, "object": 0.08} for motion in MOTIONS},
    "force": {"arrow": 1.0, "rope": 0.1, "block": 0.2, "ball": 0.15, "object": 0.15},
    "tension": {"arrow": 1.0, "rope": 0.6},
    "weight": {"arrow": 1.0, "block": 0.6, "ball": 0.5, "object": 0.4, "rod": 0.2},
    "mass": {**_BODIES, "wedge": 0.3, "pulley": 0.4, "point": 0.4},
    "length": {"dimension": 1.0, "rope": 0.5, "rod": 0.5, "dotted_line": 0.3, "arrow": 0.25, "spring": 0.2}
    | {"ground": 0.15, "wedge": 0.1, "pulley": 0.15, "ball": 0.1},
    "angle": {"angle": 1.0},
    "grade": {"wedge": 1.0, "angle": 0.5},
    "coordinate": {"axis": 1.0, "dotted_line": 0.3},
    "stiffness": {"spring": 1.0},
    "inertia": {"pulley": 1.0, "ball": 0.6, "rod": 0.5},
    "name": {
        **_BODIES,
        "object": 0.6,
        "point": 1.0,
        "pulley": 0.7,
        "rope": 0.4,
        "spring": 0.5,
        "arrow": 0.4,
        "rod": 0.3,
    }
    | {"wedge": 0.2, "dotted_line": 0.1},
    "thing": {**_BODIES, "point": 0.6, "arrow": 0.3, "pulley": 0.4},
    "surface": {"ground": 1.0, "wedge": 1.0},
    "cord": {"rope": 1.0},
    "beam": {"rod": 1.0, "block": 0.4, "object": 0.4},
    "pivot": {"point": 1.0, "pulley": 0.3, "dotted_line": 0.3},
    "centre": {"point": 1.0},
    "wheel": {"pulley": 1.0, "ball": 1.0},
    "other": {**dict.fromkeys(_BODIES, 0.3), "arrow": 0.5, "dimension": 0.3, "angle": 0.3, "point": 0.3},
}

# The first pattern that matches a symbol, once its sign and factor are gone, gives its meanings.
_SYMBOLS: Mapping[str, Weights] = {
    r"(?i:c\.?[mg]\.?)": {"centre": 1.0},
    r"(°\s?[-+]\s?)?[θϕφαβγψΘΦϑδ].*|\w{0,2}°": {"angle": 1.0},
    r"[μµ](_?\w)?": {"surface": 0.4},
    r"[μµ].+|.*[mM](_?\w)?\)? ?g.*|g ?(N|sin.*|cos.*)": {"force": 1.0},
    r"[mM](_?\w)? ?[vu].*": {"momentum": 1.0},
    r"[mM](_?\w)? ?a|k ?Δ?[xy].*|[ΣΔ]?[Ff].*": {"force": 1.0},
    r"[mM].*": {"mass": 1.0},
    r"T.*": {"tension": 1.0},
    r"[wW].*": {"weight": 1.0},
    r"[Nn].*": {"force": 1.0},
    r"[Δd]?[vuVU].*": {"velocity": 1.0},
    r"a": {"acceleration": 1.0, "length": 0.7},
    r"a.*|g": {"acceleration": 1.0},
    r"Δ?p.*": {"momentum": 1.0},
    r"[xyzXYZ]['′]?(.axis)?": {"coordinate": 1.0, "length": 0.6, "displacement": 0.5, "name": 0.2},
    r"[ij]": {"coordinate": 0.8},
    r"[xyz].*": {"length": 1.0, "coordinate": 0.6, "displacement": 0.5},
    r"[Δd]?[drs].*|Δ.*": {"length": 1.0, "displacement": 0.8},
    r"R.*": {"length": 0.9, "force": 0.9, "name": 0.4},
    r"[hHlLℓbc].*": {"length": 1.0},
    r"[kK](_?\d)?": {"stiffness": 1.0, "name": 0.3},
    r"I.*": {"inertia": 1.0, "name": 0.4},
    r"[PQ].*": {"name": 1.0, "force": 0.9},
    r"[DS]": {"name": 1.0, "length": 0.6, "force": 0.5},
    r"O": {"pivot": 0.8, "name": 0.3},
    r"[A-Z](_?\w|['′])?": {"name": 1.0, "force": 0.4},
    r"[ωτ].*": {"other": 0.2},
}
_WORDS: Mapping[str, str] = {
    "force": "force friction normal push pull thrust drag lift reaction gravity resistance effort applied",
    "tension": "tension",
    "weight": "weight load",
    "velocity": "velocity speed motion",
    "acceleration": "acceleration",
    "displacement": "displacement",
    "momentum": "momentum impulse",
    "mass": "mass block box crate cart ball car truck trolley sled bob particle puck sphere body object",
    "surface": "ground floor wall ceiling table incline ramp plane wedge slope surface",
    "cord": "rope string cord cable wire chain thread",
    "stiffness": "spring",
    "beam": "rod beam plank ladder bar boom strut pole lever",
    "pivot": "pivot hinge axis fulcrum peg pin knot point",
    "centre": "centre center",
    "wheel": "pulley wheel disk disc drum cylinder",
    "length": "length height distance radius width",
    "angle": "angle",
}
_FINISHES = frozenset({"smooth", "rough", "frictionless"})
_FACTOR = re.compile(r"^[-+(\s]*[\d./½]*\)?\s?")
_MISREAD_ANGLE = re.compile(r"[068Oe]|\d{2}(\.\d)?[^mMgNRLT]?")


@lru_cache(maxsize=4096)
def meanings(text: str) -> Weights:
    """What a text may stand for, each with a weight in (0, 1].

    >>> meanings("4.0 m/s"), meanings("mg sin θ")
    ({'velocity': 1.0}, {'force': 1.0})
    """
    said = read_notation(text)
    if said.measures:
        return _of_measures(said, text)
    if not said.symbols:
        return {}
    symbol = said.symbols[0]
    return _of_words(words(symbol)) if words(symbol) else _of_symbol(symbol)


@lru_cache(maxsize=16384)
def fit(text: str, kind: str) -> float:
    """How well a text suits an element of this kind, in [0, 1], wherever the two are.

    >>> fit("30°", "angle"), fit("30°", "block"), fit("(a)", "block")
    (1.0, 0.06, 0.0)
    """
    fits = [weight * _KINDS[meaning].get(kind, 0.0) for meaning, weight in meanings(text).items()]
    return max(UNSUITED, *fits) if fits else 0.0


def vector_types(text: str) -> Weights:
    """What an arrow with this label stands for. The weights add to 1 at most; empty if it doesn't tell.

    >>> vector_types("T_1"), vector_types("3 m")
    ({'force': 1.0}, {'displacement': 0.8})
    """
    meant = meanings(text)
    found = {vector: meant[vector] for vector in VECTORS if vector in meant}
    if "tension" in meant or "weight" in meant:
        found["force"] = 1.0
    total = max(1.0, sum(found.values()))
    return {vector: weight / total for vector, weight in found.items()}


def _of_measures(said: Notation, text: str) -> Weights:
    quantity = said.measures[0].quantity
    if MULTIPLE_OF_G.fullmatch(text):
        return {"mass": 1.0, "force": 1.0}
    if quantity == "length":
        mass = {"mass": 0.4 if " " in text else 1.0} if MULTIPLE_OF_M.fullmatch(text) else {}
        return {"length": 1.0, "displacement": 0.8, **mass}
    if quantity == "force":
        named = _of_symbol(said.symbols[0]) if said.symbols else {}
        return {"tension" if "tension" in named else "force" if "force" in named else "weight": 1.0}
    return {quantity: 1.0}


def _of_words(found: list[str]) -> Weights:
    for meaning, names in _WORDS.items():
        if set(names.split()).intersection(found):
            return {meaning: 1.0}
    return {"surface": 0.4} if _FINISHES.intersection(found) else {"thing": 0.4}


def _of_symbol(symbol: str) -> Weights:
    misread = {"angle": 0.6} if _MISREAD_ANGLE.fullmatch(symbol) else {}
    stem = _FACTOR.sub("", symbol)
    if not stem or (misread and symbol[0].isdigit()):
        return misread | ({} if symbol == "0" else {"name": 0.8 if len(symbol) == 1 else 0.3})
    meant = next(
        (meant for pattern, meant in _SYMBOLS.items() if re.fullmatch(pattern, stem)), {"other": 1.0}
    )
    return {**misread, **meant}
