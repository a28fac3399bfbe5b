"""From what the text says to a motion and a question about it."""

import math
import re
from collections.abc import Sequence

import sympy

from nutsbolts.physics.language.statements import Quantity, Statement
from nutsbolts.physics.mechanics.calculus_answers import Event, Place, Question, answer
from nutsbolts.physics.mechanics.calculus_laws import NOTATION, T, Vector
from nutsbolts.physics.mechanics.calculus_motion import Motion
from nutsbolts.physics.mechanics.calculus_numbers import Expression, number
from nutsbolts.physics.mechanics.solution import Solution, Unsolved
from nutsbolts.physics.text.formulas import symbols_in
from nutsbolts.physics.text.functions.conditions import Stated, stated_in, within
from nutsbolts.physics.text.functions.constants import constant
from nutsbolts.physics.text.functions.definitions import Definition
from nutsbolts.physics.text.functions.readings import BACKWARDS, Reading, readings
from nutsbolts.physics.text.functions.symbolic import functions
from nutsbolts.physics.text.parts import Part
from nutsbolts.physics.text.quantities import bare_numbers, with_units
from nutsbolts.physics.text.quantities.mention import before
from nutsbolts.physics.text.sought import Sought, answer_to, sought_in

_PROPERTIES = "mass", "inertia", "radius"
_PROPERTY_MEASURES = "mass", "moment_of_inertia", "radius"
_TURNING = {"position": "angle", "velocity": "angular_velocity", "acceleration": "angular_acceleration"}
_CHANGES = {"displacement": "position", "turn": "angle", "work": "work", "impulse": "impulse"}
_TIMELESS = "amplitude period frequency angular_frequency phase_constant spring_constant mechanical_energy"
_IN_STAGES = re.compile(
    r"\b(?:thereafter|after which|subsequent(?:ly)?|collid\w+|collision with|otherwise"
    r"|two (?:particles|bodies|cars)"
    r"|another|an? second \w+|(?:particle|body|car|object) [2BQ])\b",
    re.IGNORECASE,
)
_OTHER_FORCES = re.compile(
    r"(?<!no )(?<!without )(?<!egligible )(?<!eglect )(?<!gnore )"
    r"\b(?:friction(?:al)?|rough|resistance|drag|incline"
    r"|slope|ramp|vertical(?:ly)?|upwards?|lift\w*|hoist\w*|elevator|gravit\w+|pulley|rocket|at an angle)\b"
)
_OPPOSING = re.compile(rf"{BACKWARDS.pattern}|\b(?:oppos|retard|decelerat|resisti|braking|slow)")
_OF_ONE_FORCE = re.compile(r"\b(?:friction\w*|gravit\w+|weight|cable|rope|engine)\b")
_REFERS_BACK = re.compile(
    r"\b(?:th(?:is|at|ese|ose) (?:time|instant|moment|point|interval|position)|then|there|same"
    r"|(?:it|this|that) (?:reached|occur|happen))"
)
_ASKS_FOR = re.compile(
    r"(?:\w\)|[Ww]hat (?:is|are|was|will be)|ind|alculate|etermine)(?: the| its| \w+'s| magnitude of)* $"
)
_NAMES_A_MOMENT = re.compile(r"\b(?:[Ww]hen|[Aa]t|[Aa]fter|before|while|as it)\b")
_AS_A_FUNCTION = re.compile(r"function of|expression|in terms of [tx]\b|any time|at time t\b(?! =)")


