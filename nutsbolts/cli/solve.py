"""`nutsbolts solve`: one problem worked out for a person, or a file of problems as JSON rows."""

import re
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nutsbolts.cli.options import DEFAULT_WORKSPACE, ModelOption, WorkspaceOption, model_folder

if TYPE_CHECKING:
    from nutsbolts.physics import ProblemSolver

_FILE_NAME = re.compile(
    r"\S*\.[a-z][a-z0-9]{1,5}|[\w.~:-]*[/\\][\w./\\-]*|.*\.(?:jsonl?|ndjson|txt|csv|pdf|png|jpe?g)",
    re.IGNORECASE,
)
_LONGEST_PATH = 1024


def solve(
    problem: Annotated[
        str,
        typer.Argument(
            metavar="TEXT|FILE", help="A problem in quotes, with any options, or a JSON Lines file of them."
        ),
    ],
    figure: Annotated[
        list[Path] | None,
        typer.Option(metavar="IMAGE", exists=True, dir_okay=False, help="A figure of TEXT. May be repeated."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", dir_okay=False, help="Write a JSON row for each problem here."),
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write a self-contained web page.")
    ] = None,
    model: ModelOption = None,
    confidence: Annotated[
        float | None,
        typer.Option(min=0, max=1, metavar="X", help="Withhold answers less likely than this to be right."),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Solve mechanics problems, and show the working.

    Without --out, the rows of a FILE go to standard output. An unanswered problem is not an error.
    """
    if not (path := _problem_file(problem)):
        _solve_text(problem, figure or [], _solver(model, workspace, confidence), out, html)
    elif figure:
        raise typer.BadParameter('--figure goes with a text; in a file, each row lists its own "figures"')
    else:
        from nutsbolts.cli.solve_file import solve_file

        solve_file(path, _solver(model, workspace, confidence), out, html)


def _problem_file(argument: str) -> Path | None:
    """None if the argument is a problem's text."""
    if not argument.strip():
        raise typer.BadParameter("the problem is empty")
    path = Path(argument)
    with suppress(OSError):  # Most texts are too long for a file's name.
        if path.is_dir():
            raise typer.BadParameter(f"{argument!r} is a folder; give a JSON Lines file of problems")
        if path.exists():
            from nutsbolts.physics.diagram.figure import SUFFIXES

            if path.suffix.lower() in SUFFIXES:
                raise typer.BadParameter(f"{argument!r} is an image; type the text, and add it with --figure")
            return path
    if len(argument) <= _LONGEST_PATH and _FILE_NAME.fullmatch(argument):
        raise typer.BadParameter(f"{argument!r} looks like a file name, but there is no such file")
    return None


def _solver(model: str | None, workspace: Path, confidence: float | None) -> "ProblemSolver":
    from nutsbolts.physics import ProblemSolver

    with model_folder(model, workspace) as folder:
        return ProblemSolver(folder) if confidence is None else ProblemSolver(folder, confidence=confidence)


def _solve_text(
    text: str, figures: Sequence[Path], solver: "ProblemSolver", out: Path | None, html: Path | None
) -> None:
    from nutsbolts.cli.outputs import check_outputs, replacing
    from nutsbolts.physics.diagram.figure import load_figure
    from nutsbolts.physics.report import as_page, as_row, as_text
    from nutsbolts.physics.report.rows import json_line
    from nutsbolts.physics.report.wording import printable

    check_outputs(out, html, inputs=figures)
    for figure in figures:
        load_figure(figure)  # The solver would go on without one that it can't read.
    result = solver.solve(text, *figures)
    blank = [f"{path} is no diagram: {p.reason}" for path, p in result.figures.items() if p.reason]
    for warning in (*result.warnings, *blank):
        warnings.warn(printable(warning), stacklevel=1)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every terminal has √ and θ.
    typer.echo(as_text(result))
    if out:
        with replacing(out) as file:
            file.write(json_line(as_row(result)))
    if html:
        with replacing(html) as file:
            file.write(as_page(result).encode())
