"""What a figure says of the text's bodies, in the text's own predicates."""

import re
from collections.abc import Iterator, Mapping

from nutsbolts.physics.arrangement.drawing import PARALLEL, Drawing, cos, slanted
from nutsbolts.physics.arrangement.evidence import same
from nutsbolts.physics.arrangement.forces import DOWN, UP, Arrangement
from nutsbolts.physics.arrangement.labels import role
from nutsbolts.physics.arrangement.rigging import rope_ends, ropes
from nutsbolts.physics.geometry import turn
from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.statements import Quantity, Statement
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.scene import BODIES, Element

_Reading = tuple[str, Quantity | bool | None, Element]
"""A predicate, its amount or whether it holds, and the element that shows it."""

_CUSTOM = 0.8
"""The confidence that a length means what such a length usually does."""
_BY_CUSTOM = {"rise", "drop", "distance", "range"}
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
    names |= {
        e: drawing.ids[e]
        for pair in _pulley_pairs(drawing)
        if {*pair} & {*names}
        for e in pair
        if e not in names
    }
    readings = [
        (name, sure.get(e, _CUSTOM), r) for e, name in names.items() for r in _of_body(drawing, e, names)
    ]
    if len(named := {s.body for s in drawing.text}) == 1 and len(names) <= 1:
        readings += [(min(named), 1.0, reading) for reading in _of_setting(drawing)]
    given = [s.amount for s in drawing.text if isinstance(s.amount, Quantity) and s.predicate != "other"]
    found: dict[Statement, float] = {}
    for body, trust, (predicate, amount, source) in readings:
        final = _FINAL.fullmatch(drawing.symbol(source))
        moving = any(s.state in ("initial", "final") or s.predicate == "to_rest" for s in drawing.text)
        state = "final" if final else "initial" if moving or drawing.facts & _FLIGHTS else "now"
        state = state if predicate in MEASURES and MEASURES[predicate].changes else ""
        news = next((group for group in _SAME_NEWS if predicate in group), {predicate})
        if not amount or any(
            s.predicate in news and s.body == body and state in ("", s.state) for s in (*drawing.text, *found)
        ):
            continue
        if predicate in _BY_CUSTOM and isinstance(amount, Quantity):
            trust *= _CUSTOM * (not any(same(amount, other) for other in given))
        doubts = [confidence.get(each, 1.0) for each in drawing.scene.literals if each.arguments[0] == source]
        arguments = [body, *filter(None, [state]), *([amount] if isinstance(amount, Quantity) else [])]
        if trust:
            found[Statement(predicate, tuple(arguments))] = trust * min(doubts, default=1.0)
    return found


def _degrees(angle: float | None, reference: float | None = 0, period: float = 180) -> Quantity | None:
    """None for an angle that is unknown or 0."""
    between = angle is not None and reference is not None and round(turn(angle, reference, period), 6)
    return Quantity(between, "degree") if between else None


def _pulley_pairs(drawing: Drawing) -> list[list[Element]]:
    """The two bodies at the ends of a figure's only rope, if that runs over a pulley."""
    rigged = [
        rope for rope in ropes(rope_ends(drawing)) if any(end.holder in drawing.all(*BODIES) for end in rope)
    ]
    held = [
        [e.holder for e in rope if e.holder and e.holder.kind in BODIES] for rope in rigged if len(rope) > 2
    ]
    return [pair for pair in held if len(pair) == 2 and len(rigged) == 1]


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
    for pair in (pair for pair in _pulley_pairs(drawing) if body in pair and seat is None):
        atwood = not any(map(drawing.seat, pair))
        yield "hangs_over_pulley", not atwood, body
        yield (
            "atwood",
            atwood and "atwood" not in drawing.facts and body == min(pair, key=[*names].index),
            body,
        )
    yield from _of_forces(drawing, body, along)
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
    if drawing.all("rod"):
        yield from _of_lever(drawing, body, names)


