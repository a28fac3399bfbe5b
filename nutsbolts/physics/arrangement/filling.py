"""What a figure says of the text's bodies, in the text's own predicates."""

import re
from collections.abc import Iterator, Mapping

from nutsbolts.physics.arrangement.drawing import DOWN, PARALLEL, UP, Drawing, cos, slanted
from nutsbolts.physics.arrangement.labels import is_in, role, same
from nutsbolts.physics.arrangement.rigging import rope_ends, ropes
from nutsbolts.physics.geometry import turn
from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.statements import Quantity, Statement
from nutsbolts.physics.scene import BODIES, Element

_Reading = tuple[str, Quantity | bool | None, Element]
"""A predicate, its amount or whether it holds, and the element that shows it."""

_CUSTOM = 0.8
"""The confidence that a label which is on no body of the text means what such a label usually does."""
_OF_PAIRS = {"atwood", "hangs_over_pulley"}
_PULLEY_ENDS = 4
"""A rope over one pulley is two runs."""
_SECOND = {0: "second_force", UP: "cross_force"}
_PASSIVE = {"weight": "weight", "friction": "resistance", "normal": "normal_force"}
_SAME_NEWS = (
    {"rise", "drop", "height", "max_height"},
    {"distance", "displacement", "range"},
    {"mass", "weight"},
    {"uphill", "downhill"},
    {"speed", "reverse_speed"},
    {"acceleration", "deceleration"},
    {"radius", "diameter"},
    {"rope_angle", "swing_angle"},
)
_FLIGHTS = {"launched_level", "launched_at_angle"}
_FINAL = re.compile(r".*(_f|['′]).*")
_COEFFICIENT = re.compile(r"[μµ]_?([ks]?) ?= ?(0?\.\d+)")


def figure_statements(
    drawing: Drawing,
    bodies: Mapping[str, Element],
    sure: Mapping[Element, float],
    confidence: Mapping[object, float],
) -> dict[Statement, float]:
    """What the text neither gives nor asks. `sure` is the confidence that each element depicts its body."""
    names = {element: body for body, element in bodies.items()}
    if {*(pair := _pulley_pair(drawing))} & {*names}:
        names = {element: drawing.ids[element] for element in pair} | names
    readings = [
        (name, sure.get(e, _CUSTOM), r) for e, name in names.items() for r in _of_body(drawing, e, names)
    ]
    if len(named := {said.body for said in drawing.text}) == 1 and len(names) <= 1:
        readings += [(min(named), _CUSTOM, reading) for reading in _of_setting(drawing)]
    found: dict[Statement, float] = {}
    for body, trust, (predicate, amount, source) in readings:
        if amount:
            amounts = [amount] if isinstance(amount, Quantity) else []
            statement = Statement(predicate, (body, *_state(drawing, predicate, source), *amounts))
            if not any(_repeats(statement, said) for said in (*drawing.text, *found)):
                literals = [each for each in drawing.scene.literals if each.arguments[0] == source]
                found[statement] = trust * min((confidence.get(each, 1.0) for each in literals), default=1.0)
    return found


def _state(drawing: Drawing, predicate: str, source: Element) -> list[str]:
    """The moment that an element shows, if the predicate takes one."""
    if predicate not in MEASURES or not MEASURES[predicate].changes:
        return []
    if _FINAL.fullmatch(drawing.symbol(source)):
        return ["final"]
    process = drawing.facts & {"to_rest", *_FLIGHTS} or {s.state for s in drawing.text} & {"initial", "final"}
    return ["initial" if process else "now"]


def _repeats(new: Statement, old: Statement) -> bool:
    """Whether the old statement settles the same matter, or already accounts for the same amount."""
    if new.predicate in _OF_PAIRS and old.predicate in _OF_PAIRS:
        return True
    news = next((group for group in _SAME_NEWS if new.predicate in group), {new.predicate})
    if new.body == old.body and old.predicate in news and new.state in ("", old.state):
        return True
    if not (isinstance(new.amount, Quantity) and isinstance(old.amount, Quantity)):
        return False
    by_element = new.predicate in ("mass", "weight") or is_in(new.amount, "rad")
    return not by_element and old.predicate != "other" and same(new.amount, old.amount)


