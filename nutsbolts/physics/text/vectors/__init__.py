"""Problems whose amounts are vectors that don't lie along one line."""

import math
import re
from collections.abc import Sequence

import numpy as np

from nutsbolts.physics.language.statements import Statement
from nutsbolts.physics.mechanics.solution import Solution, Step, Unsolved
from nutsbolts.physics.mechanics.vector_laws import NOTATION, Value, derive, shown
from nutsbolts.physics.text.parts import Part
from nutsbolts.physics.text.quantities import Mention
from nutsbolts.physics.text.quantities.vectors import vectors
from nutsbolts.physics.text.sought import Sought, answer_to, sought_in
from nutsbolts.physics.text.vectors.arrows import Arrow, arrows
from nutsbolts.physics.text.vectors.bearings import bearings
from nutsbolts.physics.text.vectors.roles import posed

_SIGNS = "î|ĵ|\u0302|orth|outh|bearing|axis|direction|i +|i -|i+|i-|>|°E|°W|° E|° W"
_ROUNDING = 1e-12
_UNREAD = re.compile(r"[îĵ]|k\u0302|(?<=\b[a-z])i ?[-+] ?[\d.]{0,9}[a-z]?j\b")
_AXES_BY_NAME = re.compile(
    r"(?:[îĵ]|k\u0302)(?:,? and|,| form| direction| is| are| points| notation)"
    r"|(?:and|vectors?) (?:[îĵ]|k\u0302)"
)
_OTHER_FORCES = re.compile(
    r"(?<!no )(?<!egligible )(?<!eglect )(?<!gnore )(?<!without )"
    r"\b(?:friction(?!less| is negl)|rough|gravit(?!y is negl)|weigh|vertical|incline|"
    r"ramp|slope|hang|thrown|projectile|figure|Fig\b|previous|preceding|problem above)",
    re.IGNORECASE,
)
_OTHER_POINT = re.compile(r"(?:about|around|relative to|with respect to) (?!(?:the )?origin|O\b)")
_ONE_OF_THEM = re.compile(r"\b(?:each|first|second|third|last)\b(?! force)|\bby F_\d")


def solve_vectors(plain: str, part: Part, statements: Sequence[Statement], asked: Statement) -> Solution:
    """Answer one part from the vectors in the text. Raises Unsolved, at once if there are none.

    >>> from nutsbolts.physics.language.statements import parse_statement
    >>> text = "A hiker walks 3 km north and then 4 km east. How far is she from her start?"
    >>> str(solve_vectors(text, Part("", 0, len(text)), [], parse_statement("other(hiker, ? km)")).quantity)
    '5 km'
    """
    if not any(sign in plain for sign in _SIGNS.split("|")):
        raise Unsolved("the text gives no vector")
    directions, written = bearings(plain), vectors(plain)
    lines = {bearing.degrees % 180 for bearing in directions}
    if not written and lines in (set(), {0}, {90}):
        raise Unsolved("the text gives no vector")
    sought = sought_in(plain, part)
    found = arrows(plain, sought.facts, directions) + arrows(plain, sought.clauses[:1], [])
    shared = arrows(plain, sought.clauses[1:], [])
    is_timed = any(arrow.kind == "time" and arrow.start >= sought.clauses[0].start for arrow in found)
    found += [arrow for arrow in shared if arrow.value.ndim or (arrow.kind == "time" and not is_timed)]
    found.sort(key=lambda arrow: arrow.start)
    found = [arrow for arrow in found if not _is_repeated(plain, arrow, found)]
    _check(plain, sought, found, written)
    target, givens = posed(plain, sought, found)
    derived = derive(target, givens)
    is_stated = not derived.steps or any(
        derived.used == {sums} and len(givens[sums]) == 1 for sums in ("legs", "forces")
    )
    if is_stated and not sought.aspect and sought.name != "speed":
        raise Unsolved("the part asks for what the text states")
    unit, steps, value = NOTATION[target][1], derived.steps, derived.value
    if value.ndim:
        result, step = _aspect(plain, sought, value)
        unit, steps = "degree" if sought.aspect == "direction" else unit, (*steps, step)
    else:
        result = float(value)
    masses = tuple(s for s in statements if s.predicate == "mass" and derived.used & {"mass", "masses"})
    shown = [Statement("value", (a.symbol or a.kind, plain[a.start : a.end])) for a in found if a.value.ndim]
    return Solution(*answer_to(asked, result, unit), (*masses, *shown), steps)


