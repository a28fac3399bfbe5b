"""Rules as immutable trees. `str` of any node is its canonical spelling."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, is_dataclass, replace
from typing import TypeVar, cast

ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2}

Tree = TypeVar("Tree")


@dataclass(frozen=True)
class Variable:
    """`X`, or `+X` where an atom is summed over it."""

    name: str
    summed: bool = False

    def __str__(self) -> str:
        return f"+{self.name}" if self.summed else self.name


@dataclass(frozen=True)
class Constant:
    """`'text'`."""

    value: str

    def __str__(self) -> str:
        return f"'{self.value.translate(str.maketrans(ESCAPES))}'"


Term = Variable | Constant


@dataclass(frozen=True)
class Atom:
    """`Predicate(X, 'text')`. The case of the predicate makes no difference."""

    predicate: str
    terms: tuple[Term, ...]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Atom):
            return NotImplemented
        return (self.predicate.lower(), self.terms) == (other.predicate.lower(), other.terms)

    def __hash__(self) -> int:
        return hash((self.predicate.lower(), self.terms))

    @property
    def summed(self) -> tuple[str, ...]:
        return tuple(term.name for term in self.terms if isinstance(term, Variable) and term.summed)

    def __str__(self) -> str:
        return f"{self.predicate}({', '.join(map(str, self.terms))})"


@dataclass(frozen=True)
class Comparison:
    """A test of two terms: `==`, `!=`, or `%` for less than."""

    operator: str
    terms: tuple[Term, Term]

    def __str__(self) -> str:
        return f"({self.terms[0]} {self.operator} {self.terms[1]})"


@dataclass(frozen=True)
class Literal:
    """An atom or a comparison, or its negation."""

    subject: Atom | Comparison
    negated: bool = False

    def __invert__(self) -> "Literal":
        return Literal(self.subject, not self.negated)

    def __str__(self) -> str:
        return f"!{self.subject}" if self.negated else str(self.subject)


Conjunction = tuple[Literal, ...]


@dataclass(frozen=True)
class Filter:
    """`{X: condition}`. A value of X is summed if any of the alternatives holds."""

    variable: str
    alternatives: tuple[Conjunction, ...]

    def __str__(self) -> str:
        condition = " | ".join(" & ".join(map(str, literals)) for literals in self.alternatives)
        return f"{{{self.variable}: {condition}}}"


@dataclass(frozen=True)
class Number:
    value: float

    def __str__(self) -> str:
        return repr(float(self.value)).removesuffix(".0")


@dataclass(frozen=True)
class Cardinality:
    """`|X|`: how many atoms the sum over X has."""

    variable: str

    def __str__(self) -> str:
        return f"|{self.variable}|"


@dataclass(frozen=True)
class Operation:
    """`+`, `-`, `*`, `/`, `@Min` or `@Max`."""

    operator: str
    left: "Expression"
    right: "Expression"

    def __str__(self) -> str:
        if self.operator not in PRECEDENCE:
            return f"{self.operator}[{self.left}, {self.right}]"
        level = PRECEDENCE[self.operator]
        return f"{_bracketed(self.left, level)} {self.operator} {_bracketed(self.right, level + 1)}"


Expression = Atom | Number | Cardinality | Operation


@dataclass(frozen=True, kw_only=True)
class Rule(ABC):
    """A weighted rule, or a hard one if `weight` is None. `str` gives its whole line."""

    weight: float | None
    squared: bool = False
    comment: str = field(default="", compare=False)
    origin: str = field(default="", compare=False, repr=False)

    @property
    @abstractmethod
    def text(self) -> str:
        """The canonical spelling, without weight, exponent or final period."""

    @property
    @abstractmethod
    def subjects(self) -> list[Atom | Comparison]:
        """Every atom and comparison, those of filters too."""

    @property
    def atoms(self) -> list[Atom]:
        return [subject for subject in self.subjects if isinstance(subject, Atom)]

    @property
    def constants(self) -> set[str]:
        return {term.value for each in self.subjects for term in each.terms if isinstance(term, Constant)}

    @property
    def predicates(self) -> dict[str, int]:
        """The arity of each predicate, by its lower-cased name."""
        return {atom.predicate.lower(): len(atom.terms) for atom in self.atoms}

    def __str__(self) -> str:
        if self.weight is None:
            return f"{self.text} ."
        return f"{Number(self.weight)}: {self.text}{' ^2' if self.squared else ''}"


@dataclass(frozen=True)
class LogicalRule(Rule):
    """A conjunction, which may be empty, implies a disjunction."""

    body: Conjunction
    head: tuple[Literal, ...]

    @property
    def violation(self) -> Conjunction:
        """The literals that all hold when the rule is broken. One that is written twice counts once."""
        return tuple(dict.fromkeys((*self.body, *(~literal for literal in self.head))))

    @property
    def text(self) -> str:
        head = " | ".join(map(str, self.head))
        return f"{' & '.join(map(str, self.body))} -> {head}" if self.body else head

    @property
    def subjects(self) -> list[Atom | Comparison]:
        return [literal.subject for literal in self.violation]


@dataclass(frozen=True)
class ArithmeticRule(Rule):
    """Two linear expressions, related by `<=`, `>=` or `=`."""

    left: Expression
    comparator: str
    right: Expression
    filters: tuple[Filter, ...] = ()

    @property
    def difference(self) -> Operation:
        """What must be at most 0, or for `=` exactly 0."""
        sides = (self.right, self.left) if self.comparator == ">=" else (self.left, self.right)
        return Operation("-", *sides)

    @property
    def operands(self) -> list[Atom]:
        """The atoms on the two sides."""
        return [leaf for leaf in (*leaves(self.left), *leaves(self.right)) if isinstance(leaf, Atom)]

    @property
    def text(self) -> str:
        return " ".join(map(str, (self.left, self.comparator, self.right, *self.filters)))

    @property
    def subjects(self) -> list[Atom | Comparison]:
        options = [option for each in self.filters for option in each.alternatives]
        return [*self.operands, *(literal.subject for option in options for literal in option)]


def distinct(rules: Iterable[Rule]) -> list[Rule]:
    """The first of each set of rules that differ only in weight, or in how their literals are arranged."""
    first: dict[Hashable, Rule] = {}
    for rule in rules:
        claim = frozenset(rule.violation) if isinstance(rule, LogicalRule) else replace(rule, weight=None)
        earlier = first.setdefault((claim, rule.weight is None, rule.squared), rule)
        if earlier != rule:
            warnings.warn(f"the rule `{rule}` is skipped: it repeats `{earlier}`", stacklevel=3)
    return list(first.values())


def leaves(expression: Expression) -> Iterator[Atom | Number | Cardinality]:
    """Everything in an expression but its operations, from left to right."""
    if isinstance(expression, Operation):
        yield from leaves(expression.left)
        yield from leaves(expression.right)
    else:
        yield expression


def variables(subjects: Iterable[Atom | Comparison]) -> set[str]:
    """The names of all variables, summed or not."""
    return {term.name for subject in subjects for term in subject.terms if isinstance(term, Variable)}


def asserted(literals: Iterable[Literal]) -> list[Atom]:
    """The atoms that are not negated: only these can bind variables."""
    return [each.subject for each in literals if isinstance(each.subject, Atom) and not each.negated]


def substituted(tree: Tree, constants: Mapping[str, str]) -> Tree:
    """A rule, or any part of one, with constants in place of the variables that they are given for."""
    if isinstance(tree, Variable):
        return cast(Tree, Constant(constants[tree.name]) if tree.name in constants else tree)
    if isinstance(tree, tuple):
        return cast(Tree, tuple(substituted(part, constants) for part in tree))
    if is_dataclass(tree) and not isinstance(tree, type):
        return replace(tree, **{name: substituted(part, constants) for name, part in vars(tree).items()})
    return tree


def _bracketed(expression: Expression, level: int) -> str:
    loose = isinstance(expression, Operation) and PRECEDENCE.get(expression.operator, level) < level
    return f"({expression})" if loose else str(expression)
