"""`nutsbolts psl`: run a model of Java PSL's."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class MethodName(StrEnum):
    DESCENT = "descent"
    ADMM = "admm"
    CVXPY = "cvxpy"


class LearnerName(StrEnum):
    MAP_LOSS = "map-loss"
    PSEUDOLIKELIHOOD = "pseudolikelihood"
    PERCEPTRON = "perceptron"
    LARGE_MARGIN = "large-margin"


def psl(
    model: Annotated[
        Path,
        typer.Argument(metavar="MODEL.json", exists=True, dir_okay=False, help="Java PSL's runtime file."),
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            file_okay=False,
            help="The folder for <PREDICATE>.txt and report.json.",
            show_default="print the values",
        ),
    ] = None,
    learn: Annotated[
        bool | None, typer.Option(help="Learn the weights first.", show_default="as the model says")
    ] = None,
    learner: Annotated[
        LearnerName | None, typer.Option(help="How to learn. Implies --learn.", show_default="map-loss")
    ] = None,
    method: Annotated[MethodName | None, typer.Option(help="How to infer.", show_default="descent")] = None,
    tolerance: Annotated[
        float | None,
        typer.Option(metavar="X", help="Of the relative gap, and of hard rules.", show_default="1e-5"),
    ] = None,
    max_ground_rules: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Refuse a larger grounding.", show_default="30000000"),
    ] = None,
    threads: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="For inference.", show_default="one per core")
    ] = None,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Only print how many ground rules there would be.")
    ] = False,
    explain: Annotated[
        list[str] | None,
        typer.Option(metavar="ATOM", help="Print the ground rules that pull on, say, \"Knows('a', 'b')\"."),
    ] = None,
) -> None:
    """Run a probabilistic soft logic model."""
    if learner and learn is False:
        raise typer.BadParameter("--learner and --no-learn contradict each other")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin, and nothing here needs them.
    from nutsbolts.cli.psl_job import Job

    given = {"method": method and method.value, "tolerance": tolerance}
    given |= {"max_ground_rules": max_ground_rules, "threads": threads}
    job = Job(model, {k: v for k, v in given.items() if v is not None}, learn, learner and learner.value)
    if estimate:
        job.print_estimates()
    else:
        job.run(out, explain or [])