def _is_repeated(plain: str, arrow: Arrow, found: Sequence[Arrow]) -> bool:
    """`the 10 s` is a time that was given before."""
    is_definite = plain.endswith(("the ", "this ", "that ", "these ", "those "), 0, arrow.start)
    return is_definite and any(o.start < arrow.start and np.array_equal(o.value, arrow.value) for o in found)


def _check(plain: str, sought: Sought, found: Sequence[Arrow], written: Sequence[Mention]) -> None:
    """Nothing in the text may be left unread that could change the answer."""
    end = max(span.end for span in (*sought.clauses, *sought.facts))
    question, kinds = sought.clauses[0].of(plain), {arrow.kind for arrow in found}
    read = {place for vector in written for place in range(vector.start, vector.end)}
    read |= {place for name in _AXES_BY_NAME.finditer(plain) for place in range(*name.span())}
    asked = [v for v in written if any(start <= v.start < end for start, end in sought.earlier)]
    is_unread = any(hat.start() not in read for hat in _UNREAD.finditer(plain, 0, end))
    is_unread |= any(plain.count(")", v.start, v.end) > plain.count("(", v.start, v.end) for v in written)
    if is_unread or kinds & {"angle", "other"} or asked:
        raise Unsolved("a vector or an angle is not understood")
    if _OTHER_FORCES.search(plain, 0, end) and kinds & {"force", "mass"}:
        raise Unsolved("other forces act beside the stated ones")
    if _ONE_OF_THEM.search(question) or (
        sought.name in ("torque", "angular_momentum") and _OTHER_POINT.search(question)
    ):
        raise Unsolved("the part asks about one of several")


def _aspect(plain: str, sought: Sought, vector: Value) -> tuple[float, Step]:
    """Its size, one component, or its direction."""
    length = float(np.linalg.norm(vector))
    x, y, z = (float(part) if abs(part) > _ROUNDING * length else 0.0 for part in vector)
    if sought.aspect in ("x", "y", "z"):
        part = {"x": x, "y": y, "z": z}[sought.aspect]
        return part, Step("A component", f"A_{sought.aspect}", shown(vector), f"{part:.4g}")
    if sought.aspect != "direction":
        return length, Step("The size of a vector", "|A| = √(A·A)", shown(vector), f"|A| = {length:.4g}")
    if z or not length:
        raise Unsolved("the vector has no direction in the plane")
    degrees, reference = _direction(plain, " ".join(span.of(plain) for span in sought.clauses), x, y)
    step = Step(
        "The direction of a vector", "tan θ = A_y/A_x", shown(vector), f"θ = {degrees:.4g}° {reference}"
    )
    return math.radians(degrees), step


def _direction(plain: str, question: str, x: float, y: float) -> tuple[float, str]:
    """In the convention that the question names, or else the one that the text uses."""
    angle = math.degrees(math.atan2(y, x))
    north, east = "north" if y >= 0 else "south", "east" if x >= 0 else "west"
    if "bearing" in plain:
        return (90 - angle) % 360, "clockwise from north"
    if re.search(
        r"(?:of|from|to|with) (?:due |the )?(?:north|south|[+-]?y\b|positive y|(?:vector )?[jĵ]\b)", question
    ):
        return math.degrees(math.atan2(abs(x), abs(y))), f"{east} of {north}"
    if re.search(r"(?:counter|anti)-?clockwise", question):
        return angle % 360, "anticlockwise from the x axis"
    if re.search("north|south", plain) and not re.search(r"(?:from|to) (?:due )?east", question):
        return math.degrees(math.atan2(abs(y), abs(x))), f"{north} of {east}"
    return angle, "anticlockwise from the x axis"
