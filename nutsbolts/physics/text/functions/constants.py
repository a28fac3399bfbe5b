"""The value and the unit of a formula's constant, where a part asks for it."""

import numpy as np
import sympy
from numpy.typing import NDArray

from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.mechanics.calculus_laws import NOTATION
from nutsbolts.physics.mechanics.calculus_motion import Motion
from nutsbolts.physics.mechanics.calculus_numbers import Expression
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.text.formulas import Formula, Operation, evaluate, symbols_in
from nutsbolts.physics.text.functions.definitions import Definition
from nutsbolts.physics.text.functions.symbolic import stated_unit

_ROOTS = "m", "kg", "s", "rad"
_MAX_POWER = 9


def constant(prose: str, motion: Motion, definition: Definition, letter: str) -> tuple[Expression, str]:
    """Its unit is the one that gives its term the function's."""
    value = motion.solved.get(sympy.Symbol(letter, positive=True))
    measured = "time" if definition.variable == "t" else "position"
    scales = (
        stated_unit(prose, definition.name, definition.letter),
        stated_unit(prose, measured, definition.variable),
    )
    if value is None or letter not in symbols_in(definition.formula) or scales != (1, 1):
        raise Unsolved(f"the stated values don't fix {letter} in SI units")
    formula, whole = definition.formula, NOTATION[definition.name][1]
    match formula:
        case Operation("*", (bare, Quantity() as unit)) if dimension(unit.unit) == dimension(whole):
            formula = bare
    powers = _powers(formula, letter, definition.variable)
    return motion.settled(value), _spelt(dimension(whole) - powers) if powers.any() else whole


def _powers(formula: Formula, letter: str, variable: str) -> NDArray[np.float64]:
    """The dimension of the term that holds the letter, without the letter's own."""
    if isinstance(formula, Quantity):
        return np.array(dimension(formula.unit))
    if not isinstance(formula, Operation):
        return np.array(dimension("" if formula != variable else "s" if variable == "t" else "m"))
    first, *others = (_powers(operand, letter, variable) for operand in formula.operands)
    match formula.name:
        case "+" | "-":
            return others[0] if letter in symbols_in(formula.operands[1]) else first
        case "*" | "/":
            return first + others[0] if formula.name == "*" else first - others[0]
        case "^":
            return first * evaluate(formula.operands[1], {})
    return first * (0.5 if formula.name == "sqrt" else 0)


def _spelt(powers: NDArray[np.float64]) -> str:
    if any(power % 1 or abs(power) > _MAX_POWER for power in powers):
        raise Unsolved("the constant has no plain unit")
    terms = [
        (f"{root}^{abs(power):g}".removesuffix("^1"), power)
        for root, power in zip(_ROOTS, powers, strict=True)
    ]
    above = "*".join(term for term, power in terms if power > 0)
    below = [term for term, power in terms if power < 0]
    return "/".join([above or "1", *below]) if below else above
