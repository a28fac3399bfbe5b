"""A derivation, written out as a student would."""

import ast
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.statements import Quantity, Symbol, Unknown
from nutsbolts.physics.language.units import size
from nutsbolts.physics.mechanics import display
from nutsbolts.physics.mechanics.network import Link
from nutsbolts.physics.mechanics.scaling import Proportion
from nutsbolts.physics.mechanics.search import SAME, Derivation
from nutsbolts.physics.mechanics.situation import Situation
from nutsbolts.physics.mechanics.solution import Solution, Step

_SHARED = "G", "gravity"
"""Written without the name of a body."""
_NEUTRAL = "count", "efficiency"
"""Left out where they are 1."""
_NUDGE = 1.01


def solution(situation: Situation, derivation: Derivation) -> Solution:
    """Raises Unsolved if the answer depends on symbols, and has no short formula."""
    givens = tuple(situation.used(derivation))
    ratio_only = isinstance(derivation, Proportion) and not derivation.base
    formulas: dict[int, str] = {}
    numeric = True
    if not ratio_only and any(isinstance(given.amount, Symbol) for given in givens):
        from nutsbolts.physics.mechanics import symbolic

        index = derivation.network.index
        amounts = {index(slot): each.amount for slot, each in situation.statements.items() if each.amount}
        found = symbolic.expressions(derivation, amounts)
        formulas = {variable: symbolic.text(expression) for variable, expression in found.items()}
        numeric = all(s.name in symbolic.CONSTANTS.values() for s in found[derivation.wanted].free_symbols)
    named = situation.asked.amount.unit if isinstance(situation.asked.amount, Unknown) else ""
    usual = "" if ratio_only else display.shown_unit(derivation.network.measure(derivation.wanted))
    answer = Quantity(derivation.value / size(named or usual) + 0.0, named or usual) if numeric else None
    working = _Working(situation.bodies, derivation, formulas)
    steps = list(dict.fromkeys(working.steps()))
    if answer and not math.isclose(size(answer.unit), size(usual)):
        steps.append(working.converted(answer))
    assumptions = dict.fromkeys(
        link.instance.law.name for link in derivation.links if link.instance.law.assumed
    )
    expression = formulas.get(derivation.wanted, "")
    return Solution(situation.asked, answer, givens, tuple(steps), tuple(assumptions), expression)


