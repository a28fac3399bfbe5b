"""`nutsbolts train`: the flow that trains the diagram networks and the text's taggers."""

import math
import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from nutsbolts.cli.options import (
    DEFAULT_WORKSPACE,
    SeedOption,
    WorkspaceOption,
    check_data,
    program,
    workspace_words,
)


class Network(StrEnum):
    DETECTOR = "detector"
    LOCALISER = "localiser"
    READER = "reader"
    LINE = "line"
    OBJECT = "object"
    TEXT = "text"


def train(
    data: Annotated[
        Path | None,
        typer.Argument(
            exists=True,
            metavar="[DATA]",
            help="Figures and problems as for run, to use beside generated scenes and our own problems.",
        ),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    seed: SeedOption = 0,
    effort: Annotated[float, typer.Option(metavar="X", help="Multiplies the networks' steps.")] = 1.0,
    network: Annotated[
        list[Network] | None, typer.Option(help="Train only this one; may be repeated.")
    ] = None,
    pretrained: Annotated[
        bool, typer.Option(help="Start the detector from ImageNet weights, which are downloaded once.")
    ] = True,
) -> None:
    """Train the diagram networks, on a GPU if there is one, and the text's taggers."""
    if not 0 < effort < math.inf:
        raise typer.BadParameter("it must be a number above 0", param_hint="--effort")
    check_data(data)
    from nutsbolts.flows.server import server_starting
    from nutsbolts.tasks.workspace import Workspace

    space = Workspace(workspace)
    space.create(data)
    names = [name.value for name in network or ()]
    with space.reserved(), space.telling_of_a_full_disk():
        with server_starting(space):
            from nutsbolts.cli.ending import plain_console, print_skipped
            from nutsbolts.flows.train import train_flow
            from nutsbolts.physics.diagram.networks import NETWORKS_VARIABLE

        trained = train_flow(data, workspace, names, seed, effort, pretrained)
    console, where = plain_console(), workspace_words(workspace)
    print_skipped(console, trained.skipped)
    has_text, has_diagrams = Network.TEXT in (network or Network), set(network or Network) != {Network.TEXT}
    given = f" {shlex.quote(str(data))}" if data else ""
    model = f"--model {shlex.quote(str(workspace / space.model.name))}"
    lines = [
        f"\nWrote {', '.join(file.name for file in trained.files)} to {workspace / space.networks.name}.",
        "To use them in place of the bundled ones, learn their trust, then use that model:",
        f"  export {NETWORKS_VARIABLE}={shlex.quote(str(space.networks))}",
        f"  {program()} run{given}{' --own-problems' * has_text}{where}",
        *[f"  {program()} parse IMAGE --out DIR {model}"] * has_diagrams,
        *[f"  {program()} solve TEXT {model}"] * has_text,
        f"Dashboard: {program()} ui{where}",
    ]
    console.print("\n".join(lines))
