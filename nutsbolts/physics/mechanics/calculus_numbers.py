"""Values, integrals and roots of sympy expressions, by methods whose work is bounded."""

import functools
import math
import operator
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

from nutsbolts.physics.mechanics.solution import Unsolved

Expression = Any
Array = NDArray[np.float64]

_MAX_TERMS = 400
_MAX_ROOTS = 8
_NODES = 40, 56
_AGREEMENT = 1e-6
_BISECTIONS = 50
_GRID = np.geomspace(1e-12, 1e5, 4001)
_SAMPLES = 4001
_FUNCTIONS = {
    sympy.sin: np.sin, sympy.cos: np.cos, sympy.tan: np.tan, sympy.exp: np.exp, sympy.log: np.log,
    sympy.asin: np.arcsin, sympy.acos: np.arccos, sympy.atan: np.arctan, sympy.Abs: np.abs,
    sympy.sign: np.sign, sympy.Pow: np.power, sympy.Add: lambda *terms: sum(terms),
    sympy.Mul: lambda *factors: functools.reduce(operator.mul, factors),
}  # fmt: skip
_PRIMITIVES = {sympy.sin: lambda u: -sympy.cos(u), sympy.cos: sympy.sin, sympy.exp: sympy.exp}


def values(expression: Expression, points: Array) -> Array:
    """Of an expression in one variable. NaN where it has none."""
    if len(expression.free_symbols) > 1:
        raise Unsolved("the function's constants have no values")
    with np.errstate(all="ignore"):
        return np.broadcast_to(_values(expression, points), points.shape)


def number(expression: Expression) -> float:
    value = float(values(expression, np.zeros(1))[0])
    if expression.free_symbols or not math.isfinite(value):
        raise Unsolved("the function has no finite value there")
    return value


def primitive(expression: Expression, variable: Expression) -> Expression:
    """An antiderivative. Terms that are not in the short table are left as integrals from zero."""
    total = sympy.S.Zero
    for term in sympy.Add.make_args(expression):
        factor, rest = term.as_independent(variable, as_Add=False)
        if (known := _tabled(rest, variable)) is not None:
            total += factor * known
        elif (spread := expanded(rest)).is_Add:
            total += factor * primitive(spread, variable)
        else:
            dummy = sympy.Dummy("s", real=True)
            total += factor * sympy.Integral(rest.subs(variable, dummy), (dummy, 0, variable))
    return total


def expanded(expression: Expression) -> Expression:
    """Multiplied out, if that is cheap."""
    if _terms(expression) > _MAX_TERMS or expression.has(sympy.Integral):
        return expression
    return sympy.expand(expression, power_exp=False, log=False)


def area_under(expression: Expression, low: float, high: float) -> float:
    """Of a function that may have corners, such as a speed."""
    edges = np.linspace(low, high, _SAMPLES)
    heights = values(expression, (edges[1:] + edges[:-1]) / 2)
    return float(f"{heights.mean() * (high - low):.6g}")


def roots(expression: Expression, variable: Expression) -> list[Expression]:
    """In order: the real ones of a polynomial, and else the first few on each side of zero."""
    spread = expanded(expression)
    if spread.free_symbols - {variable}:
        return _binomial_root(spread, variable)
    if _terms(spread) <= _MAX_TERMS and spread.is_polynomial(variable):
        found = np.roots([number(c) for c in sympy.Poly(spread, variable).all_coeffs()])
        real = [root.real for root in found if abs(root.imag) <= _AGREEMENT * abs(root)]
    else:
        real = [0.0] * bool(values(spread, np.zeros(1))[0] == 0)
        real += [*_crossings(spread, _GRID), *_crossings(spread, -_GRID)]
    return [sympy.Float(root) for root in sorted({float(f"{root:.12g}") for root in real})]


def _values(expression: Expression, points: Array) -> Any:
    if expression.is_Symbol:
        return points
    if expression.is_Atom:
        return np.float64(expression) if expression.is_real else np.nan
    if isinstance(expression, sympy.Integral):
        return _quadrature(expression, points)
    function: Any = _FUNCTIONS.get(expression.func, lambda *_: np.nan)
    return function(*(_values(argument, points) for argument in expression.args))


def _quadrature(integral: Expression, points: Array) -> Any:
    """Gauss's rule, where two orders of it agree."""
    if len(integral.limits) > 1 or integral.function.has(sympy.Integral):
        return np.nan
    reach = np.asarray(_values(integral.limits[0][2], points))
    estimates = []
    for order in _NODES:
        nodes, weights = np.polynomial.legendre.leggauss(order)
        estimates.append(_values(integral.function, reach[..., None] * (nodes + 1) / 2) @ weights * reach / 2)
    return np.where(np.isclose(estimates[0], estimates[1], rtol=_AGREEMENT), estimates[1], np.nan)


def _tabled(term: Expression, variable: Expression) -> Expression | None:
    """Powers, sines, cosines and exponentials of a linear function."""
    if not term.has(variable):
        return term * variable
    inner, power = (term.args[0], None) if term.func in _PRIMITIVES else term.as_base_exp()
    slope = inner.diff(variable)
    if slope.has(variable) or slope.is_zero or (inner.is_Add and power == 1):
        return None
    if power is None:
        return _PRIMITIVES[term.func](inner) / slope
    return (sympy.log(sympy.Abs(inner)) if power == -1 else inner ** (power + 1) / (power + 1)) / slope


def _terms(expression: Expression) -> int:
    """At most how many it has when multiplied out."""
    counts = [_terms(argument) for argument in expression.args]
    if expression.is_Pow and expression.exp.is_Rational:
        return math.comb(counts[0] + int(abs(expression.exp)), int(abs(expression.exp)) + 1)
    return sum(counts) if expression.is_Add else math.prod(counts)


def _binomial_root(expression: Expression, variable: Expression) -> list[Expression]:
    """The positive root of `a·x^p + b·x^q`."""
    powers: dict[Expression, Expression] = {}
    for term in sympy.Add.make_args(expression):
        factor, power = term.as_coeff_exponent(variable)
        powers[power] = powers.get(power, 0) + factor
    if len(powers) != 2 or any(factor.has(variable) for factor in powers.values()):
        raise Unsolved("the function's constants have no values")
    (p, a), (q, b) = powers.items()
    return [(-b / a) ** (1 / (p - q))] if (-b / a).is_positive else []


def _crossings(expression: Expression, grid: Array) -> list[float]:
    heights = values(expression, grid)
    signs = np.sign(heights)
    places = np.flatnonzero(signs[:-1] * signs[1:] < 0)[:_MAX_ROOTS]
    near, far = grid[places], grid[places + 1]
    for _ in range(_BISECTIONS if places.size else 0):
        middle = (near + far) / 2
        is_short = values(expression, middle) * signs[places] > 0
        near, far = np.where(is_short, middle, near), np.where(is_short, far, middle)
    is_root = np.abs(values(expression, near)) <= np.abs(heights[places])  # A pole changes the sign too.
    return list(near[is_root])