class _Working:
    """`formulas` are the variables in the problem's symbols, if it has any."""

    def __init__(self, bodies: tuple[str, ...], derivation: Derivation, formulas: Mapping[int, str]) -> None:
        self.bodies, self.derivation, self.network = bodies, derivation, derivation.network
        self.formulas = {variable: display.spelled(formula) for variable, formula in formulas.items()}
        self.aliases: dict[int, int] = {}
        self.kept = list(self._substantial())

    def steps(self) -> Iterator[Step]:
        derivation = self.derivation
        if isinstance(derivation, Proportion):
            yield from self._proportional(derivation)
            return
        terms = self._terms()
        for variable in derivation.recalled:
            yield Step("Found earlier", "", "", self._result(variable, terms))
        for variable, factor in derivation.factors.items():
            if variable in derivation.givens:
                yield Step("The change", self._growth(variable, factor), "", self._result(variable, terms))
        for link, sides in self.kept:
            step = self._step(link, sides, terms)
            if (factor := derivation.factors.get(link.target, 1)) != 1:
                yield replace(step, result="")
                yield Step("The change", self._growth(link.target, factor), "", step.result)
            elif step.result not in ("g = g", "G = G"):
                yield step
        if derivation.matched is not None or not self.kept:
            yield Step("Solving these together" if self.kept else "As given", "", "", self._answer())

    def converted(self, answer: Quantity) -> Step:
        result = f"{self._symbol(self.derivation.wanted)} = {display.number(answer.value)} {answer.unit}"
        return Step("In the unit asked for", "", "", result)

    def _step(self, link: Link, sides: display.Sides, terms: Mapping[int, str]) -> Step:
        variables, backwards = link.instance.variables, link.target == self.derivation.matched
        result = "" if backwards else self._result(link.target, terms)
        if len(variables) == 1:
            return Step(link.instance.law.name, "", "", result)
        known = {variable: term for variable, term in terms.items() if variable != link.target or backwards}
        equation = display.written(sides, [self._symbol(v) for v in variables])
        filled = display.written(sides, [known.get(v) or self._symbol(v) for v in variables])
        needless = filled == equation or (
            result and not any(isinstance(side, ast.BinOp | ast.Call) for side in sides)
        )
        return Step(link.instance.law.name, equation, "" if needless else filled, result)

    def _answer(self) -> str:
        wanted = self.derivation.wanted
        return self._result(
            wanted, {wanted: self.formulas.get(wanted) or self._number(wanted, self.derivation.value)}
        )

    def _proportional(self, derivation: Proportion) -> Iterator[Step]:
        before = derivation.values
        after = self.network.follow(derivation.chain, derivation.start, derivation.factors) or {}
        if derivation.base and derivation.base.chain and not self.formulas:
            yield from _Working(self.bodies, derivation.base, {}).steps()
        for link, sides in self.kept:
            if len(variables := link.instance.variables) > 1 and before[link.target]:
                ratios = {v: after[v] / before[v] for v in variables if before[v]}
                changes = [self._growth(v, r) for v, r in ratios.items() if v != link.target and r != 1]
                equation = display.written(sides, [self._symbol(v) for v in variables])
                result = self._growth(link.target, ratios[link.target])
                yield Step(link.instance.law.name, equation, ", ".join(changes), result)
        if derivation.base:
            yield Step("The change", self._growth(derivation.wanted, derivation.ratio), "", self._answer())

    def _substantial(self) -> Iterator[tuple[Link, display.Sides]]:
        """The links that do more than rename a quantity, or say that one is absent."""
        derivation = self.derivation
        constants: dict[int, int] = {}
        for link in derivation.chain:
            variables, law = link.instance.variables, link.instance.law
            sides = display.folded(
                law.equation, {i: constants[v] for i, v in enumerate(variables) if v in constants}
            )
            places = [display.position(node) for side in sides for node in ast.walk(side)]
            left = {variables[place] for place in places if place is not None}
            value, name = derivation.values[link.target], self.network.slots[link.target].name
            last = link.target in (derivation.wanted, derivation.matched) or link.target in derivation.factors
            if left == {link.target} and not last and value == (name in _NEUTRAL):
                constants[link.target] = int(value)
                continue
            if len(left) == 2 and all(display.position(side) is not None for side in sides):
                named, other = sorted(map(self._alias, left), key=self._rank)
                technical = any(self.network.slots[v].name not in MEASURES for v in (named, other))
                if (
                    (law.cost == 0 or technical)
                    and self._rank(other)[0]
                    and link.target not in derivation.factors
                ):
                    self.aliases |= {other: named} if other != named else {}
                    continue
            yield link, sides

    def _rank(self, variable: int) -> tuple[bool, bool]:
        """Of two names for one quantity, that of lower rank is kept."""
        derivation = self.derivation
        stated = (
            variable == derivation.wanted or variable in derivation.givens or variable in derivation.factors
        )
        return not stated, self.network.slots[variable].name not in MEASURES

    def _alias(self, variable: int) -> int:
        return self._alias(self.aliases[variable]) if variable in self.aliases else variable

    def _symbol(self, variable: int) -> str:
        slot = self.network.slots[variable := self._alias(variable)]
        letter, _, own = self.network.measure(variable).symbol.partition("_")
        body = self.bodies[slot.body] if len(self.bodies) > 1 and slot.name not in _SHARED else ""
        marks = ",".join(filter(None, (own, body, slot.detail[:1] if slot.detail != "now" else "")))
        return f"{letter}_{marks}" if marks else letter

    def _terms(self) -> dict[int, str]:
        """What is put in for each variable. One that rests on a stand-in is a multiple of it, or absent."""
        derivation, values = self.derivation, self.derivation.values
        unknown = derivation.cancelled | ({derivation.wanted} if derivation.matched is not None else set())
        if self.formulas:
            return {v: formula for v, formula in self.formulas.items() if v not in unknown}
        terms = {v: self._number(v, value) for v, value in values.items() if v not in unknown}
        moved: set[int] = set()
        for stand_in in unknown:
            start = derivation.start | {stand_in: values[stand_in] * _NUDGE}
            for v, value in (self.network.follow(derivation.chain, start) or {}).items():
                if (
                    v in terms
                    and v != derivation.matched
                    and not math.isclose(value, values[v], rel_tol=SAME)
                ):
                    times = display.number(values[v] / values[stand_in])
                    terms[v] = f"{times}·{self._symbol(stand_in)}".removeprefix("1·")
                    if v in moved or not math.isclose(value, values[v] * _NUDGE, rel_tol=SAME):
                        del terms[v]
                    moved.add(v)
        return terms

    def _number(self, variable: int, value: float) -> str:
        return display.amount(value, self.network.measure(variable))

    def _growth(self, variable: int, factor: float) -> str:
        symbol = self._symbol(variable)
        return (
            f"{symbol} is unchanged"
            if math.isclose(factor, 1)
            else f"{symbol} → {display.number(factor)}·{symbol}"
        )

    def _result(self, variable: int, terms: Mapping[int, str]) -> str:
        if not (term := terms.get(variable)):
            return ""
        bare = self.formulas or "·" in term or not term[-1].isdigit()
        unit = "" if bare else self.network.measure(variable).unit.replace("*", "·")
        return f"{self._symbol(variable)} = {term} {unit}".rstrip()
