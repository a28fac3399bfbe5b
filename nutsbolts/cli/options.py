"""Options that mean the same in every command that has them."""

import shlex
import shutil
import sys
from contextlib import AbstractContextManager, nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from nutsbolts.tasks.workspace import PHYSICS, Workspace

DEFAULT_WORKSPACE = Path("workspace")
HIGHEST_PORT = 65535
MODEL_HELP = "A model that `run` wrote; or one that `serve` registered, as champion or models:/NAME/NUMBER."
_LARGEST_SEED = 2**31 - 1
_TABLE_SUFFIXES = (".parquet", ".csv")


class Mode(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


class Profile(StrEnum):
    DEFAULT = "default"
    FULL = "full"


WorkspaceOption = Annotated[Path, typer.Option(metavar="DIR", help="The folder for results and caches.")]
PipelineOption = Annotated[
    str | None, typer.Option(metavar="MODULE:NAME", help="Your own pipeline, in place of the physics ones.")
]
ModelOption = Annotated[str | None, typer.Option(metavar="DIR", help=MODEL_HELP, show_default="bundled")]
HostOption = Annotated[
    str, typer.Option(metavar="ADDRESS", help="The address to listen on. There is no login, so take care.")
]
SeedOption = Annotated[
    int, typer.Option(min=0, max=_LARGEST_SEED, metavar="N", help="Seeds all that is random.")
]
ModeOption = Annotated[Mode, typer.Option(help="The model of trust.")]
ProfileOption = Annotated[
    Profile | None, typer.Option(help="For diagrams: full runs every approximator, however slow.")
]
OwnProblemsOption = Annotated[
    bool, typer.Option("--own-problems", help="Also fit all the problems that come with the package.")
]
DaskOption = Annotated[
    str | None,
    typer.Option(
        metavar="local|ADDRESS",
        help="Share the work among this machine's cores, or the workers of a Dask scheduler.",
    ),
]


def check_data(data: Path | None) -> None:
    if data and not data.is_dir() and data.suffix.lower() != ".jsonl":
        raise typer.BadParameter(f"{data} is a file, and not a .jsonl of problems", param_hint="DATA")


def check_learning(
    data: Path | None, pipeline: str | None, profile: Profile | None, own_problems: bool
) -> None:
    """What `run` and `serve` are given must suit either physics or a pipeline of the user's own."""
    if pipeline is None:
        check_data(data)
    elif profile:
        raise typer.BadParameter(
            "it is for the diagram pipeline, not with --pipeline", param_hint="--profile"
        )
    elif own_problems:
        raise typer.BadParameter("it is for physics, not with --pipeline", param_hint="--own-problems")
    elif not (data and data.is_dir()):
        raise typer.BadParameter("--pipeline needs a folder of its items", param_hint="DATA")


def model_folder(
    model: str | None, workspace: Path, experiment: str = PHYSICS
) -> AbstractContextManager[Path | None]:
    """The folder that --model means. That of a registered model lasts only for the block."""
    if model is None:
        return nullcontext()
    if model != "champion" and not model.startswith("models:"):
        if not Path(model).is_dir():
            raise typer.BadParameter(f"there is no folder {model!r}", param_hint="--model")
        return nullcontext(Path(model))
    from nutsbolts.tasks.registry import registered_model

    return registered_model(model, Workspace(workspace), experiment)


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
