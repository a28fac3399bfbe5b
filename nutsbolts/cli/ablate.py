"""`nutsbolts ablate`: the paper's experiments."""

from pathlib import Path
from typing import Annotated

import typer

from nutsbolts.ablations import ALL, DESCRIPTIONS, FOR_ANY_PIPELINE, chosen
from nutsbolts.cli.options import (
    DEFAULT_WORKSPACE,
    DaskOption,
    PipelineOption,
    SeedOption,
    WorkspaceOption,
    program,
    workspace_words,
)

_MOST_REPEATS = 100


def _print_names(asked: bool) -> None:
    if asked:
        for name, description in DESCRIPTIONS.items():
            typer.echo(f"{name:15}{description}{' (also with --pipeline)' * (name in FOR_ANY_PIPELINE)}")
        raise typer.Exit


def ablate(
    name: Annotated[str, typer.Argument(metavar="NAME", help=f"An experiment, or {ALL}.")],
    data: Annotated[
        Path | None,
        typer.Argument(
            exists=True,
            file_okay=False,
            metavar="[DATA]",
            help="A folder as for run; for relations, of vote sets. Without it, generated data.",
        ),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    pipeline: PipelineOption = None,
    seed: SeedOption = 0,
    repeats: Annotated[
        int, typer.Option(min=1, max=_MOST_REPEATS, metavar="N", help="Pool this many seeds, from --seed up.")
    ] = 1,
    quick: Annotated[
        bool,
        typer.Option("--quick", help="Try it out on a few generated items, or a few of your pipeline's."),
    ] = False,
    dask: DaskOption = None,
    names: Annotated[
        bool, typer.Option("--list", callback=_print_names, is_eager=True, help="Name the experiments.")
    ] = False,
) -> None:
    """Run one of the paper's experiments. A stopped one resumes."""
    try:
        chosen(name, pipeline is not None)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="NAME") from None
    if pipeline is not None and data is None:
        raise typer.BadParameter("--pipeline needs a folder of its items", param_hint="DATA")
    from nutsbolts.flows.server import server_starting
    from nutsbolts.tasks.pipelines import blaming, find_pipeline
    from nutsbolts.tasks.workspace import Workspace

    own, space = None if pipeline is None else find_pipeline(pipeline), Workspace(workspace)
    space.create(data)
    with space.reserved(), space.telling_of_a_full_disk():
        with server_starting(space):
            from nutsbolts.cli.ending import plain_console, print_skipped
            from nutsbolts.flows.ablate import ablate_flow
            from nutsbolts.tasks.ablating import REPORT

        with blaming(pipeline):
            done = ablate_flow(name, data, workspace, own, seed, quick, repeats, dask=dask)
    console = plain_console()
    for folder in done.folders.values():
        console.print((folder / REPORT).read_text("utf-8"))
        console.print(f"Tables and plot: {workspace / folder.relative_to(space.root)}\n")
    print_skipped(console, done.skipped)
    console.print(f"Dashboard: {program()} ui{workspace_words(workspace)}")
