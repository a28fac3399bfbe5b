"""`nutsbolts run`: the learning flow."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nutsbolts.cli.options import (
    DEFAULT_WORKSPACE,
    DaskOption,
    Mode,
    ModeOption,
    OwnProblemsOption,
    PipelineOption,
    Profile,
    ProfileOption,
    SeedOption,
    WorkspaceOption,
    check_learning,
)

if TYPE_CHECKING:
    from nutsbolts.solver.pipeline.pipeline import Pipeline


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
    mode: ModeOption = Mode.DEFAULT,
    seed: SeedOption = 0,
    profile: ProfileOption = None,
    own_problems: OwnProblemsOption = False,
    dask: DaskOption = None,
) -> None:
    """Learn from figures and problems, or fit your own pipeline, and score the result.

    Files and folders with dev or test as a word of their name are scored, and never fitted.
    """
    check_learning(data, pipeline, profile, own_problems)
    from nutsbolts.flows.server import server_starting
    from nutsbolts.tasks.pipelines import blaming
    from nutsbolts.tasks.workspace import Workspace

    profile = profile or Profile.DEFAULT
    chosen, space = _chosen(pipeline, profile), Workspace(workspace)
    chosen.check()
    space.create(data)
    with space.reserved(), space.telling_of_a_full_disk():
        with server_starting(space):
            from nutsbolts.cli.ending import print_ending
            from nutsbolts.flows.learn import learn_flow

            if pipeline is None:
                from nutsbolts.cli.physics_ending import print_physics_ending
                from nutsbolts.flows.physics import physics_flow

            folder = data or _generated(space.generated / f"seed-{seed}", seed)
        given = chosen, folder, workspace, mode.value, seed
        if pipeline is None:
            noted = {"profile": profile.value}
            outcome = physics_flow(*given, parameters=noted, own_problems=own_problems, dask=dask)
            print_physics_ending(outcome, workspace, generated=data is None)
        else:
            with blaming(pipeline):
                learned = learn_flow(*given, parameters={"source": pipeline}, dask=dask)
            print_ending(learned, workspace)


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
