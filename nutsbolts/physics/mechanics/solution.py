"""An answer with its derivation, or the reason that there is none."""

from dataclasses import dataclass

from nutsbolts.physics.language.statements import Quantity, Statement


@dataclass(frozen=True)
class Step:
    """One use of a law, in plain text: `Newton's second law`, `F = m·a`, `12 = 3·a`, `a = 4 m/s^2`.

    Any but `law` may be empty: a value from a table has only a result.
    """

    law: str
    equation: str
    substitution: str
    result: str


@dataclass(frozen=True)
class Solution:
    """`givens` are the statements that the steps rest on; `assumptions` are what was taken for granted.

    Where a given is a `Symbol`, `expression` is the answer in such symbols, in sympy's syntax, and `quantity`
    is None unless they all cancel.
    """

    asked: Statement
    quantity: Quantity | None
    givens: tuple[Statement, ...]
    steps: tuple[Step, ...]
    assumptions: tuple[str, ...] = ()
    expression: str = ""


class Unsolved(ValueError):
    """The statements don't determine a physical answer. The message says what is missing."""
