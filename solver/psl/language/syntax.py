"""Read lark's trees as formulas and expressions."""

import math
import re
from functools import reduce
from itertools import chain, product
from typing import Any

from lark import Tree

from nutsbolts.solver.psl.language.rules import (
    Atom,
    Cardinality,
    Comparison,
    Conjunction,
    Constant,
    Expression,
    Literal,
    Number,
    Operation,
    Term,
    Variable,
    leaves,
)

Node = Tree[Any]

TERM_TESTS = {"==": "==", "!=": "!=", "~=": "!=", "-": "!=", "%": "%", "^": "%"}
CONTROL_CHARACTERS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
MOST_ALTERNATIVES = 256
DEEPEST = 50
MOST_OPERATIONS = 150


class Mistake(Exception):
    """A fault in a rule, at a node of its tree."""

    def __init__(self, node: Node, cause: str) -> None:
        super().__init__(cause)
        self.line, self.column = node.meta.line, node.meta.column


def children(node: Node) -> list[Any]:
    """A node's subtrees and tokens; the grammar says which is which."""
    return node.children


def check_extent(node: Node) -> None:
    """Refuse a rule that is too deep or too long to be worked on recursively."""
    level = [node]
    for _ in range(DEEPEST):
        level = [child for each in level for child in each.children if isinstance(child, Tree)]
    if level:
        raise Mistake(node, f"a rule can be nested at most {DEEPEST} deep")
    chains = (each for each in node.iter_subtrees() if each.data in ("sum", "product", "extreme"))
    if sum(sum(isinstance(child, Tree) for child in each.children) - 1 for each in chains) > MOST_OPERATIONS:
        raise Mistake(node, f"a rule can have at most {MOST_OPERATIONS} operations: sum over +X instead")


def is_term_test(node: Node) -> bool:
    if node.data not in ("comparison", "sum") or len(node.children) != 3:
        return False
    left, operator, right = children(node)
    return operator in TERM_TESTS and left.data == right.data == "term"


def alternatives(node: Node, negated: bool = False) -> tuple[Conjunction, ...]:
    """A formula, or its negation, in disjunctive normal form."""
    if node.data == "negated":
        return alternatives(children(node)[0], not negated)
    if node.data in ("conjunction", "disjunction"):
        parts = [alternatives(child, negated) for child in children(node)]
        if (node.data == "disjunction") != negated:
            return tuple(chain(*parts))
        if math.prod(map(len, parts)) > MOST_ALTERNATIVES:
            raise Mistake(node, f"multiplied out, this has over {MOST_ALTERNATIVES} alternatives")
        return tuple(tuple(chain(*choice)) for choice in product(*parts))
    if is_term_test(node):
        left, operator, right = children(node)
        return ((Literal(Comparison(TERM_TESTS[operator], (_term(left), _term(right))), negated),),)
    if node.data != "atom":
        raise Mistake(node, "expected an atom such as Line(L), or a test of two terms such as (A != B)")
    atom = _atom(node)
    if atom.summed:
        raise Mistake(node, f"+{atom.summed[0]} can be summed only on a side of an arithmetic rule")
    return ((Literal(atom, negated),),)


def expression(node: Node) -> Expression:
    """A side of an arithmetic rule, which must be linear in its atoms."""
    first, *rest = children(node)
    match node.data:
        case "atom":
            return _atom(node)
        case "number":
            if not math.isfinite(float(first)):
                raise Mistake(node, f"{first} is too large")
            return Number(float(first))
        case "cardinality":
            return Cardinality(first.strip("| \t"))
        case "negative":
            operand = expression(rest[0])
            if isinstance(operand, Number):
                return Number(-operand.value)
            return Operation("*", Number(-1), operand)
        case "scaled":
            return _operation(node, "*", expression(first), expression(rest[0]))
        case "extreme":
            name = f"@{first[1:].capitalize()}"
            return reduce(lambda left, right: _operation(node, name, left, right), map(expression, rest))
        case "sum" | "product":
            total = expression(first)
            for operator, child in zip(rest[::2], rest[1::2], strict=True):
                total = _operation(node, str(operator), total, expression(child))
            return total
    raise Mistake(node, "expected an atom, a number, |X|, @Min or @Max in an arithmetic rule")


def _operation(node: Node, operator: str, left: Expression, right: Expression) -> Operation:
    in_left, in_right = (any(isinstance(leaf, Atom) for leaf in leaves(side)) for side in (left, right))
    linear = {"+": True, "-": True, "*": not (in_left and in_right), "/": not in_right}
    operation = Operation(operator, left, right)
    if not linear.get(operator, not (in_left or in_right)):
        raise Mistake(node, f"{operation} is not linear in its atoms")
    if operator == "/" and right == Number(0):
        raise Mistake(node, "division by zero")
    return operation


def _atom(node: Node) -> Atom:
    name, *arguments = children(node)
    return Atom(str(name), tuple(map(_term, arguments)))


def _term(node: Node) -> Term:
    token = children(node)[-1]
    if token.type == "NAME":
        return Variable(str(token), summed=node.data == "summed")
    return Constant(re.sub(r"\\(.)", lambda found: CONTROL_CHARACTERS.get(found[1], found[1]), token[1:-1]))
