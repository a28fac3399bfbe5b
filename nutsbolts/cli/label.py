"""`nutsbolts label`: the label model, for a file of votes."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from nutsbolts.cli.options import DEFAULT_WORKSPACE, Mode, ModeOption, SeedOption, check_table_name
from nutsbolts.cli.outputs import check_outputs, replacing


class Metric(StrEnum):
    ACCURACY = "accuracy"
    F1 = "f1"


def label(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="VOTES", exists=True, dir_okay=False, help="CSV or Parquet, a row for each item."
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", dir_okay=False, help=".csv or .parquet.", show_default="VOTES-labels.csv"
        ),
    ] = None,
    votes: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="Columns of votes.", show_default="lf_*, or else all but ids"),
    ] = None,
    gold: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Gold labels; '' for none.", show_default="gold")
    ] = None,
    text: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Texts; '' for none.", show_default="text")
    ] = None,
    classes: Annotated[
        str | None,
        typer.Option(
            metavar="N|A,B,…", help="How many there are, or their names.", show_default="those voted for"
        ),
    ] = None,
    metric: Annotated[Metric, typer.Option(help="What the labels should be best by.")] = Metric.ACCURACY,
    mode: ModeOption = Mode.DEFAULT,
    encoder: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A sentence encoder; '' for none.", show_default="MiniLM"),
    ] = None,
    seed: SeedOption = 0,
    save: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="Save the model here.")
    ] = None,
    model: Annotated[
        Path | None,
        typer.Option(metavar="DIR", exists=True, file_okay=False, help="Use a saved model, and fit nothing."),
    ] = None,
    track: Annotated[bool, typer.Option("--track", help="Run as a Prefect flow, and log to MLflow.")] = False,
    workspace: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Implies --track.", show_default=str(DEFAULT_WORKSPACE))
    ] = None,
) -> None:
    """Combine the votes of labelling functions into one label a row, and say how far to trust each."""
    out = out or Path(f"{file.stem}-labels{'.parquet' if file.suffix.lower() == '.parquet' else '.csv'}")
    check_table_name(out)
    if model and (metric is not Metric.ACCURACY or mode is not Mode.DEFAULT or encoder is not None or seed):
        raise typer.BadParameter(
            "a saved model keeps its own metric, mode, encoder and seed", param_hint="--model"
        )
    check_outputs(out, save, inputs=[file])
    from nutsbolts.cli.label_ending import print_labelled
    from nutsbolts.datasets.vote_files import Roles
    from nutsbolts.tasks.labelling import Request, labelled
    from nutsbolts.tasks.predictions import write_table

    options: dict[str, object] = {"metric": metric.value, "mode": mode.value, "seed": seed}
    options |= {} if encoder is None else {"encoder": encoder or None}
    request = Request(file, Roles(votes or (), gold, text, _classes(classes)), options, model)
    space = workspace or (DEFAULT_WORKSPACE if track else None)
    with replacing(out) as stream:
        if space:
            from nutsbolts.flows.server import server_starting
            from nutsbolts.tasks.workspace import Workspace

            Workspace(space).create()
            with server_starting(Workspace(space)):
                from nutsbolts.flows.label import label_flow
            with Workspace(space).telling_of_a_full_disk():
                result = label_flow(request, space)
        else:
            result = labelled(request)
        write_table(result.table, stream, out.suffix)
    if save:
        result.model.save(save)
    print_labelled(result, out, space)


def _classes(given: str | None) -> list[str] | int | None:
    from nutsbolts.labelling.fitted import MOST_CLASSES

    if given is None:
        return None
    if given.isdecimal() and 2 <= int(given) <= MOST_CLASSES:
        return int(given)
    names = [name.strip() for name in given.split(",")]
    if len({name.casefold() for name in names} - {""}) < max(len(names), 2):
        wanted = f"give a number from 2 to {MOST_CLASSES:,}, or two different names or more"
        raise typer.BadParameter(wanted, param_hint="--classes")
    return names
