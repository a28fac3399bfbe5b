"""What `nutsbolts label` prints."""

from pathlib import Path

import typer

from nutsbolts.cli.options import program, workspace_words
from nutsbolts.tasks.labelling import Labelled
from nutsbolts.tasks.terminal import printable

_MOST_CLASSES = 20


def print_labelled(result: Labelled, out: Path, workspace: Path | None) -> None:
    trust = result.model.trust.rename(index=printable).rename_axis(None)
    if not trust[["correct", "incorrect"]].any(axis=None):
        trust = trust.drop(columns=["correct", "incorrect"])
    typer.echo(", ".join(f"{what}: {count:,}" for what, count in result.counts.items()))
    typer.echo(f"\n{trust.to_string(float_format='{:.3f}'.format)}\n")
    commonest = result.shares.most_common(_MOST_CLASSES)
    typer.echo(f"Rows by label: {', '.join(f'{printable(name)}={count:,}' for name, count in commonest)}")
    for name, score in result.scores.items():
        typer.echo(f"On the gold rows, {name} is {score:.3f}")
    if result.left_out:
        typer.echo(f"Not taken for votes: {', '.join(map(printable, result.left_out))}")
    typer.echo(f"Labels: {out}")
    if workspace:
        typer.echo(f"Dashboard: {program()} ui{workspace_words(workspace)}")
