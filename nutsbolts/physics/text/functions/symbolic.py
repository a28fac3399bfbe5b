"""From our trees to sympy's, in SI units."""

import operator
import re
from collections.abc import Mapping, Sequence

import sympy

from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.language.units import dimension, size
from nutsbolts.physics.mechanics.calculus_laws import NOTATION, T, Vector, X
from nutsbolts.physics.mechanics.calculus_numbers import Expression
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.text.formulas import AXES, Formula, Operation, evaluate, leaves, symbols_in
from nutsbolts.physics.text.functions.definitions import NOUNS, Definition
from nutsbolts.physics.text.quantities.units import read_unit

_ARITHMETIC = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "sqrt": sympy.sqrt,
}
_BARE_AXES = "i", "j", "k"
_MAX_LEAVES = 40
_MAX_DENOMINATOR = 100


def expression(formula: Formula, values: Mapping[str, Expression], nested: bool = False) -> Expression:
    """Symbols without `values` are positive. Functions of functions are refused: their values run away."""
    if not symbols_in(formula):
        try:
            return sympy.Float(evaluate(formula, {}))
        except ValueError as error:
            raise Unsolved(str(error)) from error
    if not isinstance(formula, Operation):
        return values.get(str(formula), sympy.Symbol(str(formula), positive=True))
    if formula.name in _ARITHMETIC:
        return _ARITHMETIC[formula.name](
            *(expression(operand, values, nested) for operand in formula.operands)
        )
    if formula.name == "^" and not symbols_in(formula.operands[1]):
        base, power = (expression(operand, values, nested) for operand in formula.operands)
        return base ** sympy.Rational(float(power)).limit_denominator(_MAX_DENOMINATOR)
    if nested or formula.name == "^":
        raise Unsolved("the formula is too involved")
    return getattr(sympy, formula.name)(expression(formula.operands[0], values, nested=True))


def vector(formula: Formula, values: Mapping[str, Expression]) -> Vector:
    """Three components if the formula has unit vectors, and else one."""
    if sum(1 for _ in leaves(formula)) > _MAX_LEAVES:
        raise Unsolved("the formula is too long")
    names = symbols_in(formula)
    axes = _BARE_AXES if names & set(_BARE_AXES[:2]) else AXES
    if not names & set(axes):
        return (expression(formula, values),)
    parts = [
        expression(formula, {**values, **{axis: sympy.S(int(axis == chosen)) for axis in axes}})
        for chosen in (*axes, "")
    ]
    if parts[-1] != 0:
        raise Unsolved("a term of the vector has no direction")
    return tuple(parts[:-1])


def stated_unit(plain: str, name: str, letter: str) -> float:
    """The size of the unit in `x is in centimetres`, `t minutes` or `x (in cm)`; 1 if there is none."""
    subject = "|".join(filter(None, (letter, NOUNS.get(name, name))))
    leads = rf"\b(?:{subject})(?: and \w)?,? \(?(?:is |are )?in |(?i:measured|given|expressed) in |… ?\(in "
    for lead in re.finditer(leads + (f"|(?<= ){letter} (?!in )" if letter else ""), plain):
        unit = read_unit(plain, lead.end())
        if unit and dimension(unit.spelling) == dimension(NOTATION[name][1]):
            return size(unit.spelling)
    return 1.0


def functions(
    prose: str, definitions: Sequence[Definition], constants: Mapping[str, Quantity]
) -> tuple[Expression, dict[str, Vector]]:
    """The variable, and each function of it. `prose` is the text without its formulas."""
    letters = {definition.variable for definition in definitions}
    if len(letters) > 1:
        raise Unsolved("the functions have different variables")
    letter = letters.pop()
    variable, measured = (T, "time") if letter == "t" else (X, "position")
    given: dict[str, dict[int | None, Vector]] = {}
    for definition in definitions:
        used = {
            name: constants[name] for name in symbols_in(definition.formula) - {letter} if name in constants
        }
        units = [
            leaf.unit for leaf in (*leaves(definition.formula), *used.values()) if isinstance(leaf, Quantity)
        ]
        units = [unit for unit in units if unit]
        values = {name: sympy.Float(amount.si) for name, amount in used.items()}
        values[letter] = variable / (stated_unit(prose, measured, letter) if len(units) < 2 else 1)
        scale = 1.0 if units else stated_unit(prose, definition.name, definition.letter)
        found = tuple(scale * part for part in vector(definition.formula, values))
        if given.setdefault(definition.name, {}).setdefault(definition.axis, found) != found:
            raise Unsolved("the amount has more than one formula")
    if len(given) > 1 or (variable == X and "position" in given):
        raise Unsolved("the formulas are not those of one motion")
    return variable, {name: _joined(components, variable) for name, components in given.items()}


def _joined(components: dict[int | None, Vector], variable: Expression) -> Vector:
    if len(components) > 1 and (None in components or any(len(part) > 1 for part in components.values())):
        raise Unsolved("the amount has more than one formula")
    whole = next(iter(components.values()))
    if len(components) > 1:
        whole = tuple(components.get(axis, (sympy.S.Zero,))[0] for axis in range(len(AXES)))
    if variable == X and len(whole) > 1:
        if any(whole[1:]):
            raise Unsolved("the force isn't along the line of motion")
        return whole[:1]
    return whole