def solution(
    plain: str,
    part: Part,
    definitions: Sequence[Definition],
    statements: Sequence[Statement],
    asked: Statement,
) -> Solution:
    sought = sought_in(plain, part)
    prose, constants = _prose(
        plain[: max(span.end for span in (*sought.clauses, *sought.facts))], definitions
    )
    if _IN_STAGES.search(prose):
        raise Unsolved("one formula doesn't give the whole motion")
    variable, given = functions(prose, definitions, constants)
    found = readings(prose)
    if given.keys() & {*_TURNING.values(), "torque", "angular_momentum"}:
        found = [r._replace(name=_TURNING.get(r.name, r.name)) if r.in_words else r for r in found]
        found = [reading for reading in found if reading.name != "position" or variable != T]
    stated = stated_in(prose, sought, [r for r in found if r.name not in _PROPERTIES], variable)
    ends = {reading.end for reading in found}
    if stated.conditions and any(match.start() not in ends for match in _OPPOSING.finditer(prose)):
        raise Unsolved("the sign of the function is unclear")
    properties = _properties(prose, found)
    _check_forces(prose, sought, next(iter(given)))
    motion = Motion(variable, given | properties, stated.conditions)
    if sought.name == "constant":
        result, unit = constant(prose, motion, definitions[0], sought.letter)
    else:
        question = _question(prose, sought, found, stated, motion, "radius" in properties)
        result, unit = answer(motion, question), _unit(question)
    formulas = (Statement("value", (d.letter or d.name, _as_written(plain, d))) for d in definitions)
    givens = (*formulas, *(said for said in statements if said.predicate in _PROPERTY_MEASURES))
    steps, assumptions = tuple(motion.steps), tuple(dict.fromkeys(motion.assumptions))
    if result.free_symbols:
        return Solution(
            asked,
            None,
            givens,
            steps,
            assumptions,
            _written(result.subs(variable, sympy.Symbol(definitions[0].variable))),
        )
    return Solution(*answer_to(asked, number(result), unit), givens, steps, assumptions)


def _as_written(plain: str, definition: Definition) -> str:
    return plain[definition.start : definition.end].rpartition(" = ")[2].strip()


def _prose(plain: str, definitions: Sequence[Definition]) -> tuple[str, dict[str, Quantity]]:
    """The text with blanks for its formulas and for the values of their constants; and those values."""
    names = {name for found in definitions for name in symbols_in(found.formula) - {found.variable}}
    spans, constants = [(found.start, found.end) for found in definitions], {}
    for mention in (*with_units(plain), *bare_numbers(plain)):
        if mention.symbol in names and isinstance(mention.amount, Quantity):
            constants[mention.symbol] = mention.amount
            spans += [(plain.rindex(" ", 0, mention.start - 1), mention.end)] * (mention.symbol != "m")
    for start, end in spans:
        plain = plain[:start] + "…" * len(plain[start:end]) + plain[end:]
    return plain, constants


def _properties(prose: str, found: Sequence[Reading]) -> dict[str, Vector]:
    stated = {(r.name, r.value) for r in found if r.name in _PROPERTIES and not isinstance(r.value, str)}
    properties = dict(stated)
    if len(properties) < len(stated):
        raise Unsolved("the amounts are those of more than one body")
    if re.search(r"\bparticle\b", prose) and {"mass", "radius"} <= properties.keys():
        properties.setdefault("inertia", (properties["mass"][0] * properties["radius"][0] ** 2,))
    return properties


def _check_forces(prose: str, sought: Sought, given: str) -> None:
    """A force that is given, or asked for, must be the net one, unless only its own effect is wanted."""
    names_another = _OF_ONE_FORCE.search(sought.clauses[0].of(prose))
    if given in ("force", "torque", "power", "friction"):
        is_own = sought.name in ("work", "impulse", given) and (given == "friction" or not names_another)
        is_mixed = not is_own and _OTHER_FORCES.search(prose)
    else:
        is_net = re.search(r"\b(?:net|resultant)\b", sought.clauses[0].of(prose))
        is_of_force = sought.name in ("force", "work", "power", "impulse") and not is_net
        is_mixed = is_of_force and (names_another or _OTHER_FORCES.search(prose))
    if is_mixed:
        raise Unsolved("other forces act beside the one in the formula")


