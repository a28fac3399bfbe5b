"""A result as plain text, for a person to read."""

from collections.abc import Iterator, Sequence

from nutsbolts.physics.answering.result import PartResult, Result
from nutsbolts.physics.mechanics.solution import Step
from nutsbolts.physics.report import wording

_MARGIN = 12


def as_text(result: Result) -> str:
    """For each part, its givens, working and answer, or what is missing. It holds no terminal escapes."""
    blocks = [list(_part(result, part)) for part in result.parts]
    if not all(part.solution for part in result.parts):
        read = [*result.statements.items(), *result.from_figures.items()]
        blocks.append(_under("Read as", [f"{wording.probability(p)}  {said}" for said, p in read]))
    return "\n\n".join("\n".join(map(wording.printable, lines)) for lines in blocks if lines)


def _part(result: Result, part: PartResult) -> Iterator[str]:
    if part.part:
        yield f"Part ({part.part})"
    if not (solution := part.solution):
        yield from _under("No answer", [wording.why_unanswered(part)])
        return
    yield from _under("Find", [wording.subject(solution.asked)])
    yield from _under("Given", wording.givens(result, solution))
    yield from _under("Assuming", solution.assumptions)
    yield from _under("Working", list(_working(solution.steps)))
    confidence = wording.probability(part.confidence)
    yield from _under("Answer", [f"{wording.answer(result, part)}   (confidence {confidence})"])


def _working(steps: Sequence[Step]) -> Iterator[str]:
    for number, step in enumerate(steps, start=1):
        yield f"{number}. {step.law}"
        yield from (f"     {line}" for line in wording.lines_of(step))


def _under(heading: str, lines: Sequence[str]) -> list[str]:
    return [f"{'' if index else heading:{_MARGIN}}{line}" for index, line in enumerate(lines)]