def _degrees(angle: float | None, reference: float | None = 0, period: float = 180) -> Quantity | None:
    """None for an angle that is unknown or 0."""
    between = angle is not None and reference is not None and round(turn(angle, reference, period), 6)
    return Quantity(between, "degree") if between else None


def _pulley_pair(drawing: Drawing) -> list[Element]:
    """The two bodies at the ends of a figure's only rope, if one hangs from it over a light, fixed pulley."""
    rigged = [
        rope for rope in ropes(rope_ends(drawing)) if any(end.holder in drawing.all(*BODIES) for end in rope)
    ]
    if len(rigged) != 1 or len(rigged[0]) != _PULLEY_ENDS or drawing.facts & {"moment_of_inertia", "shape"}:
        return []
    pair = [end.holder for end in rigged[0] if end.holder and end.holder.kind in BODIES]
    heavy = any(drawing.quantity(pulley, "kg") for pulley in drawing.all("pulley"))
    return pair if len(pair) == 2 and not heavy and not any(map(drawing.forces, pair)) else []


def _of_body(drawing: Drawing, body: Element, names: Mapping[Element, str]) -> Iterator[_Reading]:
    tied = [rope for rope in ropes(rope_ends(drawing)) if any(end.holder == body for end in rope)]
    partners = {end.holder for rope in tied for end in rope} | {*drawing.related("touches", body)}
    if any(each and each not in names and each.kind in ("block", "ball") for each in partners):
        return  # Laws would take its amounts for those of the whole.
    for predicate in ("mass", "weight"):
        yield predicate, drawing.quantity(body, MEASURES[predicate].unit), body
    yield "length" if body.kind == "rod" else "radius", drawing.quantity(body, "m"), body
    seat = drawing.seat(body)
    along = drawing.known_heading(seat) if seat else 0
    yield "slope", _degrees(along), body
    if body in (pair := _pulley_pair(drawing)) and seat is None:
        yield "hangs_over_pulley" if any(map(drawing.seat, pair)) else "atwood", True, body
    if body.kind != "rod":
        yield from _of_forces(drawing, drawing.forces(body), along, seated=seat is not None)
    yield from _of_motion(drawing, body, names)
    driven = tied or any(role(drawing.symbol(arrow)) == "applied" for arrow in drawing.forces(body))
    if seat in drawing.slopes and not driven and not drawing.facts & {"speed", "applied_force", *_FLIGHTS}:
        yield "downhill", True, body
    if len(tied) == 1 and len(tied[0]) == 2:
        run = tied[0][0].run
        yield "spring_constant", drawing.quantity(run, "N/m"), run
        if "pendulum" in drawing.facts or "banked" in drawing.facts:
            yield "length", drawing.quantity(run, "m"), run
            yield "swing_angle", _degrees(drawing.known_heading(run), UP), run
    tilts = {_degrees(drawing.known_heading(rope[0].run)) for rope in tied}
    if len(tied) == 2 and len(tilts) == 1 and "on_two_ropes" in drawing.facts:
        yield "rope_angle", tilts.pop(), tied[0][0].run


def _of_forces(
    drawing: Drawing, arrows: list[Element], along: float | None, seated: bool
) -> Iterator[_Reading]:
    """The laws know of one applied force, or of two that are in line or at right angles."""
    applied = [arrow for arrow in arrows if role(drawing.symbol(arrow)) == "applied"]
    ways = [way for arrow in applied if (way := drawing.known_heading(arrow)) is not None]
    sizes = [drawing.quantity(arrow, "N") for arrow in applied]
    if len(ways) != len(applied) or along is None:
        return
    if len(applied) == 1:
        yield "applied_force", sizes[0], applied[0]
        if seated and (angle := _degrees(ways[0], along)):
            yield "force_angle", angle, applied[0]
            yield "pushed_down", cos(ways[0] - (UP - (UP - along) % 180) - DOWN) > 0, applied[0]
    elif len(applied) == 2 and all(sizes) and not seated and (second := _SECOND.get(round(turn(*ways)))):
        yield from zip(("applied_force", second), sizes, applied, strict=True)
    elif applied:
        return
    for arrow in arrows:
        if predicate := _PASSIVE.get(role(drawing.symbol(arrow))):
            yield predicate, drawing.quantity(arrow, "N"), arrow


