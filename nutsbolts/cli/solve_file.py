"""Solving a file of problems, where one bad row costs only that row."""

import sys
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from nutsbolts.cli.outputs import check_outputs, replacing
from nutsbolts.datasets.problems import Record, read_problems
from nutsbolts.physics import ProblemSolver
from nutsbolts.physics.report.markup import Html
from nutsbolts.physics.report.page import article, error_article, page
from nutsbolts.physics.report.rows import Row, as_row, error_row, json_line
from nutsbolts.physics.report.wording import printable


def solve_file(path: Path, solver: ProblemSolver, out: Path | None, html: Path | None) -> None:
    """Rows go to `out`, or else to standard output. Raises ValueError, at the end, if any row failed."""
    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    records, skipped = read_problems(path)
    check_outputs(out, html, inputs=[path, *(f for record in records for f in record.problem.figures)])
    for each in skipped:
        console.print(printable(f"Skipped: {path.name}, {each.reason}"))
    if not records:
        raise ValueError(f'{path} holds no problems: each line must be an object such as {{"text": "..."}}')
    articles = [error_article("Skipped", each.reason) for each in skipped]
    counts: Counter[str] = Counter()
    with (
        replacing(html) if html else nullcontext() as page_file,
        replacing(out) if out else nullcontext(sys.stdout.buffer) as rows,
        _progress(console, rows) as bar,
    ):
        for record in bar.track(records, description="Solving"):
            row, line, shown = _attempt(solver, record, path, with_article=bool(page_file))
            rows.write(line)
            rows.flush()
            articles.append(shown)
            counts.update(
                [row["status"]], answers=len(row["answers"]), unanswered_parts=len(row["unanswered"])
            )
            if row["status"] == "error":
                console.print(printable(f"Failed: {record.origin}: {row['reason']}"))
            for warning in row["warnings"]:
                console.print(printable(f"Warning: {record.origin}: {warning}"))
        parts = counts["answers"] + counts["unanswered_parts"]
        summary = f"Problems: {len(records):,}. Parts answered: {counts['answers']:,} of {parts:,}."
        if page_file:
            page_file.write(page(articles, path.name, summary).encode())
    console.print(summary)
    if failed := len(skipped) + counts["error"]:
        raise ValueError(f"{failed} of {len(records) + len(skipped)} rows were skipped or failed")


def _attempt(
    solver: ProblemSolver, record: Record, path: Path, with_article: bool
) -> tuple[Row, bytes, Html]:
    """The problem's row, that row as a line, and its share of the page."""
    problem = record.problem
    source = {"id": record.id, "origin": {"file": str(path), "line": int(record.origin.rpartition(" ")[2])}}
    try:
        result = solver.solve(problem)
        row = as_row(result) | source
        return row, json_line(row), article(result) if with_article else Html()
    except Exception as error:  # Whatever one problem raises, the others are solved.
        reason = str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
        row = error_row(problem.id, reason) | source
        return row, json_line(row), error_article(f"Problem {problem.id}", reason, problem.text)


def _progress(console: Console, rows: BinaryIO) -> Progress:
    """A bar on a terminal, unless the rows go there too."""
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    hidden = rows.isatty() or not sys.stderr.isatty()
    return Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=hidden)
