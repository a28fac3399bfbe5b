"""Whether an arrangement is all that the problem describes. A part that the parser missed shows up here."""

import re
from collections.abc import Iterator, Mapping

from nutsbolts.physics.arrangement.drawing import Drawing, slanted
from nutsbolts.physics.arrangement.forces import Arrangement
from nutsbolts.physics.arrangement.labels import is_in, is_mass, likeness, read_quantity, same, same_digits
from nutsbolts.physics.arrangement.laws import Laws
from nutsbolts.physics.language.predicates import FACTS
from nutsbolts.physics.language.statements import Quantity, Statement, Unknown
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.scene import BODIES, Element

_NEEDS = {
    "slope": {"slope", "uphill", "downhill"},
    "surface": {"kinetic_coefficient", "static_coefficient", "surfaces", "about_to_slip"},
    "pulley": {"atwood", "hangs_over_pulley"},
    "heavy pulley": {"moment_of_inertia"},
    "rope": {"on_two_ropes", "rope_angle"},
    "spring": {"spring_constant"},
    "lever": {"balanced", "lever_arm", "span", "torque"},
    "second body": {"tows", "equal_masses"},
    "push or pull": {"applied_force", "second_force", "cross_force"},
    "slanted force": {"force_angle", "pushed_down"},
}
"""The predicates that speak of each part of a figure."""
_HARMLESS = {"from_rest", "to_rest", "constant_velocity", "frictionless", "lifted", "lowered", "material"}
_COVERED = _HARMLESS.union({"shape"}, *_NEEDS.values())
_FOREIGN = re.compile(r"count|torque|power|drag_\w+|(angular|centripetal|impact|resisting)_\w+")
"""Measures whose value, if given, means that other laws decide the forces."""
_KINEMATICS = 3
"""So many of the time, the distance and the two speeds fix the acceleration."""
_GARBLED = re.compile(r"[\d., ]+(N|kg)")
_FORCE_SYMBOL = re.compile(r"[FP](_?\d)?")


def check_text(drawing: Drawing) -> None:
    """Raises Unsolved if the text is about something other than steady forces."""
    given = [said for said in drawing.text if not isinstance(said.amount, Unknown)]
    for said in given:
        if said.predicate in FACTS.keys() - _COVERED or _FOREIGN.fullmatch(said.predicate):
            raise Unsolved(f"the figure's equations don't cover {said}")
    motion = {_aspect(said) for said in given} & {"time", "distance", "initial", "final"}
    if len(motion) >= _KINEMATICS and not any(s.predicate.endswith("celeration") for s in given):
        raise Unsolved("the acceleration must first be found from the motion that the text describes")


def check_fit(laws: Laws, symbols: Mapping[str, Quantity]) -> None:
    """Raises Unsolved if the equations leave out anything that the text or the figure's labels tell of."""
    drawing, arrangement = laws.drawing, laws.arrangement
    for part in sorted(_NEEDS.keys() - _parts(arrangement)):
        if said := next((each for each in drawing.text if each.predicate in _NEEDS[part]), None):
            raise Unsolved(f"no {part} was found in the figure for {said}")
    for amount in (*(said.amount for said in drawing.text), *symbols.values()):
        if isinstance(amount, Quantity) and is_in(amount, "kg", "N") and not laws.uses(amount):
            raise Unsolved(f"the figure has no place for {amount}")
    if length := next(_stray_lengths(arrangement), None):
        raise Unsolved(f"the figure has no place for {length}")
    if any(_moves(drawing, wedge) for wedge in drawing.all("wedge")):
        raise Unsolved("the figure's equations don't cover a wedge that moves")
    if stray := next(_strays(drawing), None):
        raise Unsolved(f"it is not clear what the figure's {stray} labels")
    if arrangement.heavy and any(s.predicate == "shape" and s.arguments[1] != "disk" for s in drawing.text):
        raise Unsolved("a pulley with mass must be a disk")
    if len(arrangement.bodies) == 1 and _parts(arrangement) <= {"surface"}:
        raise Unsolved("the figure shows nothing that pushes or pulls")


def _aspect(said: Statement) -> str:
    if said.predicate in ("speed", "reverse_speed"):
        return said.state
    return {"from_rest": "initial", "to_rest": "final", "displacement": "distance"}.get(
        said.predicate, said.predicate
    )


def _parts(arrangement: Arrangement) -> set[str]:
    drivers = arrangement.with_role("applied", "tension")
    found = {
        "slope": any(arrangement.seats.values()),
        "surface": arrangement.with_role("friction"),
        "pulley": arrangement.pulleys,
        "heavy pulley": arrangement.heavy,
        "rope": arrangement.with_role("tension", "spring"),
        "spring": arrangement.with_role("spring"),
        "lever": arrangement.levers,
        "second body": arrangement.bodies[1:],
        "push or pull": drivers,
        "slanted force": drivers
        and (any(arrangement.seats.values()) or any(slanted(f.source) for f in drivers)),
    }
    return {part for part, there in found.items() if there}


def _moves(drawing: Drawing, wedge: Element) -> bool:
    driven = any(drawing.owner(arrow) == wedge for arrow in drawing.all("arrow"))
    return driven or is_mass(drawing.symbol(wedge)) or drawing.quantity(wedge, "kg") is not None


def _stray_lengths(arrangement: Arrangement) -> Iterator[Statement]:
    """Lengths in the text that are not on a lever's ruler, such as that to its centre of mass."""
    drawing = arrangement.drawing
    shown = [length for element in drawing.scene.elements if (length := drawing.quantity(element, "m"))]
    for said in drawing.text if arrangement.levers else ():
        if isinstance(said.amount, Quantity) and is_in(said.amount, "m"):
            load = arrangement.depicting(said.body) not in (None, *arrangement.levers)
            marked = said.predicate in ("length", "span") or (said.predicate == "lever_arm" and load)
            if not marked and not any(same(said.amount, length) for length in shown):
                yield said


def _strays(drawing: Drawing) -> Iterator[str]:
    """The masses and forces that are written in the figure, but that no body, arrow or rope bears."""
    bearers = drawing.all(*BODIES, "pulley", "point", "arrow", "rope", "spring")
    symbols = [word for each in bearers for word in drawing.words("symbol", each)]
    values = [q for each in bearers for word in drawing.words("value", each) if (q := read_quantity(word))]
    texts = [each.text for each in drawing.scene.texts]
    bodies_missed = len({*filter(is_mass, texts)}) > len(drawing.all(*BODIES) or drawing.all("point"))
    for text in texts:
        if amount := read_quantity(text):
            if is_in(amount, "kg", "N") and not any(same_digits(amount, value) for value in values):
                yield text
        elif _GARBLED.fullmatch(text):
            yield text
        elif _FORCE_SYMBOL.fullmatch(text) or (bodies_missed and is_mass(text)):
            yield from [text] * (not any(likeness(text, symbol) for symbol in symbols))
