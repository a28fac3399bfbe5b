"""Formulas in plain text, read into trees. Nothing in them is ever run as code."""

import math
import operator
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.text.quantities.mention import subscripted
from nutsbolts.physics.text.quantities.units import read_unit

AXES = "î", "ĵ", "k\u0302"
"""The names of the unit vectors."""

_MAX_LENGTH = 240
_MAX_DEPTH = 12
_MAX_DEGREE = 40
_FUNCTIONS = "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "exp", "log"
_OPERATIONS: dict[str, Callable[..., float]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": math.pow,
    **{name: getattr(math, name) for name in _FUNCTIONS},
}  # fmt: skip
_CALLS = "arcsin|arccos|arctan|sqrt|sin|cos|tan|cot|sec(?!ond)|csc|exp|ln|√"
_ALIASES = {"√": "sqrt", "ln": "log", "arcsin": "asin", "arccos": "acos", "arctan": "atan"}
_RECIPROCALS = {"cot": "tan", "sec": "cos", "csc": "sin"}
_CALL = re.compile(rf"({_CALLS})(?:\^(-1|\d))? ?")
_NUMBER = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+")
_TEN_POWER = re.compile(r"×10\^(-?\d\d?)(?!\d)")
_SUBSCRIPT = r"_(?:\d+|max|min|net|tot(?:al)?|avg?|cm|CM|esc|eff|[^\W_])|\d(?![\d.]\d)"
_NAME = re.compile(rf"k\u0302|[îĵπ]|Δ?[A-Za-zα-ωΩ](?:{_SUBSCRIPT})?'?")
_WORD = re.compile(rf"(?![A-Za-z]{{0,4}}(?:{_CALLS})(?![a-z]{{2}}))[A-Za-z]{{2,}}(?![A-Za-z^_\u0302îĵ])")
_PROSE = re.compile(r"[A-Za-z]{5}|.*[aeiouy]|[AIOU]")
_LONG_WORD = re.compile(
    r"[A-Za-z][a-z]{4}|(?:the|and|not|all|for|in|or|SI|see|with|zero|none|half|both|same)\b", re.IGNORECASE
)
_WORD_END = re.compile("|".join((*AXES, r"\W")))
_SIGN = re.compile(r" ?([-+]) ?")
_TIMES = re.compile(r" ?([*·×/]) ?")
_BRACKETS = {"(": ")", "[": "]"}
_LETTER_UNITS = frozenset("tdyughL")


class Operation(NamedTuple):
    """`name` is one of `+ - * / ^`, or a function as `math` names it."""

    name: str
    operands: tuple["Formula", ...]


Formula = float | str | Quantity | Operation
"""A string is a symbol, and a quantity is a unit that stands as a factor."""


class Written(NamedTuple):
    formula: Formula
    end: int


def read_formula(plain: str, start: int, names: Collection[str] = (), units: bool = False) -> Written | None:
    """The longest formula that begins at an offset. With `units`, the `m` of `2t m` is the metre.

    >>> evaluate(read_formula("x = 4.0t^2 - 2t cm at first", 4, units=True).formula, {"t": 1})
    0.02
    """
    parser = _Parser(plain[start : start + _MAX_LENGTH], names, units)
    formula = parser.sum(0)
    if formula is None or parser.place >= _MAX_LENGTH - _MAX_DEPTH or _degree(formula) > _MAX_DEGREE:
        return None
    return Written(formula, start + parser.place)


def evaluate(formula: Formula, values: Mapping[str, float]) -> float:
    """In SI units. Raises ValueError if a symbol has no value, or the result is no real number."""
    try:
        match formula:
            case Operation(name, operands):
                result = _OPERATIONS[name](*(evaluate(operand, values) for operand in operands))
            case str():
                result = math.pi if formula == "π" else values[formula]
            case _:
                result = formula.si if isinstance(formula, Quantity) else formula
    except KeyError as error:
        raise ValueError(f"{error} has no value") from error
    except ArithmeticError:
        result = math.nan
    if not math.isfinite(result):
        raise ValueError("the formula has no finite value")
    return result


def leaves(formula: Formula) -> Iterator[float | str | Quantity]:
    if isinstance(formula, Operation):
        for operand in formula.operands:
            yield from leaves(operand)
    else:
        yield formula


def symbols_in(formula: Formula) -> set[str]:
    return {leaf for leaf in leaves(formula) if isinstance(leaf, str)} - {"π"}


def _degree(formula: Formula) -> float:
    """How high its powers pile up."""
    if not isinstance(formula, Operation):
        return 1
    degrees = [_degree(operand) for operand in formula.operands]
    if formula.name != "^" or max(degrees) > _MAX_DEGREE:
        return max(degrees)
    try:
        exponent = evaluate(formula.operands[1], dict.fromkeys(symbols_in(formula), 1.0))
    except ValueError:
        return math.inf
    return degrees[0] * max(1, abs(exponent))


def _apply(name: str, *operands: Formula) -> Operation:
    return Operation(name, operands)


def _has_unit(formula: Formula) -> bool:
    if isinstance(formula, Operation):
        return formula.name in "+-*/" and any(map(_has_unit, formula.operands))
    return isinstance(formula, Quantity)


