"""The observed atoms of `reconcile.psl`: how well each part of a figure matches each part of a text."""

import math
import re
from collections.abc import Hashable, Mapping, Sequence
from itertools import product

from nutsbolts.physics.arrangement.drawing import Drawing
from nutsbolts.physics.arrangement.labels import (
    MISREAD,
    is_in,
    likeness,
    read_symbol,
    role,
    same,
    same_digits,
    tag,
)
from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.statements import Quantity, Statement, Symbol
from nutsbolts.physics.scene import BODIES, Element, Literal

Atoms = Mapping[tuple[Hashable, ...], float | None]
"""The value of each atom, by its arguments; None for a target."""

VECTOR_UNITS = {
    "force": "N",
    "velocity": "m/s",
    "acceleration": "m/s^2",
    "displacement": "m",
    "momentum": "N*s",
}
_UNITS = {
    **dict.fromkeys(("block", "object", "point"), ("kg", "N")),
    **dict.fromkeys(("ball", "rod"), ("kg", "N", "m")),
    "pulley": ("kg", "m", "kg*m^2"),
    "arrow": tuple(VECTOR_UNITS.values()),
    "angle": ("rad",),
    "rope": ("N", "m"),
    "spring": ("N/m", "m"),
    "dimension": ("m",),
}
NOUNS = {
    "block": "block box crate trunk cart wagon sled mass weight load book brick package object body sign",
    "ball": "ball sphere bob puck disk cylinder wheel particle mass object body",
    "rod": "rod beam plank ladder bar boom strut pole lever scaffold board stick seesaw bridge",
    "pulley": "pulley",
    "rope": "rope cable cord string wire chain spring",
}
_OTHER_NOUN = {"object": 0.9, "block": 0.6, "ball": 0.6}
_WRONG_NOUN = {"object": 0.6, "block": 0.4, "ball": 0.4}
"""How well each kind of element suits a noun that is in no list, and one that is in another kind's."""
_MASSLESS = 0.8
"""A name that has no mass may be a mere agent, such as the wind."""
_ARROW_ROLES = {
    "applied_force": "applied",
    "second_force": "applied",
    "other": "applied",
    "resistance": "friction",
}
_ANGLE_SIDES = {"slope": "wedge", "force_angle": "arrow", "rope_angle": "rope"}
_SHAPED = 0.6
"""The confidence in an arrow's kind, where the scene gives none."""


def evidence(
    drawing: Drawing, symbols: Mapping[str, Quantity], confidence: Mapping[object, float]
) -> dict[str, Atoms]:
    """Every predicate's atoms. An amount is a statement, and so is each symbol that no statement gives."""
    amounts = [s for s in drawing.text if isinstance(s.amount, Quantity | Symbol)]
    given = [s.amount for s in amounts if isinstance(s.amount, Quantity)]
    loose = [Statement("other", ("_", q)) for q in symbols.values() if not any(same(q, g) for g in given)]
    names = dict.fromkeys([*symbols, *(s.amount.name for s in amounts if isinstance(s.amount, Symbol))])
    bodies = list(dict.fromkeys(s.body for s in drawing.text))
    things = [*(drawing.all(*BODIES) or filter(drawing.forces, drawing.all("point"))), *drawing.all("pulley")]
    elements, arrows = drawing.all(*_UNITS), drawing.all("arrow")
    labels = {e: read_symbol(drawing.symbol(e)) for e in elements if drawing.symbol(e)}
    firsts = {(drawing.symbol(e) or e): e for e in reversed(elements)}.values()
    suits = [(e, a) for e, a in product(elements, amounts + loose) if is_in(_unit(a), *_UNITS[e.kind])]
    worth = [(n, a) for n, a in product(names, amounts + loose) if _worth(n, symbols.get(n), a)]
    spelt: dict[tuple[Hashable, ...], float] = {
        (label.name, n): likeness(label.name, n) * (MISREAD if e in things and is_in(_unit(a), "N") else 1)
        for (e, label), (n, a) in product(labels.items(), worth)
        if (e, a) in suits and likeness(label.name, n)
    }
    shown = {
        (e, a): q
        for e, a in suits
        if isinstance(a.amount, Quantity) and (q := drawing.quantity(e, a.amount.unit))
    }
    pairs, kinds = list(product(things, bodies)), list(product(arrows, VECTOR_UNITS))
    tags = {(e, b): (tag(drawing.symbol(e)), tag(b)) for e, b in pairs if tag(drawing.symbol(e)) and tag(b)}
    places = {e: _places(drawing, e) for e in things}
    owners = {(a, e) for a in arrows for how in ("acts_on", "motion_of") for e in drawing.related(how, a)}
    solids = [thing for thing in things if thing.kind != "pulley"]
    studied = (
        {e for _, e in owners if e.kind == "object"} if solids[1:] else {*solids} - {*drawing.all("rod")}
    )
    return {
        "Depicts": dict.fromkeys(pairs),
        "Reads": dict.fromkeys(spelt),
        "Takes": dict.fromkeys(suits),
        "Kind": dict.fromkeys(kinds),
        "SameTag": {pair: a == b for pair, (a, b) in tags.items()},
        "OtherTag": {pair: a != b and a.isdigit() == b.isdigit() for pair, (a, b) in tags.items()},
        "NamedPlace": {(e, b): bool(places[e] & {*b.split("_")}) for e, b in pairs},
        "SamePlace": {
            (e, b): any(drawing.says(word, b) for word in places[e]) for e, b in pairs if bodies[1:]
        },
        "Studied": {(e, b): e in studied for e, b in pairs if not bodies[1:]},
        "SameShape": {(e, b): _shape(drawing, e, b) for e, b in pairs},
        "SameOrder": dict.fromkeys(_order(drawing, bodies), 1),
        "Of": {(a, a.body): 1 for a in amounts},
        "Owner": {(e, e): 1 for e in things} | {(a, e): (a, e) in owners for a, e in product(arrows, things)},
        "Distinct": {(e,): 1 for e in firsts},
        "Spelt": spelt,
        "Bears": {(e, label.name): label.times == 1 for e, label in labels.items()},
        "Worth": dict.fromkeys(worth, 1),
        "Suits": dict.fromkeys(suits, 1),
        "SameValue": {(e, a): same(q, _unit(a)) for (e, a), q in shown.items()},
        "SameDigits": {(e, a): MISREAD * same_digits(q, _unit(a)) for (e, a), q in shown.items()},
        "SameRole": {
            (e, a): e in firsts and not drawing.words("value", e) and _plays(drawing, e, a)
            for e, a in suits
            if e not in labels or labels[e].name not in symbols
        },
        "Arrow": {(arrow,): 1 for arrow in arrows},
        "Drawn": {(e, k): confidence.get(Literal(k, (e,)), _SHAPED) for e, k in kinds if drawing.holds(k, e)},
        "Labelled": {(e, k): bool(drawing.quantity(e, VECTOR_UNITS[k])) for e, k in kinds},
        "Measures": {(a, k): is_in(_unit(a), u) for a in amounts + loose for k, u in VECTOR_UNITS.items()},
    }


