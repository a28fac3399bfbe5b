"""`nutsbolts predict`: the prediction flow."""

from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nutsbolts.cli.options import (
    DEFAULT_WORKSPACE,
    MODEL_HELP,
    DaskOption,
    PipelineOption,
    WorkspaceOption,
    check_table_name,
    model_folder,
)
from nutsbolts.cli.outputs import check_outputs, replacing
from nutsbolts.datasets.folder import LABEL_TABLE, files_below, wanted_suffixes
from nutsbolts.datasets.manifest import MANIFEST_NAME
from nutsbolts.tasks.workspace import PHYSICS, Workspace

if TYPE_CHECKING:
    from nutsbolts.solver.pipeline.pipeline import Pipeline


def predict(
    data: Annotated[
        Path,
        typer.Argument(
            exists=True,
            metavar="DATA",
            help="A folder of images, problem files and OpenStax books, or one file. "
            "With --pipeline, a folder of its items, or one item.",
        ),
    ],
    pipeline: PipelineOption = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="DIR", help=MODEL_HELP, show_default="the workspace's with --pipeline, else bundled"
        ),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", dir_okay=False, help="Also write the table here: .parquet or .csv."),
    ] = None,
    dask: DaskOption = None,
) -> None:
    """Predict every item of DATA with a fitted model, and write a table of the accepted values."""
    check_table_name(out)
    from nutsbolts.flows.server import server_starting
    from nutsbolts.tasks.pipelines import blaming, find_pipeline

    space, own = Workspace(workspace), None if pipeline is None else find_pipeline(pipeline)
    with ExitStack() as stack:
        folder = stack.enter_context(model_folder(model, workspace, own.name if own else PHYSICS))
        if own:
            _check_model(own, folder, workspace / space.model.name)
        check_outputs(out, inputs=_inputs(data, own.suffixes if own else ()) if out else ())
        file = stack.enter_context(replacing(out)) if out else None
        space.create(data)
        stack.enter_context(space.reserved())
        stack.enter_context(space.telling_of_a_full_disk())
        with server_starting(space):
            from nutsbolts.cli.ending import print_predicted
            from nutsbolts.flows.predict import predict_flow
            from nutsbolts.tasks.predictions import write_table

            if own is None:
                from nutsbolts.flows.predict_physics import physics_models, predict_physics_flow

                physics_models(folder)  # A mistake in it is told before a flow starts.

        if own and pipeline:
            with blaming(pipeline):
                found = predict_flow(own, data, workspace, folder, parameters={"source": pipeline}, dask=dask)
        else:
            found = predict_physics_flow(data, workspace, folder, dask)
        if out and file:
            write_table(found.table, file, out.suffix)
    used = model or (workspace / space.model.name if own else "bundled")
    print_predicted(found, str(used), out, workspace)


def _check_model(pipeline: "Pipeline", model: Path | None, default: Path) -> None:
    """Before anything slow starts."""
    pipeline.check()
    if model is None and not default.is_dir():
        raise ValueError(f"there is no model in {default}; fit one with `nutsbolts run`, or give --model")
    pipeline.load_model(model or default)


def _inputs(data: Path, suffixes: Collection[str] | None) -> list[Path]:
    if not data.is_dir():
        return [data]
    wanted = None if suffixes is None else wanted_suffixes(suffixes)
    return [
        path
        for path in files_below(data, [])
        if wanted is None
        or path.suffix.lower() in wanted
        or path.name.lower() in (LABEL_TABLE, MANIFEST_NAME)
    ]
