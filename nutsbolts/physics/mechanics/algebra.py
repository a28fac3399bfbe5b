"""Equations of laws, as Python syntax trees. They come from law files, never from a problem's text."""

import ast
import math
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

FUNCTIONS = {
    name: getattr(math, name)
    for name in ("sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "log", "exp", "pi")
} | {"abs": abs}
_INVERSES = {"sin": "asin", "cos": "acos", "tan": "atan", "log": "exp"}
_INVERSES |= {inverse: name for name, inverse in _INVERSES.items()}
_UNDO = {
    ast.Add: ("({result}) - ({other})", "({result}) - ({other})"),
    ast.Sub: ("({result}) + ({other})", "({other}) - ({result})"),
    ast.Mult: ("({result}) / ({other})", "({result}) / ({other})"),
    ast.Div: ("({result}) * ({other})", "({other}) / ({result})"),
    ast.Pow: ("({result}) ** (1 / ({other}))", None),
}
_NODES = (ast.BinOp, ast.UnaryOp, ast.USub, ast.Call, ast.Name, ast.Attribute, ast.Load, ast.Constant, *_UNDO)


class Equation:
    """`variables` are its dotted names, in order; in its trees they are `x0`, `x1` and so on.

    >>> Equation("energy = mass * speed.i**2 / 2").solver(2)(16, 2, None)
    4.0
    """

    def __init__(self, text: str) -> None:
        self.variables: list[str] = []
        try:
            left, right = (ast.parse(side.strip(), mode="eval").body for side in text.split("="))
        except (SyntaxError, ValueError) as error:
            raise ValueError(f"{text.strip()!r} is not an equation") from error
        for node in (*ast.walk(left), *ast.walk(right)):
            called = ast.unparse(node.func) if isinstance(node, ast.Call) else "abs"
            if not isinstance(node, _NODES) or called not in FUNCTIONS:
                raise ValueError(f"{text.strip()!r} may hold only + - * / ** and {', '.join(FUNCTIONS)}")
        self.sides = _Numbering(self.variables).visit(left), _Numbering(self.variables).visit(right)
        self._solvers: dict[int, Callable[..., Any]] = {}

    def isolated(self, index: int) -> str | None:
        """A variable in terms of the others, by principal roots; None unless it occurs just once."""
        name = f"x{index}"
        if sum(_count(side, name) for side in self.sides) != 1:
            return None
        node, other = self.sides if _count(self.sides[0], name) else self.sides[::-1]
        result = ast.unparse(other)
        while not isinstance(node, ast.Name):
            if isinstance(node, ast.UnaryOp):
                node, result = node.operand, f"-({result})"
            elif isinstance(node, ast.BinOp):
                right = bool(_count(node.right, name))
                if not (undo := _UNDO[type(node.op)][right]):
                    return None
                node, other = (node.right, node.left) if right else (node.left, node.right)
                result = undo.format(result=result, other=ast.unparse(other))
            elif (called := node.func.id) == "abs":
                return None
            else:  # The outer root fails where the inner one would have to be negative.
                undo = "sqrt({}) ** 4" if called == "sqrt" else f"{_INVERSES[called]}({{}})"
                node, result = node.args[0], undo.format(result)
        return result

    def solver(self, index: int, functions: Mapping[str, Any] | None = None) -> Callable[..., Any]:
        """Gives one variable from all of them, ignoring its own. `functions` replace those of `math`."""
        if functions is None and index in self._solvers:
            return self._solvers[index]
        source = f"lambda {', '.join(f'x{i}' for i in range(len(self.variables)))}: {self.isolated(index)}"
        solver: Callable[..., Any] = eval(_compiled(source), {"__builtins__": {}, **(functions or FUNCTIONS)})
        return solver if functions else self._solvers.setdefault(index, solver)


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


@cache
def _compiled(source: str) -> Any:
    return compile(source, "<law>", "eval")


def _count(tree: ast.AST, name: str) -> int:
    return sum(isinstance(node, ast.Name) and node.id == name for node in ast.walk(tree))
