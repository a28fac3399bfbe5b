"""How equations and numbers are written in a worked solution."""

import ast
import math
import re
from collections.abc import Mapping

from nutsbolts.physics.language.predicates import Measure
from nutsbolts.physics.mechanics.algebra import FUNCTIONS, Equation

Sides = tuple[ast.expr, ast.expr]

_DIGITS = 4
_PLAIN = 1e-3, 1e6
"""The sizes that are written without a power of ten."""
_ATOM = re.compile(r"[\w.,°⊥']+")
_SPELLINGS = {" ** ": "^", "**": "^", " * ": "·", "*": "·", " / ": "/", "sqrt(": "√(", "log(": "ln("}


def shown_unit(measure: Measure) -> str:
    """The SI unit, but degrees for an angle between two lines."""
    return "degree" if measure.unit == "rad" and measure.name != "turn_angle" else measure.unit


def number(value: float) -> str:
    """
    >>> number(12345.6), number(0.5), number(6.674e-11)
    ('12350', '0.5', '6.674×10^-11')
    """
    if value == 0 or _PLAIN[0] <= abs(value) < _PLAIN[1]:
        return f"{float(f'{value + 0.0:.{_DIGITS}g}'):g}"
    digits, power = f"{value:.{_DIGITS - 1}e}".split("e")
    return f"{float(digits):g}×10^{int(power)}"


def amount(value: float, measure: Measure) -> str:
    """Without its unit, unless that is degrees."""
    return f"{number(math.degrees(value))}°" if shown_unit(measure) == "degree" else number(value)


def spelled(formula: str) -> str:
    """From Python's spelling to a textbook's."""
    for python, textbook in _SPELLINGS.items():
        formula = formula.replace(python, textbook)
    return re.sub(r"\bpi\b", "π", formula)


def folded(equation: Equation, constants: Mapping[int, int]) -> Sides:
    """Its sides, without the terms that do nothing where the variables at these positions are 0 or 1."""
    left, right = (_folded(side, constants) for side in equation.sides)
    return left, right


def position(node: ast.AST) -> int | None:
    """Of the variable that the node is, if it is one."""
    return int(node.id[1:]) if isinstance(node, ast.Name) and node.id not in FUNCTIONS else None


def written(sides: Sides, terms: list[str]) -> str:
    """With these in place of the variables."""

    def term(match: re.Match[str]) -> str:
        text = terms[int(match[1])]
        before, after = match.string[: match.start()], match.string[match.end() :]
        enclosed = before[-1:] in ("", "(") and after[:1] in ("", ")")
        return text if enclosed or _ATOM.fullmatch(text) else f"({text})"

    return " = ".join(re.sub(r"\bx(\d+)\b", term, spelled(ast.unparse(side))) for side in sides)


def _folded(node: ast.expr, constants: Mapping[int, int]) -> ast.expr:
    if (place := position(node)) is not None and place in constants:
        return ast.Constant(constants[place])
    if isinstance(node, ast.UnaryOp):
        return _negated(_folded(node.operand, constants))
    if isinstance(node, ast.Call):
        inner, called = _folded(node.args[0], constants), ast.unparse(node.func)
        if _is(inner, 0) and called in ("sin", "cos", "tan", "sqrt", "abs"):
            return ast.Constant(int(called == "cos"))
        return ast.Call(node.func, [inner], [])
    if not isinstance(node, ast.BinOp):
        return node
    left, right = _folded(node.left, constants), _folded(node.right, constants)
    if isinstance(node.op, ast.Add | ast.Sub):
        if _is(left, 0):
            return right if isinstance(node.op, ast.Add) else _negated(right)
        return left if _is(right, 0) else ast.BinOp(left, node.op, right)
    if _is(left, 0) or _is(right, 1):
        return left
    if isinstance(node.op, ast.Mult) and (_is(right, 0) or _is(left, 1)):
        return right
    return ast.BinOp(left, node.op, right)


def _negated(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div):
        return ast.BinOp(_negated(node.left), node.op, node.right)
    if isinstance(node, ast.UnaryOp):
        return node.operand
    return node if _is(node, 0) else ast.UnaryOp(ast.USub(), node)


def _is(node: ast.expr, value: int) -> bool:
    return isinstance(node, ast.Constant) and node.value == value
