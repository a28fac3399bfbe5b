"""A motion that is given by formulas: every function that follows from them and from the conditions."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import sympy

from nutsbolts.physics.mechanics.calculus_laws import NOTATION, OF_POSITION, OF_TIME, Law, T, Vector
from nutsbolts.physics.mechanics.calculus_numbers import Expression, expanded, number
from nutsbolts.physics.mechanics.solution import Step, Unsolved

_SHOWN_DIGITS = 4
_AXES = "î", "ĵ", "k\u0302"
_CONSISTENT = 1e-6
_MAX_EQUATIONS = 9
_ZERO_AT_THE_START = {"position": "It starts at the origin", "angle": "The angle is zero at the start"}


class Condition(NamedTuple):
    """The named amount has this value where the variable is `place`."""

    name: str
    value: Vector
    place: Expression


class Motion:
    """`given` holds functions of `variable`, and constants such as the mass. Its methods raise Unsolved."""

    def __init__(self, variable: Expression, given: Mapping[str, Vector], conditions: Sequence[Condition]):
        self.variable = variable
        self.steps: list[Step] = []
        self.assumptions: list[str] = []
        self.solved: dict[Expression, Expression] = {}
        self._known = dict(given)
        self._laws = self._reachable()
        self._open: dict[Expression, str] = {}
        self._meet(conditions)

    def function(self, name: str) -> Vector:
        if name not in self._known:
            if name not in self._laws:
                raise Unsolved(f"the {name.replace('_', ' ')} doesn't follow from the given function")
            self._known[name] = self._derived(self._laws[name])
        return tuple(component.subs(self.solved) for component in self._known[name])

    def at(self, name: str, place: Expression) -> Vector:
        return tuple(_worked(component.subs(self.variable, place)) for component in self.function(name))

    def settled(self, expression: Expression) -> Expression:
        """Without constants of integration: those of a position or an angle are taken to be zero."""
        for constant in sorted(expression.free_symbols & self._open.keys(), key=str):
            if (name := self._open[constant]) not in _ZERO_AT_THE_START:
                raise Unsolved(f"the {name.replace('_', ' ')} isn't given at any one moment")
            start = next(component for component in self.at(name, 0) if component.has(constant))
            self.solved[constant] = constant - start
            self.assumptions.append(_ZERO_AT_THE_START[name])
        return expression.subs(self.solved)

    def _reachable(self) -> dict[str, Law]:
        """The law for each amount. Those that add a constant come last, one at a time."""
        laws: dict[str, Law] = {}
        book = sorted(OF_TIME if self.variable == T else OF_POSITION, key=lambda law: law.open)
        if all(len(vector) == 1 for vector in self._known.values()):
            book = [law for law in book if "×" not in law.equation]
        while True:
            reached = self._known.keys() | laws.keys()
            usable = (
                law for law in book if law.target not in reached and reached >= set(law.sources.split())
            )
            if not (law := next(usable, None)):
                return laws
            laws[law.target] = law

    def _derived(self, law: Law) -> Vector:
        sources = {name: self.function(name) for name in law.sources.split()}
        if (result := law.rule(*sources.values())) is None:
            raise Unsolved(f"{law.title.lower()} doesn't describe this function")
        symbol = NOTATION[law.target][0]
        if law.open:
            labels = ["0"] if len(result) == 1 else ["0x", "0y", "0z"]
            constants = [sympy.Dummy(f"{symbol}_{label}", real=True) for label in labels]
            self._open |= dict.fromkeys(constants, law.target)
            result = tuple(part + constant for part, constant in zip(result, constants, strict=True))
        result = tuple(min(part, expanded(part), key=sympy.count_ops) for part in result)
        given = ", ".join(f"{NOTATION[name][0]} = {shown(*vector)}" for name, vector in sources.items())
        self.steps.append(Step(law.title, law.equation, given, f"{symbol} = {shown(*result)}"))
        return result

    def _meet(self, conditions: Sequence[Condition]) -> None:
        """Fix the constants of integration, and then those of the formulas, by linear equations."""
        gaps = [gap for condition in conditions for gap in self._gaps(condition)]
        if any(not gap.free_symbols and abs(number(gap)) > _CONSISTENT for gap in gaps):
            raise Unsolved("the stated values don't fit the function")
        gaps = [gap for gap in gaps if gap.free_symbols]
        if not gaps:
            return
        stated = {s for c in conditions for e in (*c.value, c.place) for s in e.free_symbols}
        stated |= self._known.get("mass", (sympy.S.One,))[0].free_symbols
        free = {symbol for gap in gaps for symbol in gap.free_symbols} - stated
        unknowns = sorted(free, key=lambda symbol: (symbol not in self._open, symbol.name))
        self.solved = _linear_solution(gaps, unknowns)
        values = ", ".join(f"{NOTATION[c.name][0]}({shown(c.place)}) = {shown(*c.value)}" for c in conditions)
        results = ", ".join(f"{unknown.name} = {shown(value)}" for unknown, value in self.solved.items())
        self.steps.append(
            Step("The stated values", values, ", ".join(f"{shown(g)} = 0" for g in gaps), results)
        )

    def _gaps(self, condition: Condition) -> list[Expression]:
        if condition.name == "work":
            found = (self.at("work", condition.place)[0] - self.at("work", 0)[0],)
        else:
            found = self.at(condition.name, condition.place)
        value = condition.value * len(found) if all(v.is_zero for v in condition.value) else condition.value
        if len(value) < len(found) or any(not extra.is_zero for extra in value[len(found) :]):
            raise Unsolved(f"the direction of the stated {condition.name} is unclear")
        law = self._laws.get(condition.name)
        power = 2 if law and "√" in law.equation else 1
        return [expanded(part**power - wanted**power) for part, wanted in zip(found, value, strict=False)]


def shown(*components: Expression) -> str:
    """A scalar or a vector, as a person would write it."""
    if len(components) > 1:
        terms = (f"({shown(part)}){axis}" for part, axis in zip(components, _AXES, strict=True) if part != 0)
        return " + ".join(terms) or "0"
    expression = sympy.S(components[0])
    text = str(
        expression.xreplace({dummy: sympy.Symbol(dummy.name) for dummy in expression.atoms(sympy.Dummy)})
    )
    text = re.sub(r"\d+\.\d*(?:e[-+]?\d+)?", lambda digits: f"{float(digits[0]):.{_SHOWN_DIGITS}g}", text)
    text = re.sub(r"(?<![\w.*/])1\*(?!\*)", "", text)
    for python, written in {
        "**": "^",
        "*": "·",
        "sqrt": "√",
        "pi": "π",
        "log": "ln",
        "Integral": "∫",
    }.items():
        text = text.replace(python, written)
    return text


def _worked(expression: Expression) -> Expression:
    """With its definite integrals as numbers."""
    integrals = [integral for integral in expression.atoms(sympy.Integral) if not integral.free_symbols]
    return expression.xreplace({integral: sympy.Float(number(integral)) for integral in integrals})


def _linear_solution(gaps: list[Expression], unknowns: list[Expression]) -> dict[Expression, Expression]:
    """By elimination, which takes the unknowns in their order."""
    solved: dict[Expression, Expression] = {}
    if len(gaps) > _MAX_EQUATIONS:
        raise Unsolved("too many values are stated")
    for gap in gaps:
        rest = expanded(gap.subs(solved))
        unknown = next((unknown for unknown in unknowns if rest.has(unknown)), None)
        if unknown is None and not rest.free_symbols and abs(number(rest)) <= _CONSISTENT:
            continue
        if unknown is None or (slope := rest.diff(unknown)).has(unknown):
            raise Unsolved("the stated values don't fit the function")
        value = -rest.subs(unknown, 0) / slope
        solved = {other: known.subs(unknown, value) for other, known in solved.items()} | {unknown: value}
    return solved