def _of_motion(drawing: Drawing, body: Element, names: Mapping[Element, str]) -> Iterator[_Reading]:
    lead = next((arrow for each in names for arrow in drawing.motions(each, ["velocity"])), None)
    for arrow in drawing.motions(body, ["velocity"]):
        against = lead and turn(arrow.heading, lead.heading + 180) <= PARALLEL
        yield "reverse_speed" if against else "speed", drawing.quantity(arrow, "m/s"), arrow
        if "launched_at_angle" in drawing.facts and cos(arrow.heading - UP) > 0:
            yield "heading", _degrees(drawing.known_heading(arrow)), arrow
    if len(moves := drawing.motions(body, ["displacement"])) == 1:
        yield "distance", drawing.quantity(moves[0], "m"), moves[0]
    for arrow in drawing.motions(body, ["velocity", "displacement"]):
        if drawing.seat(body) in drawing.slopes and slanted(arrow) and not drawing.facts & _FLIGHTS:
            yield "uphill" if cos(arrow.heading - UP) > 0 else "downhill", True, arrow
    for arrow in drawing.motions(body, ["acceleration"]):
        yield "acceleration", drawing.quantity(arrow, "m/s^2"), arrow


def _of_setting(drawing: Drawing) -> Iterator[_Reading]:
    """What a text's only body takes, wherever that is drawn."""
    for text in drawing.scene.texts:
        if (found := _COEFFICIENT.fullmatch(text.text)) and drawing.scene.elements:
            kind = "static" if found[1] == "s" else "kinetic"
            yield f"{kind}_coefficient", Quantity(float(found[2])), drawing.scene.elements[0]
    slopes = [slope for slope in drawing.slopes if drawing.known_heading(slope) is not None]
    if len(slopes) == 1 and not drawing.all("pulley"):
        yield "slope", _degrees(drawing.known_heading(slopes[0])), slopes[0]
    level = not (drawing.slopes or drawing.all("rope", "spring") or drawing.facts & {"slope", "balanced"})
    if level and len(arrows := drawing.forces()) == 1 and drawing.quantity(arrows[0], "N"):
        yield from _of_forces(drawing, arrows, 0, seated="distance" in drawing.facts and slanted(arrows[0]))
    lengths = [marker for marker in drawing.all("dimension") if drawing.quantity(marker, "m")]
    upright = [marker for marker in lengths if turn(marker.heading, UP, 180) <= PARALLEL]
    if drawing.facts & {"slope", "uphill", "downhill"} and not drawing.facts & _FLIGHTS:
        travelled = [marker for marker in lengths if slanted(marker)]
    else:
        travelled = [marker for marker in lengths if turn(marker.heading, 0, 180) <= PARALLEL]
    if drawing.all("rod") or drawing.facts & {"balanced", "circling", "orbits", "shape"}:
        return
    if len(upright) == 1:
        climbs = drawing.facts & {"uphill", "lifted", "thrown_up"}
        falls = drawing.facts & {
            "downhill",
            "lowered",
            "dropped",
            "from_rest",
            "launched_level",
            "thrown_down",
        }
        if climbs or falls:
            yield "rise" if climbs else "drop", drawing.quantity(upright[0], "m"), upright[0]
    if len(travelled) == 1:
        yield (
            "range" if drawing.facts & _FLIGHTS else "distance",
            drawing.quantity(travelled[0], "m"),
            travelled[0],
        )
