"""A derivation in the problem's own symbols. sympy loads slowly, so import this only where there are some."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import sympy

from nutsbolts.physics.language.statements import Amount, Symbol
from nutsbolts.physics.mechanics.algebra import FUNCTIONS
from nutsbolts.physics.mechanics.scaling import Proportion
from nutsbolts.physics.mechanics.search import SAME, Derivation
from nutsbolts.physics.mechanics.solution import Unsolved

CONSTANTS = {"gravity": "g", "G": "G"}
"""These stay symbols where a table gives them."""
_FUNCTIONS = {name: getattr(sympy, name, sympy.Abs) for name in FUNCTIONS}
_MOST_OPERATIONS = 40
"""Longer expressions are neither simplified nor solved, which bounds the time."""
_MOST_DEGREE = 2
_ACUTE = sympy.sin, sympy.cos, sympy.tan
_DIGITS = 12
_SIMPLE = 1000


def expressions(derivation: Derivation, amounts: Mapping[int, Amount]) -> dict[int, Any]:
    """Of every variable on the chain. `amounts` are those of the givens."""
    if isinstance(derivation, Proportion) and derivation.base:
        before = expressions(derivation.base, amounts)[derivation.wanted]
        return {derivation.wanted: _exact(derivation.ratio) * before}
    found = {}
    for variable in (derivation.variables | {derivation.wanted}) & derivation.start.keys():
        if variable in derivation.givens:
            found[variable] = _given(derivation, variable, amounts[variable])
        else:
            found[variable] = sympy.Dummy(derivation.network.measure(variable).symbol, positive=True)
    for link in derivation.chain:
        instance = link.instance
        solver = instance.law.equation.exact_solver(link.position, _FUNCTIONS, sympy.Rational)
        value = _tidy(solver(*map(found.get, instance.variables)))
        name = derivation.network.slots[link.target].name
        if len(instance.variables) == 1 and name in CONSTANTS and value:
            value = sympy.Symbol(CONSTANTS[name], positive=True)
        found[link.target] = value * _exact(derivation.factors.get(link.target, 1))
    if (matched := derivation.matched) is not None:
        excess = found[matched] - _given(derivation, matched, amounts[matched])
        found[derivation.wanted] = _root(excess, found[derivation.wanted], derivation)
    return found


def text(expression: Any) -> str:
    """In sympy's syntax."""
    plain = {dummy: sympy.Symbol(dummy.name) for dummy in expression.atoms(sympy.Dummy)}
    factors = sympy.Mul.make_args(expression.xreplace(plain))
    roots = [factor for factor in factors if factor.is_Pow and abs(factor.exp) == sympy.S.Half]
    if len(roots) < 2:
        return str(sympy.Mul(*factors))
    root = sympy.Symbol(f"sqrt({sympy.Mul(*(each**2 for each in roots))})")  # sympy would part them again.
    return str(sympy.Mul(root, *(factor for factor in factors if factor not in roots)))


def _given(derivation: Derivation, variable: int, amount: Amount) -> Any:
    if isinstance(amount, Symbol):
        return _exact(amount.times * derivation.factors.get(variable, 1)) * sympy.Symbol(
            amount.name, positive=True
        )
    value = derivation.values[variable]
    if derivation.network.measure(variable).unit == "rad":
        return _exact(math.degrees(value)) * sympy.pi / 180
    return _exact(value)


def _exact(value: float) -> Any:
    """A simple fraction or the root of one, if it is that.

    >>> _exact(1 / 3), _exact(-(0.5**0.5)), _exact(9.81)
    (1/3, -sqrt(2)/2, 981/100)
    """
    for power in (1, 2):
        simple = Fraction(abs(value) ** power).limit_denominator(_SIMPLE) if abs(value) < _SIMPLE else 0
        if simple and math.isclose(simple, abs(value) ** power, rel_tol=10**-_DIGITS):
            return sympy.sign(value) * sympy.root(sympy.Rational(simple), power)
    return sympy.Rational(f"{value:.{_DIGITS}g}")


def _tidy(value: Any) -> Any:
    """Angles are taken to be acute."""
    value = value.replace(sympy.Abs, lambda inner: inner if inner.func in _ACUTE else sympy.Abs(inner))
    return sympy.simplify(value) if 1 < sympy.count_ops(value) <= _MOST_OPERATIONS else value


def _root(excess: Any, unknown: Any, derivation: Derivation) -> Any:
    """The root that has the derivation's value."""
    numbers = {"G": derivation.network.book.constant("G"), **derivation.symbols}
    top = sympy.numer(sympy.together(excess))
    algebraic = not any(call.has(unknown) for call in top.atoms(sympy.Function))
    roots = [power for power in top.atoms(sympy.Pow) if power.has(unknown) and not power.exp.is_integer]
    powers = [power.exp for power in top.atoms(sympy.Pow) if power.has(unknown)]
    if (
        algebraic
        and len(roots) <= 1
        and max(powers, default=1) <= _MOST_DEGREE
        and sympy.count_ops(top) <= _MOST_OPERATIONS
    ):
        for root in sympy.solve(top, unknown, check=False, simplify=False):
            value = complex(root.subs({symbol: numbers.get(symbol.name, 1) for symbol in root.free_symbols}))
            if abs(value - derivation.value) <= SAME * abs(value):
                return _tidy(root)
    raise Unsolved("the laws determine it, but give no short formula in the problem's symbols")