def _unit(said: Statement) -> Quantity:
    """A statement's quantity, or for a symbol the unit of its measure."""
    if isinstance(said.amount, Quantity):
        return said.amount
    return Quantity(1, MEASURES[said.predicate].unit if said.predicate in MEASURES else "")


def _worth(name: str, value: Quantity | None, said: Statement) -> bool:
    if isinstance(said.amount, Quantity):
        return value is not None and same(value, said.amount)
    return said.amount == Symbol(name)


def _plays(drawing: Drawing, element: Element, said: Statement) -> bool:
    if element.kind == "arrow":
        force = drawing.holds("force", element) or not any(drawing.holds(k, element) for k in VECTOR_UNITS)
        return (
            force
            and is_in(_unit(said), "N")
            and _ARROW_ROLES.get(said.predicate) == role(drawing.symbol(element))
        )
    if element.kind == "angle":
        sides = {side.kind for side in drawing.related("between", element)}
        return sides == {_ANGLE_SIDES.get(said.predicate)} and "horizontal" in drawing.words(
            "between", element
        )
    return said.predicate == "mass" and element.kind in BODIES and drawing.symbol(element) in ("m", "M")


def _shape(drawing: Drawing, element: Element, body: str) -> float:
    words = set(re.findall("[a-z]+", body.lower()))
    kinds = {kind for kind, nouns in NOUNS.items() if words & set(nouns.split())}
    if element.kind in kinds or words & set(f"{element.name} {drawing.symbol(element)}".lower().split()) - {
        tag(body)
    }:
        return 1.0
    massive = any(s.body == body and s.predicate in ("mass", "weight") for s in drawing.text)
    if kinds & {"pulley", "rod", "rope"}:
        return 0.0
    return (_WRONG_NOUN if kinds else _OTHER_NOUN).get(element.kind, 0.0) * (1 if massive else _MASSLESS)


def _places(drawing: Drawing, element: Element) -> set[str]:
    """The words and predicates that would single this element out."""
    if element.kind not in BODIES - {"rod"}:
        return set()
    seat, (x, y), fellows = drawing.seat(element), element.center, drawing.all(element.kind)
    size = math.dist(element.box[:2], element.box[2:])
    places = {
        "hangs_over_pulley hanging suspended": not drawing.related("rests_on", element),
        "slope uphill downhill incline": seat in drawing.slopes,
        "table kinetic_coefficient static_coefficient": seat is not None,
        "left": all(x <= other.center[0] for other in fellows),
        "right": all(x >= other.center[0] for other in fellows),
        "top upper": all(y <= other.center[1] for other in fellows),
        "bottom lower": all(y >= other.center[1] for other in fellows),
        "large larger big": all(size >= math.dist(other.box[:2], other.box[2:]) for other in fellows),
        "small smaller": all(size <= math.dist(other.box[:2], other.box[2:]) for other in fellows),
    }
    return {word for words, holds in places.items() if holds for word in words.split()}


def _order(drawing: Drawing, bodies: Sequence[str]) -> list[tuple[Hashable, ...]]:
    things = sorted(drawing.all(*BODIES - {"rod"}), key=lambda thing: thing.center)
    bodies = [body for body in bodies if any(_shape(drawing, thing, body) for thing in things)]
    alike = len({drawing.seat(thing) for thing in things}) == 1
    return list(zip(things, bodies, strict=True)) if alike and len(things) == len(bodies) else []