def _question(
    prose: str, sought: Sought, found: Sequence[Reading], stated: Stated, motion: Motion, circles: bool
) -> Question:
    name, mode, aspect = sought.name, sought.mode, sought.aspect
    own = " ".join(span.of(prose) for span in sought.clauses)
    spans_interval = name in _CHANGES or name == "distance" or mode in ("average", "change")
    places = _places(prose, sought, found, motion.variable, spans_interval or mode in ("most", "least"))
    if mode not in ("most", "least"):
        places = places or stated.places
    elif len(places) == 1 and not within(found, sought.clauses[0])[1:]:
        places = ()  # It is another part's moment.
    if mode == "initial":
        mode, places = "", (sympy.S.Zero,)
    is_a_position = re.search(r"\bfrom (?:the origin|O\b|equilibrium)", own) or (
        name == "displacement"
        and (mode or (len(places) < 2 and not re.search(r"\b(?:first|during|over)\b", own)))
    )
    if name in ("displacement", "distance") and (is_a_position or motion.variable != T):
        name, aspect = "position", aspect or "size" * (name == "distance")
    elif name == "distance" and not mode:
        name, mode = "velocity", "path"
    elif name in _CHANGES and not mode:
        name, mode = _CHANGES[name], "change"
        aspect = "size" if re.search(r"\b(?:needed|required|must)\b", sought.wording) else aspect
    elif name == "speed":
        name, aspect = "velocity", "speed"
    elif name == "acceleration" and circles:
        name = "total_acceleration"
    if name == ("time" if motion.variable == T else "position") and mode in ("most", "least"):
        mode, places = "", (Event("velocity", sympy.S.Zero),) * (name == "position")
    if name not in NOTATION:
        raise Unsolved("the function doesn't give what is asked")
    if name in _TIMELESS.split():
        return Question(name, places=(sympy.S.Zero,) if motion.variable == T else places[:1] or stated.anchor)
    is_event = bool(places) and isinstance(places[0], Event)
    if is_event and not mode and places[0].name == name and not isinstance(places[0].value, str):
        raise Unsolved("the part states the amount that it seems to ask for")
    if not mode and not is_event and _AS_A_FUNCTION.search(own):
        return Question(name, aspect=aspect)
    if mode and len(places) == 1 and motion.variable != T:
        places = (*stated.anchor, *places)
    if not is_event and (name == "time" or (not places and not mode and _NAMES_A_MOMENT.search(own))):
        raise Unsolved("the moment isn't described")
    return Question(name, mode, aspect, places, stated.domain)


def _places(
    prose: str, sought: Sought, found: Sequence[Reading], variable: Expression, spans_interval: bool
) -> tuple[Place, ...]:
    """From the nearest clause that names any."""
    measured = "time" if variable == T else "position"
    referring = sought.clauses[:1] if sought.mode in ("most", "least") else sought.clauses
    refers_back = any(_REFERS_BACK.search(span.of(prose)) for span in referring)
    for span in (*sought.clauses, *(sought.earlier if refers_back else ())):
        text = span.of(prose)
        inside = [
            reading
            for reading in within(found, span)
            if reading.name not in _PROPERTIES
            and not (_is_asked(prose, reading) and (span == sought.clauses[0] or not refers_back))
            and not (
                reading.in_words
                and variable == T
                and prose.endswith(("from the ", "from "), 0, reading.start)
            )
        ]
        exact = [reading.value[0] for reading in inside if reading.name == measured]
        events = [reading for reading in inside if reading.name != measured]
        if (exact and any(not event.in_words and any(event.value) for event in events)) or len(events) > 1:
            raise Unsolved("the question states more than a moment")
        if exact and not (spans_interval and events):
            return tuple(exact)
        if events:
            pick = 0 if re.search(r"\b(?:first|times|values|earliest)\b", text) else None
            pick = 1 if "second time" in text else pick
            value = events[0].value if isinstance(events[0].value, str) else events[0].value[0]
            return (*exact, Event(events[0].name, value, events[0].aspect, pick))
        if re.search(r"\binitially\b|at the start", text):
            return (sympy.S.Zero,)
    if refers_back and not any(reading.name == measured for reading in found):
        raise Unsolved("the moment that the part refers to is unclear")
    return ()


def _is_asked(prose: str, extreme: Reading) -> bool:
    """The `maximum` of `find the maximum speed` names no moment."""
    return isinstance(extreme.value, str) and bool(_ASKS_FOR.search(before(prose, extreme.start)))


def _unit(question: Question) -> str:
    if question.aspect == "direction":
        return "degree"
    return "m" if question.mode == "path" else NOTATION[question.name][1]


def _written(result: Expression) -> str:
    """In sympy's syntax, with simple fractions for the numbers that are such."""
    if result.has(sympy.Integral, sympy.nan, sympy.zoo, sympy.I):
        raise Unsolved("the answer has no closed form")
    fractions = {
        value: fraction
        for value in result.atoms(sympy.Float)
        if abs(value) < 1e6 and math.isclose(fraction := sympy.Rational(value).limit_denominator(100), value)
    }
    return str(result.xreplace(fractions))