def _of_forces(drawing: Drawing, body: Element, along: float | None) -> Iterator[_Reading]:
    """The laws know of one applied force, and of a second along it or across it."""
    arrows = drawing.forces(body)
    for arrow in arrows:
        predicate = {"weight": "weight", "friction": "resistance", "normal": "normal_force"}
        if name := predicate.get(role(drawing.symbol(arrow))):
            yield name, drawing.quantity(arrow, "N"), arrow
    applied = [arrow for arrow in arrows if role(drawing.symbol(arrow)) == "applied"]
    ways = [way for arrow in applied if (way := drawing.known_heading(arrow)) is not None]
    further = {0: "second_force", UP: "cross_force"}.get(round(turn(*ways))) if len(ways) == 2 else None
    if body.kind == "rod" or len(ways) != len(applied):
        return
    if len(applied) == 1:
        yield "applied_force", drawing.quantity(applied[0], "N"), applied[0]
        if drawing.seat(body) and along is not None and (angle := _degrees(ways[0], along)):
            yield "force_angle", angle, applied[0]
            yield "pushed_down", cos(ways[0] - (UP - (UP - along) % 180) - DOWN) > 0, applied[0]
    elif (
        len(applied) == 2
        and further
        and not drawing.seat(body)
        and all(drawing.quantity(a, "N") for a in applied)
    ):
        yield "applied_force", drawing.quantity(applied[0], "N"), applied[0]
        yield further, drawing.quantity(applied[1], "N"), applied[1]


def _of_motion(drawing: Drawing, body: Element, names: Mapping[Element, str]) -> Iterator[_Reading]:
    lead = next((arrow for each in names for arrow in drawing.motions(each, ["velocity"])), None)
    for arrow in drawing.motions(body, ["velocity"]):
        against = lead and turn(arrow.heading, lead.heading + 180) <= PARALLEL
        yield "reverse_speed" if against else "speed", drawing.quantity(arrow, "m/s"), arrow
        if "launched_at_angle" in drawing.facts and cos(arrow.heading - UP) > 0:
            yield "heading", _degrees(drawing.known_heading(arrow)), arrow
    for arrow in drawing.motions(body, ["velocity", "displacement"]):
        yield (
            "distance",
            drawing.quantity(arrow, "m") if len(drawing.motions(body, ["displacement"])) == 1 else None,
            arrow,
        )
        if drawing.seat(body) in drawing.slopes and slanted(arrow) and not drawing.facts & _FLIGHTS:
            yield "uphill" if cos(arrow.heading - UP) > 0 else "downhill", True, arrow
    for arrow in drawing.motions(body, ["acceleration"]):
        yield "acceleration", drawing.quantity(arrow, "m/s^2"), arrow


def _of_lever(drawing: Drawing, body: Element, names: Mapping[Element, str]) -> Iterator[_Reading]:
    """Lever arms, where the figure's one rod is level."""
    try:
        arrangement = Arrangement(drawing, dict(names), [body], heavy=False)
        [(rod, ruler)] = arrangement.rulers.items()
        if not slanted(rod) and arrangement.supports(rod):
            arm = ruler.measure(arrangement.pivot(rod), ruler.under(body.center))
            yield "lever_arm", Quantity(round(abs(arm), 9), "m") if arm else None, rod
    except (Unsolved, ValueError):
        return


def _of_setting(drawing: Drawing) -> Iterator[_Reading]:
    """What a text's only body takes, wherever that is drawn."""
    for text in drawing.scene.texts:
        if (found := _COEFFICIENT.fullmatch(text.text)) and drawing.scene.elements:
            kind = "static" if found[1] == "s" else "kinetic"
            yield f"{kind}_coefficient", Quantity(float(found[2])), drawing.scene.elements[0]
    if len(drawing.slopes) == 1 and not drawing.all("pulley"):
        yield "slope", _degrees(drawing.known_heading(drawing.slopes[0])), drawing.slopes[0]
    lengths = [marker for marker in drawing.all("dimension") if drawing.quantity(marker, "m")]
    upright = [marker for marker in lengths if turn(marker.heading, UP, 180) <= PARALLEL]
    paths = [slope.heading for slope in drawing.slopes if not drawing.facts & _FLIGHTS] or [0]
    travelled = [marker for marker in lengths if turn(marker.heading, paths[0], 180) <= PARALLEL]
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
