"""Options that mean the same in every command that has them."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

DEFAULT_WORKSPACE = Path("workspace")
_LARGEST_SEED = 2**31 - 1
_TABLE_SUFFIXES = (".parquet", ".csv")

WorkspaceOption = Annotated[Path, typer.Option(metavar="DIR", help="The folder for results and caches.")]
PipelineOption = Annotated[
    str | None, typer.Option(metavar="MODULE:NAME", help="Your own pipeline, in place of the physics ones.")
]
SeedOption = Annotated[
    int, typer.Option(min=0, max=_LARGEST_SEED, metavar="N", help="Seeds all that is random.")
]


def check_table_name(out: Path | None) -> None:
    if out and out.suffix.lower() not in _TABLE_SUFFIXES:
        raise typer.BadParameter(f"{out} must end in {' or '.join(_TABLE_SUFFIXES)}", param_hint="--out")


def program() -> str:
    """This program's name, or its path if the shell would not find it by name, as after `make run`."""
    started = sys.argv[0]
    off_path = Path(started).stem == "nutsbolts" and not shutil.which("nutsbolts")
    return shlex.quote(started) if off_path else "nutsbolts"


def workspace_words(workspace: Path) -> str:
    """What a later command needs in order to find this workspace.

    >>> workspace_words(Path("workspace")), workspace_words(Path("my runs"))
    ('', " --workspace 'my runs'")
    """
    return "" if workspace == DEFAULT_WORKSPACE else f" --workspace {shlex.quote(str(workspace))}"
