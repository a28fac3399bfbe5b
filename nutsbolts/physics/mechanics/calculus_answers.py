"""Questions about a motion: values, changes, averages and extremes, at places that may have to be found."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import sympy

from nutsbolts.physics.mechanics.calculus_laws import NOTATION, T, Vector, dot
from nutsbolts.physics.mechanics.calculus_motion import Motion, shown
from nutsbolts.physics.mechanics.calculus_numbers import (
    Expression,
    area_under,
    number,
    primitive,
    roots,
    values,
)
from nutsbolts.physics.mechanics.solution import Step, Unsolved

_NUDGE = 1e-4
_SAME = 1e-6
_ROUNDING = 1e-11
_ORDERS = np.geomspace(1e-3, 1e4, 8)


class Event(NamedTuple):
    """Where an amount has a value, or is at its `most` or `least`. Of several, `pick` counts from zero."""

    name: str
    value: Expression | str
    aspect: str = ""
    pick: int | None = None


Place = Expression | Event


@dataclass(frozen=True)
class Question:
    """`mode` is empty, or `change`, `average`, `path`, `most` or `least`; all but the first span an interval.

    `aspect` is empty, `size`, `direction`, `x`, `y` or `z`. Without `places`, the answer is a function.
    """

    name: str
    mode: str = ""
    aspect: str = ""
    places: tuple[Place, ...] = ()
    domain: tuple[Expression, ...] = ()


def answer(motion: Motion, question: Question) -> Expression:
    """In SI units. Adds its steps to the motion's."""
    if question.mode in ("most", "least"):
        bounds = _interval(motion, question) if question.places else question.domain
        event = Event(question.name, question.mode, question.aspect)
        return _value(motion, question, _extreme(motion, event, bounds))
    if question.mode:
        return _over_interval(motion, question, *_interval(motion, question))
    if not question.places:
        function = motion.function(question.name)
        result = motion.settled(_aspect(function, question.aspect))
        if len(function) > 1 and not question.aspect and result.has(motion.variable):
            raise Unsolved("the answer is a vector that varies")
        return result
    found = [
        _value(motion, question, place) for place in _places(motion, question.places[0], question.domain)
    ]
    if any(not math.isclose(abs(number(other)), abs(number(found[0])), rel_tol=_SAME) for other in found[1:]):
        raise Unsolved("that happens more than once")
    return found[0]


def _value(motion: Motion, question: Question, place: Expression) -> Expression:
    if question.name == ("time" if motion.variable == T else "position"):
        return place
    vector = tuple(map(motion.settled, motion.at(question.name, place)))
    result = _aspect(
        _cleaned(vector, motion.function(question.name), motion.variable, place), question.aspect
    )
    symbol, unit = NOTATION[question.name]
    where = f"{motion.variable} = {shown(place)}"
    motion.steps.append(
        Step(
            f"At {where}",
            f"{symbol} = {shown(*motion.function(question.name))}",
            where,
            f"{symbol} = {shown(*vector)} {unit}",
        )
    )
    return result


def _cleaned(vector: Vector, function: Vector, variable: Expression, place: Expression) -> Vector:
    """What is only rounding error, beside the function's values nearby, is zero."""
    if (
        any(part.free_symbols - {variable} for part in (*function, sympy.S(place)))
        or sympy.S(place).free_symbols
    ):
        return vector
    nearby = np.array([number(sympy.S(place)) * (1 + _NUDGE)])
    return tuple(
        sympy.S.Zero if abs(number(part)) < _ROUNDING / _NUDGE * abs(values(whole, nearby)[0]) else part
        for part, whole in zip(vector, function, strict=True)
    )


def _over_interval(motion: Motion, question: Question, start: Expression, end: Expression) -> Expression:
    symbol, unit = NOTATION[question.name]
    function, variable = motion.function(question.name), motion.variable
    if question.mode == "path" or (question.mode == "average" and question.aspect == "speed"):
        speed = motion.settled(_aspect(function, "size"))
        length = sympy.Float(area_under(speed, number(start), number(end)))
        title, equation = "The length of the path", f"∫|{symbol}| d{variable}"
        vector: Vector = (length,)
        unit = unit.removesuffix("/s") if question.mode == "path" else unit
    else:
        title, equation = "The change", f"Δ{symbol}"
        if question.mode == "average":
            function, equation = (
                tuple(primitive(part, variable) for part in function),
                f"∫{symbol} d{variable}",
            )
        if question.aspect == "speed":
            function = (_aspect(function, "size"),)
        vector = tuple(
            motion.settled(sympy.expand_mul(part.subs(variable, end) - part.subs(variable, start)))
            for part in function
        )
    if question.mode == "average":
        title, equation = "The average", f"({equation})/Δ{variable}"
        vector = tuple(part / (end - start) for part in vector)
    bounds = f"from {variable} = {shown(start)} to {shown(end)}"
    motion.steps.append(Step(title, equation, bounds, f"{shown(*vector)} {unit}"))
    return _aspect(vector, "" if question.aspect == "speed" else question.aspect)


