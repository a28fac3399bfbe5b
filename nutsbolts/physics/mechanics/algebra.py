"""Equations of laws, as Python syntax trees. They come from law files, never from a problem's text."""

import ast
import math
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

_NAMES = "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "log", "exp", "pi"
FUNCTIONS = {name: getattr(math, name) for name in _NAMES} | {"abs": abs}

_INVERSES = {"sin": "asin", "cos": "acos", "tan": "atan", "log": "exp"}
_INVERSES |= {inverse: name for name, inverse in _INVERSES.items()}
_UNDO: dict[type[ast.operator], tuple[str, str]] = {
    ast.Add: ("({result}) - ({other})", "({result}) - ({other})"),
    ast.Sub: ("({result}) + ({other})", "({other}) - ({result})"),
    ast.Mult: ("({result}) / ({other})", "({result}) / ({other})"),
    ast.Div: ("({result}) * ({other})", "({other}) / ({result})"),
    ast.Pow: ("({result}) ** (1 / ({other}))", "log({result}) / log({other})"),
}
"""For each operator, its left operand and its right one, from its result and the other."""
_NUMBER = re.compile(r"\b\d[\d.]*(?:e[-+]?\d+)?")
_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_NODES = (ast.BinOp, ast.UnaryOp, ast.USub, ast.Call, ast.Name, ast.Attribute, ast.Load, ast.Constant, *_UNDO)


class Equation:
    """`variables` are its dotted names in order, then the `idle` ones. In its trees they are `x0`, `x1`...

    >>> Equation("energy = mass * speed.i**2 / 2").solver(2)(16, 2, None)
    4.0
    """

    def __init__(self, text: str, idle: Iterable[str] = ()) -> None:
        self.variables: list[str] = []
        try:
            left, right = (ast.parse(side.strip(), mode="eval").body for side in text.split("="))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise ValueError(f"{text.strip()!r} is not an equation") from error
        if not all(map(_allowed, (*ast.walk(left), *ast.walk(right)))):
            raise ValueError(f"{text.strip()!r} may hold only numbers, + - * / ** and {', '.join(FUNCTIONS)}")
        numbering = _Numbering(self.variables)
        self.sides: tuple[ast.expr, ast.expr] = numbering.visit(left), numbering.visit(right)
        self.variables += idle
        self._solvers: dict[int, Callable[..., Any]] = {}

    def __getstate__(self) -> dict[str, Any]:
        """Without the solvers made so far, which would change a pipeline's cache keys."""
        return vars(self) | {"_solvers": {}}

    def isolated(self, index: int) -> str | None:
        """A variable in terms of the others, by principal roots. None unless it occurs once, or linearly."""
        name = f"x{index}"
        left, right = self.sides
        counts = _count(left, name), _count(right, name)
        if sum(counts) == 1:
            return _unwrapped(left, right, name) if counts[0] else _unwrapped(right, left, name)
        if isinstance(right, ast.BinOp) and isinstance(right.op, ast.Div):
            left, right = ast.BinOp(left, ast.Mult(), right.right), right.left
        line = _linear(ast.BinOp(left, ast.Sub(), right), name) if sum(counts) else None
        return line and f"-({line[1]}) / ({line[0]})"

    def solver(self, index: int) -> Callable[..., Any]:
        """Gives one variable from all of them, ignoring its own."""
        if index not in self._solvers:
            self._solvers[index] = self._function(str(self.isolated(index)), FUNCTIONS)
        return self._solvers[index]

    def exact_solver(
        self, index: int, functions: Mapping[str, Any], number: Callable[[str], Any]
    ) -> Callable[..., Any]:
        """The same, with other functions than those of `math`, and each number read from its digits."""
        return self._function(
            _NUMBER.sub(r"number('\g<0>')", str(self.isolated(index))), {**functions, "number": number}
        )

    def _function(self, formula: str, names: Mapping[str, Any]) -> Callable[..., Any]:
        source = f"lambda {', '.join(f'x{i}' for i in range(len(self.variables)))}: {formula}"
        function: Callable[..., Any] = eval(source, {"__builtins__": {}, **names})
        return function


class _Numbering(ast.NodeTransformer):
    def __init__(self, variables: list[str]) -> None:
        self.variables = variables

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.expr:
        if (name := ast.unparse(node)) in FUNCTIONS:
            return node
        if name not in self.variables:
            self.variables.append(name)
        return ast.Name(f"x{self.variables.index(name)}", ast.Load())

    visit_Attribute = visit_Name


def _allowed(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return callable(FUNCTIONS.get(ast.unparse(node.func))) and len(node.args) == 1
    return type(node.value) in (int, float) if isinstance(node, ast.Constant) else isinstance(node, _NODES)


def _unwrapped(node: ast.expr, other: ast.expr, name: str) -> str | None:
    """Undoes each operation around the one occurrence of the name."""
    result = ast.unparse(other)
    while not isinstance(node, ast.Name):
        if isinstance(node, ast.UnaryOp):
            node, result = node.operand, f"-({result})"
        elif isinstance(node, ast.BinOp):
            right = bool(_count(node.right, name))
            undo = _UNDO[type(node.op)][right]
            node, other = (node.right, node.left) if right else (node.left, node.right)
            result = undo.format(result=result, other=ast.unparse(other))
        elif isinstance(node, ast.Call) and (called := ast.unparse(node.func)) != "abs":
            # The outer root fails where the inner one would have to be negative.
            undo = "sqrt({}) ** 4" if called == "sqrt" else f"{_INVERSES[called]}({{}})"
            node, result = node.args[0], undo.format(result)
        else:
            return None
    return result


def _linear(node: ast.expr, name: str) -> tuple[str, str] | None:
    """The slope and the intercept, if the expression is a straight line in the name."""
    if not _count(node, name):
        return "0", ast.unparse(node)
    if isinstance(node, ast.Name):
        return "1", "0"
    if isinstance(node, ast.UnaryOp):
        return _linear(ast.BinOp(ast.Constant(0), ast.Sub(), node.operand), name)
    if not isinstance(node, ast.BinOp) or isinstance(node.op, ast.Pow):
        return None
    left, right, sign = _linear(node.left, name), _linear(node.right, name), _SIGNS[type(node.op)]
    if not left or not right:
        return None
    if sign in "+-":
        return f"({left[0]}) {sign} ({right[0]})", f"({left[1]}) {sign} ({right[1]})"
    if sign == "*" and left[0] == "0":
        left, right = right, left
    return (
        (f"({left[0]}) {sign} ({right[1]})", f"({left[1]}) {sign} ({right[1]})") if right[0] == "0" else None
    )


def _count(tree: ast.AST, name: str) -> int:
    return sum(isinstance(node, ast.Name) and node.id == name for node in ast.walk(tree))
