"""Problems that give an amount as a function of time or of position."""

import re
from collections.abc import Sequence

from nutsbolts.physics.language.statements import Statement
from nutsbolts.physics.mechanics.solution import Solution, Unsolved
from nutsbolts.physics.text.functions.definitions import definitions_in
from nutsbolts.physics.text.parts import Part

_VARIABLE = re.compile(
    r"(?:cos|sin) ?[(\[\dπω]|√\(?[tx]|\d ?[tx][ijk]\b|"
    r"[tx](?:\^|[îĵ)\]/]|k\u0302| ?[-+] ?[\d(])|[\d)] ?[tx]\b|\([txyr]\) = |= -?\w{1,4} ?[tx]\b"
)


def solve_functions(plain: str, part: Part, statements: Sequence[Statement], asked: Statement) -> Solution:
    """Answer one part from the formulas in the text. Raises Unsolved, at once if there are none.

    >>> from nutsbolts.physics.language.statements import parse_statement
    >>> text = "A bead is at x = 3t^2 - t^3 m. What is its acceleration when it stops?"
    >>> str(solve_functions(text, Part("", 0, len(text)), [], parse_statement("other(bead, ?)")).quantity)
    '-6 m/s^2'
    """
    if not _VARIABLE.search(plain) or not (definitions := definitions_in(plain[: part.end])):
        raise Unsolved("the text gives no amount as a function")
    from nutsbolts.physics.text.functions.posing import solution  # Only now is sympy worth its import.

    return solution(plain, part, definitions, statements, asked)
