"""What a run prints when it ends. Nothing here is read as markup."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Column, Table

from nutsbolts.cli.options import program, workspace_words
from nutsbolts.datasets.folder import Skipped
from nutsbolts.flows.phase import Outcome
from nutsbolts.flows.predict import Predictions
from nutsbolts.tasks.evaluate import Evaluation, Failure
from nutsbolts.tasks.records import RATIOS
from nutsbolts.tasks.terminal import one_line
from nutsbolts.tasks.workspace import Workspace

_MOST_SKIPPED = 20
IN_SAMPLE = "Train scores are in-sample: weights fitted to these items, on out-of-fold votes."


def plain_console() -> Console:
    """Lines are never folded, so that paths and commands can be copied."""
    return Console(markup=False, emoji=False, highlight=False, soft_wrap=True)


def print_ending(outcome: Outcome, workspace: Path) -> None:
    console = plain_console()
    print_scores(console, list(outcome.evaluations.values()), generated=False)
    print_trust(console, outcome)
    print_skipped(console, outcome.skipped)
    print_places(console, workspace)


def print_predicted(found: Predictions, model: str, out: Path | None, workspace: Path) -> None:
    console, space = plain_console(), Workspace(workspace)
    counts = ", ".join(f"{count:,} {status}" for status, count in found.statuses.most_common())
    values = len(found.table) - found.table["stage"].null_count
    console.print(f"\nItems: {counts}. Values accepted: {values:,}.", style="bold")
    _print_failures(console, found.failures)
    print_skipped(console, found.skipped)
    table = out or workspace / space.predicted.predictions.relative_to(space.root)
    _print_paths(console, model, table, workspace)


def print_places(console: Console, workspace: Path) -> None:
    space = Workspace(workspace)
    _print_paths(console, str(workspace / space.model.name), workspace / space.predictions.name, workspace)


def _print_paths(console: Console, model: str, predictions: Path, workspace: Path) -> None:
    console.print(f"\nModel:        {model}")
    console.print(f"Predictions:  {predictions}")
    console.print(f"Dashboard:    {program()} ui{workspace_words(workspace)}")


def print_skipped(console: Console, skipped: Sequence[Skipped]) -> None:
    if skipped:
        console.print(f"\nSkipped: {len(skipped)}", style="bold")
    for each in skipped[:_MOST_SKIPPED]:
        console.print(one_line(f"{each.path}: {each.reason.replace(f'{each.path}: ', '')}"))
    if len(skipped) > _MOST_SKIPPED:
        console.print(f"and {len(skipped) - _MOST_SKIPPED} more, which the dashboard lists in skipped.json")


def print_scores(console: Console, evaluations: Sequence[Evaluation], generated: bool) -> None:
    console.print(
        f"\nScores{' on generated data' if generated else ''} ({labelled_counts(evaluations)})", style="bold"
    )
    table = split_table("stage", "precision", "recall", "F1", "Jaccard")
    for each in evaluations:
        for name in (name for name in each.scores if "/" not in name):
            table.add_row(each.split, name, *(f"{getattr(each.scores[name], r):.3f}" for r in RATIOS))
        table.add_section()
    console.print(table if table.row_count else "There are no complete labels to score against.")
    if evaluations[0].scores:
        console.print(IN_SAMPLE)
    if generated:
        console.print("Generated scores say little of real figures. To score those, give a folder as DATA.")
    recall = {e.split: {stage: score.recall for stage, score in e.candidates.items()} for e in evaluations}
    if any(recall.values()):
        console.print("\nCandidate recall (the most that recall can be)", style="bold")
        console.print(_by_row(recall))


def labelled_counts(evaluations: Sequence[Evaluation]) -> str:
    return "; ".join(f"{each.split}: {each.labelled} of {each.items} labelled" for each in evaluations)


def split_table(subject: str, *numbers: str) -> Table:
    columns = (Column(heading, justify="right") for heading in numbers)
    return Table("split", subject, *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)


def print_trust(console: Console, outcome: Outcome) -> None:
    console.print("\nTrust (1 is always right, 0.5 is chance; - cast no votes)", style="bold")
    console.print(_by_row(_trust(outcome.model.trust)))
    _print_failures(console, [failure for each in outcome.evaluations.values() for failure in each.failures])


def _print_failures(console: Console, failures: Iterable[Failure]) -> None:
    """A line for each approximator that failed, and for each status other than ok, with a case or two."""
    grouped = defaultdict(list)
    for failure in failures:
        grouped[failure.approximator].append(failure)
    for title, is_voter in (("Approximators that failed, and so cast no votes", True), ("Not ok", False)):
        if own := {name: cases for name, cases in grouped.items() if ("/" in name) == is_voter}:
            console.print(f"\n{title}", style="bold")
        for name, (first, *rest) in own.items():
            count = f"{len(rest) + 1:,} items, first on" if rest else "1 item,"
            console.print(one_line(f"{name} on {count} {first.item}: {first.error}"))
            if rest and rest[-1].error != first.error:
                console.print(one_line(f"  last on {rest[-1].item}: {rest[-1].error}"))


def _trust(table: pd.DataFrame) -> dict[str, dict[str, float]]:
    """By stage, the most trusted first."""
    return {
        str(stage): dict(own.droplevel("stage").sort_values(ascending=False, kind="stable"))
        for stage, own in table["trust"].groupby(level="stage", sort=False)
    }


def _by_row(rows: Mapping[Any, Mapping[str, float]]) -> Table:
    """A row of named numbers for each key. A row folds between its pairs."""
    table = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for key, numbers in rows.items():
        pairs = (f"{name}={'-' if pd.isna(x) else f'{x:.2f}'}" for name, x in numbers.items())
        if numbers:
            table.add_row(key, "  ".join(pairs))
    return table
