"""Model-labelled parses of problems, in the formal language.

A file is a series of blocks. `# ID` opens one; `> TEXT` and `| LETTER OPTION` give the problem, if it is our
own; `= PART: ANSWER` gives an answer that the labeller worked out; every other line holds statements, with
`;` between them.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from nutsbolts.physics.language.statements import Quantity, Statement, parse_statement

FOLDER = Path(__file__).with_name("text_labels")


@dataclass
class LabelledParse:
    """An answer is a quantity, or an option's letter."""

    statements: list[Statement] = field(default_factory=list)
    answers: dict[str, Quantity | str] = field(default_factory=dict)
    text: str = ""
    choices: dict[str, str] = field(default_factory=dict)


def read_parses(files: Iterable[Path]) -> dict[str, LabelledParse]:
    """By the problem's id. Raises ValueError, naming every faulty line."""
    parses: dict[str, LabelledParse] = {}
    faults = []
    for file in files:
        parse = LabelledParse()
        for number, line in enumerate(file.read_text("utf-8").splitlines(), 1):
            try:
                if line.startswith("#"):
                    parse = parses[line[1:].strip()] = LabelledParse()
                elif line.strip():
                    _add(parse, line)
            except ValueError as error:
                faults.append(f"{file}, line {number}: {error}")
    if faults:
        raise ValueError("\n".join(faults))
    return parses


def _add(parse: LabelledParse, line: str) -> None:
    rest = line[1:].strip()
    if line[0] == ">":
        parse.text = rest
    elif line[0] == "|":
        letter, _, option = rest.partition(" ")
        parse.choices[letter] = option
    elif line[0] == "=":
        for entry in rest.split(";"):
            part, _, answer = (word.strip() for word in entry.rpartition(":"))
            amount = parse_statement(f"other(answer, {answer})").amount
            if not isinstance(amount, Quantity) and not re.fullmatch("[a-z]", answer):
                raise ValueError(f"the answer {answer!r} is neither a quantity nor an option's letter")
            parse.answers[part] = amount if isinstance(amount, Quantity) else answer
    else:
        parse.statements += [parse_statement(text) for text in line.split(";") if text.strip()]
