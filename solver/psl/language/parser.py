"""Parse PSL's rule language."""

import math
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.resources import files

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken

from nutsbolts.solver.psl.language.rules import (
    ArithmeticRule,
    Atom,
    Cardinality,
    Conjunction,
    Filter,
    Literal,
    LogicalRule,
    Rule,
    Variable,
    asserted,
    leaves,
    variables,
)
from nutsbolts.solver.psl.language.syntax import (
    Mistake,
    Node,
    alternatives,
    check_extent,
    children,
    expression,
    is_term_test,
)

COMPARATORS = {"<=": "<=", ">=": ">=", "=": "=", "==": "="}
CLOSING_COMMENTS = re.compile(r"(^[ \t]*((#|//).*|/\*([^*]|\*(?!/))*\*/[ \t]*)\n)+\Z", re.MULTILINE)
COMMENT_MARKS = re.compile(r"^[ \t]*(#+|//+|/\*+|\*(?!/))|\*+/", re.MULTILINE)
BARE_CONSTANTS = re.compile(r"""(?P<kept>'(\\.|[^'\\])*'|"(\\.|[^"\\])*")|[\w.+-]+(?=\s*[,)])""")


class RuleError(ValueError):
    """A rule that can't be read. The message is `origin:line:column: cause`, then the line itself."""

    origin: str
    line: int
    column: int
    cause: str


def parse_rules(source: str, origin: str = "<rules>", *, default_weight: float | None = None) -> list[Rule]:
    """Read rules, each from a new line. `default_weight` makes one with no weight or period a squared one.

    >>> [rule] = parse_rules("Arrow(A) && Stem(A,L) >> Line(L)", default_weight=2)
    >>> print(rule)
    2: Arrow(A) & Stem(A, L) -> Line(L) ^2
    """
    lines = re.split(r"\r\n?|\n", source.removeprefix("\ufeff"))
    try:
        rules, previous_end = [], 0
        for node in children(_grammar().parse("\n".join(lines) + "\n")):
            comment = _comment(lines[previous_end : node.meta.line - 1])
            rules.append(replace(_rule(node, default_weight), comment=comment, origin=origin))
            previous_end = node.meta.end_line
        return rules
    except Mistake as mistake:
        line, column, cause = mistake.line, mistake.column, str(mistake)
    except (UnexpectedCharacters, UnexpectedToken) as unexpected:
        line, column, cause = unexpected.line, unexpected.column, _describe(unexpected)
        if isinstance(unexpected, UnexpectedToken) and unexpected.token.type == "$END":
            line, column = unexpected.token.end_line or 1, unexpected.token.end_column or 1
    error = RuleError(f"{origin}:{line}:{column}: {cause}\n  {lines[line - 1]}\n  {'^':>{column}}")
    error.origin, error.line, error.column, error.cause = origin, line, column, cause
    raise error


def parse_atom(source: str) -> Atom:
    """Read one ground atom. Its constants need no quotes where they are names or integers.

    >>> print(parse_atom("Knows(ann, 7, 'Bob Jr.')"))
    Knows('ann', '7', 'Bob Jr.')
    """
    quoted = BARE_CONSTANTS.sub(lambda found: found["kept"] or f"'{found[0]}'", source)
    with suppress(RuleError):
        match parse_rules(f"{quoted} ."):
            case [LogicalRule(body=(), head=(Literal(subject=Atom() as atom, negated=False),))]:
                return atom
    raise ValueError(f"expected one atom, such as Knows('a', 'b'), not {source!r}")


@cache
def _grammar() -> Lark:
    grammar = files("nutsbolts.solver.psl.language").joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", propagate_positions=True)


def _describe(error: UnexpectedCharacters | UnexpectedToken) -> str:
    if isinstance(error, UnexpectedCharacters):
        return "this quote is never closed" if error.char in "'\"" else f"unexpected {error.char!r}"
    if error.token.type in ("_NEWLINE", "$END"):
        return "the rule ends too soon"
    if error.token.type == "NUMBER" and "QUOTED" in error.expected:
        return f"constants are quoted: write '{error.token}'"
    return f"unexpected {str(error.token)!r}"


def _comment(lines_above: list[str]) -> str:
    """The comment that touches a rule from above, as one line without its marks."""
    found = CLOSING_COMMENTS.search("\n".join([*lines_above, ""]))
    return " ".join(COMMENT_MARKS.sub("", found[0]).split()) if found else ""


