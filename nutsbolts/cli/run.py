"""`nutsbolts run`: the learning flow."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nutsbolts.cli.options import DEFAULT_WORKSPACE, PipelineOption, SeedOption, WorkspaceOption

if TYPE_CHECKING:
    from nutsbolts.solver.pipeline.pipeline import Pipeline


DaskOption = Annotated[
    str | None,
    typer.Option(
        metavar="local|ADDRESS",
        help="Share the work among this machine's cores, or the workers of a Dask scheduler.",
    ),
]


class Mode(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


class Profile(StrEnum):
    DEFAULT = "default"
    FULL = "full"


def run(
    data: Annotated[
        Path | None,
        typer.Argument(
            exists=True,
            metavar="[DATA]",
            help="A folder of images, scene files, problem files and OpenStax books, or one .jsonl. "
            "With --pipeline, a folder of its items. Without it, generated figures.",
        ),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    pipeline: PipelineOption = None,
    mode: Annotated[Mode, typer.Option(help="The model of trust.")] = Mode.DEFAULT,
    seed: SeedOption = 0,
    profile: Annotated[
        Profile | None, typer.Option(help="For diagrams: full runs every approximator, however slow.")
    ] = None,
    own_problems: Annotated[
        bool, typer.Option("--own-problems", help="Also fit all the problems that come with the package.")
    ] = False,
    dask: DaskOption = None,
) -> None:
    """Learn from figures and problems, or fit your own pipeline, and score the result.

    Files and folders with dev or test as a word of their name are scored, and never fitted.
    """
    if pipeline is not None and profile:
        raise typer.BadParameter(
            "it is for the diagram pipeline, not with --pipeline", param_hint="--profile"
        )
    if pipeline is not None and own_problems:
        raise typer.BadParameter("it is for physics, not with --pipeline", param_hint="--own-problems")
    if pipeline is not None and not (data and data.is_dir()):
        raise typer.BadParameter("--pipeline needs a folder of its items", param_hint="DATA")
    check_data(data)
    from nutsbolts.flows.server import server_starting
    from nutsbolts.tasks.pipelines import blaming
    from nutsbolts.tasks.workspace import Workspace

    profile = profile or Profile.DEFAULT
    chosen, space = _chosen(pipeline, profile), Workspace(workspace)
    chosen.check()
    space.create(data)
    with space.reserved(), server_starting(space):
        from nutsbolts.cli.ending import print_ending
        from nutsbolts.flows.learn import learn_flow

        if pipeline is None:
            from nutsbolts.cli.physics_ending import print_physics_ending
            from nutsbolts.flows.physics import physics_flow

        folder = data or _generated(space.generated / f"seed-{seed}", seed)
    given = chosen, folder, workspace, mode.value, seed
    if pipeline is None:
        with space.telling_of_a_full_disk():
            outcome = physics_flow(*given, {"profile": profile.value}, own_problems, dask)
        print_physics_ending(outcome, workspace, generated=data is None)
    else:
        with space.telling_of_a_full_disk(), blaming(pipeline):
            learned = learn_flow(*given, {"source": pipeline}, dask)
        print_ending(learned, workspace)


def check_data(data: Path | None) -> None:
    if data and not data.is_dir() and data.suffix.lower() != ".jsonl":
        raise typer.BadParameter(f"{data} is a file, and not a .jsonl of problems", param_hint="DATA")


def _chosen(reference: str | None, profile: Profile) -> "Pipeline":
    from nutsbolts.tasks.pipelines import find_pipeline

    if reference is not None:
        return find_pipeline(reference)
    from nutsbolts.physics import diagram_pipeline

    return diagram_pipeline(profile=profile.value)


def _generated(folder: Path, seed: int) -> Path:
    from nutsbolts.datasets.sample import write_sample

    typer.echo(f"Generating problems in {folder}", err=True)
    write_sample(folder, seed)
    return folder
