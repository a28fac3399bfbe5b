"""The `nutsbolts` command. Each command imports what it needs as it runs, so that `--help` is fast."""

import atexit
import gc
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Annotated

import typer

from nutsbolts.cli.ablate import ablate
from nutsbolts.cli.describe import describe
from nutsbolts.cli.doctor import doctor
from nutsbolts.cli.fetch import fetch
from nutsbolts.cli.label import label
from nutsbolts.cli.parse import parse
from nutsbolts.cli.predict import predict
from nutsbolts.cli.psl import psl
from nutsbolts.cli.relations import relations
from nutsbolts.cli.run import run
from nutsbolts.cli.serve import serve
from nutsbolts.cli.solve import solve
from nutsbolts.cli.train import train
from nutsbolts.cli.ui import ui
from nutsbolts.tasks.terminal import one_line

TRACEBACK_VARIABLE = "NUTSBOLTS_TRACEBACK"
_FAILED, _INTERRUPTED = 1, 130
_COLLECT_EVERY = 200_000  # objects

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for _command in (run, predict, solve, parse, describe, label, psl, fetch, train, ablate, serve, ui, doctor):
    app.command()(_command)
app.add_typer(relations, name="relations")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"nutsbolts {version('nutsbolts')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def _options(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Learn one joint pipeline from imperfect tools, rules and few labels."""
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code. An ordinary mistake is told in one line."""
    # Searching the libraries' objects for cycles, as they load and again at exit, would take over a second.
    gc.set_threshold(_COLLECT_EVERY)
    atexit.register(gc.freeze)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say("Warning", message)
            return int(app(args=arguments, prog_name="nutsbolts", standalone_mode=False) or 0)
    except typer.TyperException as error:
        _say("Error", f"{error.format_message()} (see --help)")
        return error.exit_code
    except (ValueError, OSError) as error:
        if os.environ.get(TRACEBACK_VARIABLE):
            raise
        _say("Error", error)
        return _FAILED
    except typer.Abort:
        return _INTERRUPTED


def _say(kind: str, message: object) -> None:
    print(f"{kind}: {one_line(message)}", file=sys.stderr)
