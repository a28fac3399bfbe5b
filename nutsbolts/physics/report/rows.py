"""A result as a row of JSON. `docs/schemas/solution.schema.json` describes it."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from nutsbolts.physics.answering.result import PartResult, Result
from nutsbolts.physics.mechanics.solution import Solution
from nutsbolts.physics.report import wording

Row = dict[str, Any]

FORMAT_VERSION = 1
_DECIMALS = 4
_OWN_SPELLING_OF_TURN = re.compile(r"\brevs?\b")


def as_row(result: Result) -> Row:
    """Its `origin` is None: a result doesn't know what file it came from."""
    solved = [(part, part.solution) for part in result.parts if part.solution]
    left = [part for part in result.parts if not part.solution]
    reasons = (f"({part.part}) {part.reason}" if part.part else part.reason for part in left)
    status = "unanswered" if not solved else "partial" if left else "answered"
    return _bare_row(result.problem.id, status, "; ".join(reasons) or None) | {
        "answers": [_answer(*each) for each in solved],
        "unanswered": [{"part": part.part, "reason": part.reason} for part in left],
        "parse": _parse(result),
        "derivation": [_derivation(result, *each) for each in solved],
        "warnings": list(result.warnings),
    }


def error_row(problem_id: str, reason: str) -> Row:
    """For a problem that the solver refused, or failed on."""
    return _bare_row(problem_id, "error", reason)


def json_line(row: Row) -> bytes:
    """Strict JSON in UTF-8, with nothing that a terminal would obey or a reader take for a line's end."""
    text = json.dumps(row, ensure_ascii=False, allow_nan=False)
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text).encode() + b"\n"


def _bare_row(problem_id: str, status: str, reason: str | None) -> Row:
    return {
        "id": problem_id,
        "status": status,
        "reason": reason,
        "answers": [],
        "unanswered": [],
        "parse": None,
        "derivation": [],
        "warnings": [],
        "origin": None,
        "format_version": FORMAT_VERSION,
    }


def _answer(part: PartResult, solution: Solution) -> Row:
    if part.choice:
        return {"part": part.part, "choice": part.choice}
    if not solution.quantity:
        return {"part": part.part, "expression": solution.expression}
    unit = _OWN_SPELLING_OF_TURN.sub("turn", solution.quantity.unit)
    return {"part": part.part, "value": float(solution.quantity.value), "unit": unit}


def _derivation(result: Result, part: PartResult, solution: Solution) -> Row:
    return {
        "part": part.part,
        "asked": str(solution.asked),
        "givens": [str(given) for given in solution.givens],
        "assumptions": list(solution.assumptions),
        "steps": [asdict(step) for step in solution.steps],
        "answer": wording.answer(result, part),
        "confidence": round(float(part.confidence), _DECIMALS),
    }


def _parse(result: Result) -> Row:
    spans = {str(said): {"span": list(span)} for said, span in result.spans.items()}
    return {
        "text": result.text,
        "choices": dict(result.choices),
        "literals": [each | spans.get(each["literal"], {}) for each in _literals(result.statements)],
        "figures": [
            {"file": str(path), "status": p.status, "reason": p.reason, "literals": _literals(p.literals)}
            for path, p in result.figures.items()
        ],
        "from_figures": _literals(result.from_figures),
    }


def _literals(confidences: Mapping[Any, float]) -> list[Row]:
    return [
        {"literal": str(said), "confidence": round(float(p), _DECIMALS)} for said, p in confidences.items()
    ]
