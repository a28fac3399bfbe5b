"""What a physics run prints when it ends."""

from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from nutsbolts.cli.ending import (
    IN_SAMPLE,
    labelled_counts,
    plain_console,
    print_places,
    print_scores,
    print_skipped,
    print_trust,
    split_table,
)
from nutsbolts.datasets.parsed_cases import FEWEST_KEYS, FEWEST_PARSES
from nutsbolts.flows.physics import PhysicsOutcome
from nutsbolts.physics.answering.item_files import OWN
from nutsbolts.tasks.evaluate import Evaluation
from nutsbolts.tasks.problems import TEXT_PARSE


def print_physics_ending(outcome: PhysicsOutcome, workspace: Path, *, generated: bool) -> None:
    console = plain_console()
    if outcome.diagrams:
        print_scores(console, list(outcome.diagrams.evaluations.values()), generated)
        print_trust(console, outcome.diagrams)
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
        print_trust(console, outcome.problems)
    print_skipped(console, outcome.skipped)
    print_places(console, workspace)


def _print_answers(console: Console, evaluations: Sequence[Evaluation]) -> None:
    console.print(f"\nAnswers ({labelled_counts(evaluations)})", style="bold")
    table, parses = split_table("kind", "keys", "answered", "right", "accuracy", "precision"), []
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
    console.print(IN_SAMPLE)
