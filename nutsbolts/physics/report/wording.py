"""The words and numbers that every report shares."""

import re
from decimal import Decimal
from itertools import pairwise

from nutsbolts.physics.answering.result import PartResult, Result
from nutsbolts.physics.language.predicates import FACTS, MEASURES
from nutsbolts.physics.language.statements import Amount, Quantity, Statement
from nutsbolts.physics.mechanics.display import spelled
from nutsbolts.physics.mechanics.solution import Solution, Step

_FEWEST_DIGITS, _MOST_DIGITS = 3, 4
_GIVEN_DIGITS = 6
_PLAIN_POWERS = range(-3, 6)
"""The powers of ten that are not written as such."""
_SUREST = 0.99
"""No confidence is rounded up to certainty."""
_UNIT_SIGNS = {"degree": "°", "percent": "%", "g_0": " g"}
_UNNAMED_BODY = "body"
_FACT_WORDS = {
    "atwood": "two bodies hang from a rope over a pulley",
    "perpendicular": "the two bodies move at right angles",
    "sticks": "the two bodies move on as one",
    "elastic": "the collision is elastic",
    "to_rest": "comes to rest",
}
"""For the facts whose names don't explain them."""
_ACTS_ON_ITS_BODY = re.compile(r"(?:force|work|torque|impulse|resistance)$")


def printable(text: str) -> str:
    r"""One line, in which control characters and undecodable bytes are spelt out.

    >>> print(printable("red\x1b[31m\nball"))
    red\x1b[31m ball
    """
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:].removesuffix('.')}."


def probability(confidence: float) -> str:
    return f"{min(confidence, _SUREST):.2f}"


def rounded(value: float, digits: int) -> str:
    """To so many significant figures, trailing zeros included.

    >>> rounded(1.5, 3), rounded(24549, 3), rounded(6.674e-11, 4)
    ('1.50', '24500', '6.674×10^-11')
    """
    if not value:
        return "0"
    scientific = f"{value:.{digits - 1}e}"
    mantissa, power = scientific.split("e")
    return f"{Decimal(scientific):f}" if int(power) in _PLAIN_POWERS else f"{mantissa}×10^{int(power)}"


def value_of(solution: Solution) -> str:
    """Its formula, or its number and unit: to three figures, or to four if a given has as many."""
    if not solution.quantity:
        return spelled(solution.expression)
    givens = (_digits(each.amount.value) for each in solution.givens if isinstance(each.amount, Quantity))
    digits = min(max([_FEWEST_DIGITS, *givens]), _MOST_DIGITS)
    return _with_unit(rounded(solution.quantity.value, digits), solution.quantity.unit)


def answer(result: Result, part: PartResult) -> str:
    """Its option, or else its value. Empty if it is unanswered."""
    if part.choice:
        return f"({part.choice}) {dict(result.choices)[part.choice]}"
    return value_of(part.solution) if part.solution else ""


def why_unanswered(part: PartResult) -> str:
    shown = probability(part.confidence)
    withheld = f" The best answer found has confidence {shown}." if float(shown) else ""
    return sentence(part.reason) + withheld


def subject(statement: Statement) -> str:
    """What it gives or asks, such as `final speed of the car`."""
    state = statement.state if statement.state != "now" else ""
    measure = statement.arguments[1] if statement.predicate in ("scaled", "factor") else statement.predicate
    name = f"{state} {measure}".strip() if measure in MEASURES else "quantity"
    link = "on" if _ACTS_ON_ITS_BODY.search(name) else "for" if name.endswith("time") else "of"
    body = f"the {statement.body}" if statement.body.islower() else statement.body
    owner = "" if statement.body == _UNNAMED_BODY else f" {link} {body}"
    factor = "factor of change in the " if statement.predicate == "factor" else ""
    return f"{factor}{name}{owner}".replace("_", " ")


def givens(result: Result, solution: Solution) -> list[str]:
    """In words, such as `mass of the sled = 2 kg` and `sled: from rest`."""
    drawn = result.from_figures.keys() - result.statements.keys()
    return [_in_words(result, each) + " (from the figure)" * (each in drawn) for each in solution.givens]


def lines_of(step: Step) -> list[str]:
    """Its equation, substitution and result, less any that only repeats the start of the next."""
    lines = [line for line in (step.equation, step.substitution, step.result) if line]
    return [line for line, after in pairwise([*lines, ""]) if line not in (after, after.rpartition(" ")[0])]


def _in_words(result: Result, statement: Statement) -> str:
    if statement.predicate == "value":
        number, _, unit = str(statement.arguments[-1]).partition(" ")
        return f"{_element(result, statement.body)} = {_with_unit(number, unit)}"
    if statement.amount:
        sign = "is multiplied by" if statement.predicate == "scaled" else "="
        return f"{subject(statement)} {sign} {_amount(statement.amount)}"
    if statement.predicate not in FACTS:
        return str(statement)
    name = _FACT_WORDS.get(statement.predicate, statement.predicate)
    fact = " ".join(map(str, (name, *statement.arguments[1:])))
    return (fact if statement.body == _UNNAMED_BODY else f"{statement.body}: {fact}").replace("_", " ")


def _element(result: Result, name: str) -> str:
    """With its symbol, as in `F_2 (arrow1)`, unless two figures give it different ones."""
    opening = f'symbol({name}, "'
    literals = (literal for parse in result.figures.values() for literal in parse.literals)
    symbols = {each.removeprefix(opening).removesuffix('")') for each in literals if each.startswith(opening)}
    return f"{symbols.pop()} ({name})" if len(symbols) == 1 else name


def _amount(amount: Amount) -> str:
    if isinstance(amount, Quantity):
        return _with_unit(rounded(amount.value, _digits(amount.value)), amount.unit)
    return spelled(str(amount))


def _digits(value: float) -> int:
    return len(Decimal(f"{value:.{_GIVEN_DIGITS}g}").normalize().as_tuple().digits)


def _with_unit(number: str, unit: str) -> str:
    return number + (_UNIT_SIGNS.get(unit) or f" {spelled(unit)}".replace("_", " ").rstrip())