def _rule(node: Node, default_weight: float | None) -> Rule:
    check_extent(node)
    weight, formula, *suffixes = children(node)
    marks = [suffix for suffix in suffixes if isinstance(suffix, Token)]
    filters = [suffix for suffix in suffixes if not isinstance(suffix, Token)]
    if formula.data == "comparison" and not is_term_test(formula):
        rule: Rule = _arithmetic(formula, filters)
    elif filters:
        raise Mistake(filters[0], "only an arithmetic rule can have a filter")
    else:
        rule = _logical(formula)
    for atom in rule.atoms:
        if len(atom.terms) != rule.predicates[atom.predicate.lower()]:
            raise Mistake(node, f"{atom.predicate} is used with different numbers of arguments")
    return _weighted(rule, node, weight, marks, default_weight)


def _weighted(rule: Rule, node: Node, written: str | None, marks: list[Token], default: float | None) -> Rule:
    if any(mark.type == "PERIOD" for mark in marks):
        if written is not None or len(marks) > 1:
            raise Mistake(node, "a final period makes a rule hard, so it can have no weight or exponent")
        return rule
    weight = default if written is None else float(written)
    if weight is None:
        raise Mistake(node, "a rule needs a weight in front (1.0: ...), or a final period to make it hard")
    if not 0 <= weight < math.inf:
        raise Mistake(node, f"a weight must be finite and not negative, unlike {weight}")
    powers = [mark[1:].strip() for mark in marks] or ["2" if written is None else "1"]
    if powers not in (["1"], ["2"]):
        raise Mistake(node, "the exponent must be ^1 or ^2")
    return replace(rule, weight=float(weight), squared=powers == ["2"])


def _logical(node: Node) -> LogicalRule:
    body: Conjunction = ()
    consequent = node
    if node.data in ("implies", "implied_by"):
        antecedent, consequent = children(node)[:: 1 if node.data == "implies" else -1]
        body, *others = alternatives(antecedent)
        if others:
            raise Mistake(antecedent, "the body must be a conjunction: write a rule for each alternative")
    denial, *others = alternatives(consequent, negated=True)
    if others:
        raise Mistake(consequent, "the head must be a disjunction: write a rule for each part")
    rule = LogicalRule(body, tuple(~literal for literal in denial), weight=None)
    if not rule.atoms:
        raise Mistake(node, "a rule needs an atom")
    if unbound := variables(rule.subjects) - variables(asserted(rule.violation)):
        cure = "a variable must be in a positive atom of the body or a negated atom of the head"
        raise Mistake(node, f"unbound variable {', '.join(sorted(unbound))}: {cure}")
    return rule


def _arithmetic(node: Node, filter_nodes: list[Node]) -> ArithmeticRule:
    left, comparator, right = children(node)
    if comparator not in COMPARATORS:
        raise Mistake(node, f"an arithmetic rule compares with <=, >= or =, not {comparator}")
    rule = ArithmeticRule(expression(left), COMPARATORS[comparator], expression(right), weight=None)
    if not rule.operands:
        raise Mistake(node, "a rule needs an atom")
    uses = Counter(term.name for atom in rule.operands for term in atom.terms if isinstance(term, Variable))
    summed = [name for atom in rule.operands for name in atom.summed]
    for name in summed:
        if uses[name] > 1:
            raise Mistake(node, f"the summed variable {name} can be an argument only once: rename the others")
    for leaf in leaves(rule.difference):
        if isinstance(leaf, Cardinality) and leaf.variable not in summed:
            raise Mistake(node, f"{leaf} needs a sum over +{leaf.variable}")
    for filter_node in filter_nodes:
        rule = replace(rule, filters=(*rule.filters, _filter(filter_node, rule)))
    return rule


def _filter(node: Node, rule: ArithmeticRule) -> Filter:
    name, condition = children(node)
    if not any(name in atom.summed for atom in rule.operands):
        raise Mistake(node, f"a filter on {name} needs a sum over +{name}")
    if any(earlier.variable == name for earlier in rule.filters):
        raise Mistake(node, f"{name} has two filters: join them with &")
    options = alternatives(condition)
    used = variables(literal.subject for option in options for literal in option)
    foreign = {other for atom in rule.operands if name not in atom.summed for other in atom.summed}
    if used & foreign:
        raise Mistake(node, f"the filter on {name} can't use {min(used & foreign)}, which another atom sums")
    for option in options:
        if unbound := used - variables(rule.operands) - variables(asserted(option)):
            cure = "a variable that is only in a filter must be in a positive atom of each alternative"
            raise Mistake(node, f"unbound variable {', '.join(sorted(unbound))}: {cure}")
    return Filter(str(name), options)
