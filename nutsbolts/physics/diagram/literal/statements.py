"""What a label states about its element, and which literals exclude each other."""

import re
from collections.abc import Hashable

from nutsbolts.physics.meaning import MULTIPLE_OF_G, MULTIPLE_OF_M, VECTORS, vector_types
from nutsbolts.physics.notation import read_notation
from nutsbolts.physics.scene import SYMMETRIC_FROM, Element, Label, Literal

_SURE_TYPE = 0.75
_MASSES = frozenset({"block", "ball", "object", "point", "wedge", "pulley"})
_NAMED_ONCE = frozenset({"arrow", "axis", "angle", "dimension"})
_THETA_LOOKALIKE = re.compile(r"[068Oe]")
_BARE_DEGREES = re.compile(r"(1[0-8]\d|\d\d?(?:\.\d)?)[o0]?")


def stated_by(label: Label) -> list[Literal]:
    """The `symbol` and `value` literals that a label implies.

    The element settles what the text leaves open: `2m` is a mass on a block and a length on a rope, and
    on an angle `8` is a misread `θ`.

    >>> from nutsbolts.physics.scene import Text
    >>> label = Label(Text("F_1 = 10 N", (0, 0, 9, 9)), Element("arrow", ((0, 0), (9, 0))))
    >>> [(literal.predicate, literal.arguments[1]) for literal in stated_by(label)]
    [('symbol', 'F_1'), ('value', '10 N')]
    """
    text, element = label.text.text.strip(), label.element
    said = read_notation(text)
    symbols = list(said.symbols)
    values = [m.text for m in said.measures if element.kind != "dimension" or m.quantity == "length"]
    if (element.kind in _MASSES and MULTIPLE_OF_M.fullmatch(text)) or (
        element.kind == "arrow" and MULTIPLE_OF_G.fullmatch(text)
    ):
        symbols, values = [text], []
    elif element.kind == "angle" and _THETA_LOOKALIKE.fullmatch(text):
        symbols = ["θ"]
    elif element.kind == "angle" and (degrees := _BARE_DEGREES.fullmatch(text)):
        symbols, values = [], [f"{degrees[1]}°"]
    stated = [("symbol", symbol) for symbol in symbols] + [("value", value) for value in values]
    return [Literal(predicate, (element, words)) for predicate, words in stated]


def type_stated_by(label: Label) -> Literal | None:
    """The vector type, such as `force(arrow)`, that a label implies; None where it leaves that open."""
    if label.element.kind != "arrow":
        return None
    sure = (name for name, weight in vector_types(label.text.text).items() if weight >= _SURE_TYPE)
    return next((Literal(name, (label.element,)) for name in sure), None)


def rival_key(literal: Literal) -> Hashable | None:
    """Literals that share a key exclude each other; None for one that has no rivals."""
    predicate, subject = literal.predicate, literal.elements[0]
    if predicate in VECTORS:
        return "type", subject
    if predicate in ("acts_on", "motion_of"):
        return "target", subject
    if predicate in ("rests_on", "touches", "attached"):
        return "contact", frozenset(literal.elements)
    if predicate in ("direction", "between") or (predicate != "body" and subject.kind in _NAMED_ONCE):
        return predicate, subject
    return None


def canonical(predicate: str, *arguments: Element | str) -> Literal:
    """A literal whose interchangeable arguments are in one fixed order: elements by place, then words."""

    def order(argument: Element | str) -> tuple[bool, object]:
        if isinstance(argument, str):
            return True, argument
        return False, (argument.points, argument.kind, argument.radius, argument.name)

    fixed = SYMMETRIC_FROM.get(predicate, len(arguments))
    return Literal(predicate, (*arguments[:fixed], *sorted(arguments[fixed:], key=order)))
