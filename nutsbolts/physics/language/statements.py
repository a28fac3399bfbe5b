"""Statements: how they print, parse back and type-check."""

import difflib
import json
import math
import re
from dataclasses import dataclass

from nutsbolts.physics.language.predicates import MEASURES, STATES, Fact, Measure, Relation, predicates
from nutsbolts.physics.language.units import dimension, size

_NAME = r"[^\W\d][\w']*"
_STATEMENT = re.compile(r"(?:(\w+): *)?(\w+)\((.*)\)")
_ARGUMENT = re.compile(r'"(?:[^"\\]|\\.)*"|[^,\s][^,]*')
_QUANTITY = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?) *(.*)")


@dataclass(frozen=True)
class Quantity:
    """A constant. `unit` is in pint's spelling, and empty for a pure number."""

    value: float
    unit: str = ""

    @property
    def si(self) -> float:
        return self.value * size(self.unit)

    def __str__(self) -> str:
        return f"{repr(float(self.value)).removesuffix('.0')} {self.unit}".rstrip()


@dataclass(frozen=True)
class Symbol:
    """A variable that the problem names, such as `m`, perhaps times a number, as in `2 m`, written `2*m`."""

    name: str
    times: float = 1.0

    def __str__(self) -> str:
        return self.name if self.times == 1 else f"{Quantity(self.times)}*{self.name}"


@dataclass(frozen=True)
class Unknown:
    """The variable that a part asks for, and any unit that it asks for it in."""

    unit: str = ""

    def __str__(self) -> str:
        return f"? {self.unit}".rstrip()


Amount = Quantity | Symbol | Unknown


@dataclass(frozen=True)
class Statement:
    """A predicate of its arguments. With a `part`, that part of the problem says or asks it.

    >>> str(parse_statement("b:speed(car,final,? km/h)"))
    'b: speed(car, final, ? km/h)'
    """

    predicate: str
    arguments: tuple[str | Amount, ...]
    part: str = ""

    def __post_init__(self) -> None:
        declared = _declared(self.predicate, len(self.arguments))
        for kind, argument in zip(declared.types, self.arguments, strict=True):
            if mistake := _mistake(declared, kind, argument):
                raise ValueError(f"in {self}: {mistake}")

    @property
    def body(self) -> str:
        return str(self.arguments[0])

    @property
    def state(self) -> str:
        """Empty for what doesn't change."""
        return str(self.arguments[1]) if self.predicate in MEASURES and len(self.arguments) == 3 else ""

    @property
    def amount(self) -> Amount | None:
        return None if isinstance(self.arguments[-1], str) else self.arguments[-1]

    def __str__(self) -> str:
        types = _declared(self.predicate, len(self.arguments)).types
        shown = (
            json.dumps(argument, ensure_ascii=False) if kind == "text" else str(argument)
            for kind, argument in zip(types, self.arguments, strict=True)
        )
        return f"{f'{self.part}: ' if self.part else ''}{self.predicate}({', '.join(shown)})"


def parse_statement(text: str) -> Statement:
    """Raises ValueError, naming the cause, unless the statement is well formed and well typed."""
    if not (match := _STATEMENT.fullmatch(text.strip())):
        raise ValueError(f"{text.strip()!r} is not of the form predicate(argument, ...)")
    part, predicate, inside = match.groups("")
    words = [word.strip() for word in _ARGUMENT.findall(inside)]
    readers = {"amount": _amount, "text": json.loads}
    types = _declared(predicate, len(words)).types
    arguments = tuple(readers.get(kind, str)(word) for kind, word in zip(types, words, strict=True))  # type: ignore[operator]
    return Statement(predicate, arguments, part)


def _amount(word: str) -> Amount:
    if word.startswith("?"):
        return Unknown(word[1:].strip())
    if not (match := _QUANTITY.fullmatch(word)):
        return Symbol(word)
    number, rest = float(match[1]), match[2]
    return Symbol(rest[1:].strip(), number) if rest.startswith("*") else Quantity(number, rest)


def _declared(name: str, count: int) -> Measure | Fact | Relation:
    if name in MEASURES and len(MEASURES[name].types) == count:
        return MEASURES[name]
    named = [predicate for predicate in predicates() if predicate.name == name]
    for predicate in named:
        if len(predicate.types) == count:
            return predicate
    if named:
        raise ValueError(f"{name} takes {' or '.join(str(p.types) for p in named)}")
    close = difflib.get_close_matches(name, [predicate.name for predicate in predicates()])
    raise ValueError(f"there is no predicate {name!r}" + (f"; did you mean {close[0]}?" if close else ""))


def _mistake(predicate: Measure | Fact | Relation, kind: str, argument: str | Amount) -> str | None:
    if kind == "amount":
        return _wrong_amount(predicate, argument)
    if not isinstance(argument, str):
        return f"{argument} is not a {kind}"
    allowed = {"state": STATES, "measure": MEASURES, "choice": getattr(predicate, "choices", ())}.get(kind)
    if allowed is not None and argument not in allowed:
        return f"{argument} is not a {kind}" + ("" if kind == "measure" else f": {', '.join(allowed)}")
    return None if kind == "text" or re.fullmatch(_NAME, argument) else f"{argument!r} is not a name"


def _wrong_amount(predicate: Measure | Fact | Relation, amount: str | Amount) -> str | None:
    if isinstance(amount, str):
        return f"{amount!r} is not an amount"
    if isinstance(amount, Symbol):
        return None if re.fullmatch(_NAME, amount.name) else f"{amount.name!r} is not a symbol"
    if isinstance(amount, Quantity) and not math.isfinite(amount.value):
        return "its number is not finite"
    found = dimension(amount.unit)
    if amount == Unknown() or not isinstance(predicate, Measure) or found == dimension(predicate.unit):
        return None
    how = f"in units like {predicate.unit}" if predicate.unit else "without a unit"
    return f"{predicate.name} is measured {how}"
