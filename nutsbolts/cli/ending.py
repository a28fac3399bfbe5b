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
from nutsbolts.datasets.parsed_cases import FEWEST_KEYS, FEWEST_PARSES
from nutsbolts.flows.phase import Outcome
from nutsbolts.flows.physics import PhysicsOutcome
from nutsbolts.physics.answering.item_files import OWN
from nutsbolts.tasks.evaluate import Evaluation, Failure
from nutsbolts.tasks.problems import TEXT_PARSE
from nutsbolts.tasks.records import RATIOS
from nutsbolts.tasks.workspace import Workspace

_MOST_SKIPPED = 20
_IN_SAMPLE = "Train scores are in-sample: weights fitted to these items, on out-of-fold votes."


def plain_console() -> Console:
    """Lines are never folded, so that paths and commands can be copied."""
    return Console(markup=False, emoji=False, highlight=False, soft_wrap=True)


def print_ending(outcome: Outcome, workspace: Path) -> None:
    console = plain_console()
    _print_scores(console, list(outcome.evaluations.values()), generated=False)
    _print_trust(console, outcome)
    print_skipped(console, outcome.skipped)
    _print_places(console, workspace)


def print_physics_ending(outcome: PhysicsOutcome, workspace: Path, *, generated: bool) -> None:
    console = plain_console()
    if outcome.diagrams:
        _print_scores(console, list(outcome.diagrams.evaluations.values()), generated)
        _print_trust(console, outcome.diagrams)
    else:
        console.print("\nNo train image has a scene file, so figures are read by the bundled diagram parser.")
    if outcome.problems:
        _print_answers(console, list(outcome.problems.evaluations.values()))
        if outcome.top_up:
            console.print(
                f"Fitting needs {FEWEST_KEYS} keyed parts and {FEWEST_PARSES} parsed problems, so "
                f"{outcome.top_up} of our own problems were added.\nThe bundled model was fitted to far "
                "more, and is likely to be better than this one. --own-problems adds them all."
            )
        _print_trust(console, outcome.problems)
    print_skipped(console, outcome.skipped)
    _print_places(console, workspace)


def _print_places(console: Console, workspace: Path) -> None:
    space = Workspace(workspace)
    console.print(f"\nModel:        {workspace / space.model.name}")
    console.print(f"Predictions:  {workspace / space.predictions.name}")
    console.print(f"Dashboard:    {program()} ui{workspace_words(workspace)}")


def print_skipped(console: Console, skipped: Sequence[Skipped]) -> None:
    if skipped:
        console.print(f"\nSkipped: {len(skipped)}", style="bold")
    for each in skipped[:_MOST_SKIPPED]:
        console.print(_line(f"{each.path}: {each.reason.replace(f'{each.path}: ', '')}"))
    if len(skipped) > _MOST_SKIPPED:
        console.print(f"and {len(skipped) - _MOST_SKIPPED} more, which the dashboard lists in skipped.json")


def _print_scores(console: Console, evaluations: Sequence[Evaluation], generated: bool) -> None:
    console.print(
        f"\nScores{' on generated data' if generated else ''} ({_counts(evaluations)})", style="bold"
    )
    table = _table("stage", "precision", "recall", "F1", "Jaccard")
    for each in evaluations:
        for name in (name for name in each.scores if "/" not in name):
            table.add_row(each.split, name, *(f"{getattr(each.scores[name], r):.3f}" for r in RATIOS))
        table.add_section()
    console.print(table if table.row_count else "There are no complete labels to score against.")
    if evaluations[0].scores:
        console.print(_IN_SAMPLE)
    if generated:
        console.print("Generated scores say little of real figures. To score those, give a folder as DATA.")
    recall = {e.split: {stage: score.recall for stage, score in e.candidates.items()} for e in evaluations}
    if any(recall.values()):
        console.print("\nCandidate recall (the most that recall can be)", style="bold")
        console.print(_by_row(recall))


def _print_answers(console: Console, evaluations: Sequence[Evaluation]) -> None:
    console.print(f"\nAnswers ({_counts(evaluations)})", style="bold")
    table, parses = _table("kind", "keys", "answered", "right", "accuracy", "precision"), []
    for each in evaluations:
        for name in sorted(each.scores, key=lambda name: (name.startswith(OWN), "numeric" not in name, name)):
            score, kind = each.scores[name], name.removeprefix(OWN)
            split = each.split if kind == name else "our own"
            if kind == TEXT_PARSE:
                parses.append(f"{split} {score.f1:.3f} ({score.gold} statements)")
            else:
                counts = map(str, (score.gold, score.predicted, score.right))
                precision = f"{score.precision:.3f}" if score.predicted else "-"
                table.add_row(split, kind.replace("_", " "), *counts, f"{score.recall:.3f}", precision)
        table.add_section()
    console.print(table if table.row_count else "There are no keys to score against.")
    if parses:
        console.print(f"Text-parse F1, against model-labelled parses: {'; '.join(parses)}")
    console.print(_IN_SAMPLE)


def _counts(evaluations: Sequence[Evaluation]) -> str:
    return "; ".join(f"{each.split}: {each.labelled} of {each.items} labelled" for each in evaluations)


def _table(subject: str, *numbers: str) -> Table:
    columns = (Column(heading, justify="right") for heading in numbers)
    return Table("split", subject, *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)


def _print_trust(console: Console, outcome: Outcome) -> None:
    console.print("\nTrust (1 is always right; - cast no votes)", style="bold")
    console.print(_by_row(_trust(outcome.model.trust)))
    _print_failures(console, [failure for each in outcome.evaluations.values() for failure in each.failures])


def _print_failures(console: Console, failures: Iterable[Failure]) -> None:
    by_approximator = defaultdict(list)
    for failure in failures:
        by_approximator[failure.approximator].append(failure)
    if by_approximator:
        console.print("\nApproximators that failed, and so cast no votes", style="bold")
    for name, (first, *rest) in by_approximator.items():
        others = f" (and on {len(rest)} more)" if rest else ""
        console.print(_line(f"{name} on {first.item}{others}: {first.error}"))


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


def _line(text: str) -> str:
    """One line, in which control characters and undecodable bytes are spelt out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in " ".join(text.splitlines()))