class _Parser:
    """Each rule gives None where it can't match, and its caller steps back."""

    def __init__(self, text: str, names: Collection[str], units: bool) -> None:
        self.text, self.place, self.units = text, 0, units
        self.names = sorted((name for name in names if len(name) > 1), key=len, reverse=True)
        self.variables = _LETTER_UNITS | set(names)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.place):
            self.place = match.end()
        return match

    def _skip(self, literal: str) -> bool:
        found = self.text.startswith(literal, self.place)
        self.place += found * len(literal)
        return found

    def sum(self, depth: int) -> Formula | None:
        total: Formula | None = None
        while depth < _MAX_DEPTH:
            mark, sign = self.place, self._take(_SIGN)
            if (total is not None and not sign) or (term := self._product(depth)) is None:
                self.place = mark
                break
            if total is None:
                total = _apply("*", -1.0, term) if sign and sign[1] == "-" else term
            elif sign:
                total = _apply(sign[1], total, term) if depth else _added(total, sign[1], term)
        return total

    def _product(self, depth: int) -> Formula | None:
        product = self._power(depth)
        while product is not None:
            mark, sign = self.place, self._take(_TIMES)
            if sign and sign[1] == "/":
                factor = self._divisor(product, depth)
            else:
                factor = self._power(depth) if sign else self._unit() or self._next_factor(depth)
            if factor is None:
                self.place = mark
                break
            product = _apply("/" if sign and sign[1] == "/" else "*", product, factor)
        return product

    def _next_factor(self, depth: int) -> Formula | None:
        if self._skip(" "):
            word = _WORD.match(self.text, self.place)
            if (word and _PROSE.match(word[0])) or _NUMBER.match(self.text, self.place):
                return None
        return self._power(depth)

    def _unit(self) -> Quantity | None:
        start = self.place + self.text.startswith(" ", self.place)
        is_bracketed = self.text.startswith(" (", self.place)
        unit = read_unit(self.text, start + is_bracketed) if self.units else None
        if not unit or _WORD_END.split(self.text[start + is_bracketed :])[0] in {*self.variables, "in"}:
            return None
        if is_bracketed and not self.text.startswith(")", unit.end):
            return None
        self.place = unit.end + is_bracketed
        return Quantity(1.0, unit.spelling)

    def _divisor(self, dividend: Formula, depth: int) -> Formula | None:
        """`v^2/2g` is over `2g`, but `1/2mv^2` is a half of the rest."""
        is_fraction = all(isinstance(leaf, float) for leaf in leaves(dividend))
        number = _NUMBER.match(self.text, self.place)
        if is_fraction and number and not self.text.startswith(("π", "√"), number.end()):
            return self._power(depth)
        return self._run(depth, calls=True)

    def _run(self, depth: int, calls: bool) -> Formula | None:
        """Factors with no space between them. A bracket is a run of its own."""
        is_bracket = self.text.startswith(tuple(_BRACKETS), self.place)
        run = self._power(depth)
        while run is not None and not is_bracket and not self.text.startswith(AXES, mark := self.place):
            if (not calls and _CALL.match(self.text, mark)) or (factor := self._power(depth)) is None:
                self.place = mark
                break
            run = _apply("*", run, factor)
        return run

    def _power(self, depth: int) -> Formula | None:
        base = self._atom(depth + 1) if depth < _MAX_DEPTH else None
        if base is None or not self._skip("^"):
            return base
        is_negative = self._skip("-")
        exponent = self._run(depth + 1, calls=False) if base == "e" else self._atom(depth + 1)
        if exponent is None:
            return None
        exponent = _apply("*", -1.0, exponent) if is_negative else exponent
        return _apply("exp", exponent) if base == "e" else _apply("^", base, exponent)

    def _atom(self, depth: int) -> Formula | None:
        if number := self._take(_NUMBER):
            power = self._take(_TEN_POWER)
            value = float(f"{number[0].replace(',', '')}e{power[1] if power else 0}")
            return math.radians(value) if self._skip("°") else value
        for opening, closing in _BRACKETS.items():
            if self._skip(opening):
                inside = self.sum(depth)
                return inside if self._skip(closing) else None
        word = _WORD.match(self.text, self.place)
        if word and _LONG_WORD.match(word[0]) and word[0] not in self.names:
            return None
        if call := self._take(_CALL):
            return self._call(_ALIASES.get(call[1], call[1]), call[2], depth)
        if known := next((name for name in self.names if self._skip(name)), None):
            return known
        return subscripted(name[0]) if (name := self._take(_NAME)) else None

    def _call(self, name: str, power: str | None, depth: int) -> Formula | None:
        """`√2v` is `v` times a root, but `√2gh` is all under it."""
        is_factor = name == "sqrt" and re.match(rf"[\d.]+(?:{_NAME.pattern})(?!\w)", self.text[self.place :])
        argument = self._atom(depth) if is_factor else self._run(depth, calls=False)
        if argument is None:
            return None
        if power == "-1":
            return _apply(f"a{name}", argument) if f"a{name}" in _OPERATIONS else None
        call = _apply(_RECIPROCALS.get(name, name), argument)
        call = _apply("/", 1.0, call) if name in _RECIPROCALS else call
        return _apply("^", call, float(power)) if power else call


def _added(total: Formula, sign: str, term: Formula) -> Formula:
    """Outside brackets, a unit after the last term is that of all the terms that have none."""
    match term:
        case Operation("*", (bare, Quantity() as unit)) if not _has_unit(total):
            return _apply("*", _apply(sign, total, bare), unit)
    return _apply(sign, total, term)