def _aspect(vector: Vector, aspect: str) -> Expression:
    if len(vector) == 1:
        if aspect == "direction":
            raise Unsolved("the motion is along one line")
        return abs(vector[0]) if aspect in ("size", "speed") else vector[0]
    if aspect == "direction":
        if number(vector[2]):
            raise Unsolved("the vector isn't in the xy plane")
        return sympy.Float(math.atan2(number(vector[1]), number(vector[0])))
    return vector["xyz".index(aspect)] if aspect in ("x", "y", "z") else sympy.sqrt(dot(vector, vector))


def _interval(motion: Motion, question: Question) -> tuple[Expression, Expression]:
    """A single place ends an interval that starts at zero."""
    places = question.places or question.domain
    if not 0 < len(places) <= 2:
        raise Unsolved("the interval isn't stated")
    start, *others = _places(motion, places[0], question.domain) if len(places) == 2 else [sympy.S.Zero]
    ends = _places(motion, places[-1], question.domain)
    if others or len(ends) > 1 or start == ends[0]:
        raise Unsolved("the interval is unclear")
    return start, ends[0]


def _places(motion: Motion, place: Place, domain: Sequence[Expression]) -> list[Expression]:
    if not isinstance(place, Event):
        if domain and motion.variable == T and (place - domain[1]).is_positive:
            raise Unsolved("the function doesn't hold then")
        return [place]
    if isinstance(place.value, str):
        return [_extreme(motion, place, domain)]
    found = _allowed(motion, _where(motion, place), domain)
    found = [root for root in found if not root.is_zero] or found
    found = found if place.pick is None else found[place.pick : place.pick + 1]
    if not found:
        raise Unsolved(f"the {place.name.replace('_', ' ')} never has that value")
    symbol = NOTATION[place.name][0]
    equation = f"{shown(*motion.function(place.name))} = {shown(place.value)}"
    result = f"{motion.variable} = {' or '.join(map(shown, found))}"
    motion.steps.append(Step("Solving", f"{symbol} = {shown(place.value)}", equation, result))
    return found


def _where(motion: Motion, event: Event) -> list[Expression]:
    vector = tuple(map(motion.settled, motion.function(event.name)))
    if event.aspect in ("x", "y", "z") or (len(vector) == 1 and not event.aspect):
        part = _aspect(vector, event.aspect)
        is_root = part.is_Mul and any(factor.is_Pow and factor.exp == sympy.S.Half for factor in part.args)
        power = 2 if is_root or (part.is_Pow and part.exp == sympy.S.Half) else 1
        return roots(part**power - sympy.S(event.value) ** power, motion.variable)
    if len(vector) == 1 and sympy.S(event.value).is_zero:
        return _where(motion, event._replace(aspect=""))
    return roots(dot(vector, vector) - sympy.S(event.value) ** 2, motion.variable)


def _allowed(motion: Motion, found: list[Expression], domain: Sequence[Expression]) -> list[Expression]:
    """Times are not negative. Positions are positive, if any is."""
    if domain:
        return [root for root in found if not ((root - domain[0]) * (root - domain[1])).is_positive]
    ahead = [root for root in found if not root.is_negative]
    return ahead if motion.variable == T or any(root.is_positive for root in ahead) else found


def _extreme(motion: Motion, event: Event, domain: Sequence[Expression]) -> Expression:
    """The best of the turning points and of the domain's ends."""
    variable, sign = motion.variable, 1 if event.value == "most" else -1
    vector = motion.function(event.name)
    is_size = event.aspect in ("size", "speed") or (len(vector) > 1 and not event.aspect)
    height = sign * (dot(vector, vector) if is_size else _aspect(vector, event.aspect))
    slope = motion.settled(height.diff(variable))
    turns = _allowed(motion, roots(slope, variable), domain)
    bend = slope.diff(variable)
    found = [*(turn for turn in turns if not bend.subs(variable, turn).evalf().is_nonnegative), *domain]
    if not found and variable == T and not (slope.free_symbols - {T}) and np.all(values(slope, _ORDERS) <= 0):
        found = [sympy.S.Zero]
    if not found:
        raise Unsolved(f"the {event.name.replace('_', ' ')} has no such extreme")
    if found[1:]:
        heights = [float(f"{number(motion.settled(height).subs(variable, place)):.9g}") for place in found]
        found = [found[heights.index(max(heights))]]
    equation = f"d{NOTATION[event.name][0]}/d{variable} = 0" + ", or an end" * bool(domain)
    motion.steps.append(
        Step("An extreme", equation, f"{shown(slope)} = 0", f"{variable} = {shown(found[0])}")
    )
    return found[0]
