"""A run's description: what a newcomer reads first, in both dashboards."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePosixPath

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.tasks.evaluate import LABEL_NEXT, WORST, Evaluation, Failure, gallery
from nutsbolts.tasks.flow_page import UNFOLD
from nutsbolts.tasks.markdown import literal, table
from nutsbolts.tasks.review import MOST_DRAWN, Ranked, headline
from nutsbolts.tasks.tracking import Tracker
from nutsbolts.tasks.trust_chart import WIDEST, trust_chart

_MOST_ROWS = 5
_SHOWN_IN_PLACE = 2


def describe_learning(tracker: Tracker, pipeline: Blueprint, evaluations: Sequence[Evaluation]) -> None:
    """Log the pictures and tables of one fitted pipeline, and the description that leads to them."""
    if UNFOLD not in tracker.description():  # MLflow shows only its first lines.
        tracker.note(UNFOLD, first=True)
    tracker.note(
        f"### Scores of {literal(pipeline.name)}",
        *_scores(evaluations),
        *_trust(tracker, pipeline),
        *_worst(tracker, evaluations),
        *_label_next(tracker, evaluations),
    )


def describe_failures(tracker: Tracker, failures: Sequence[Failure]) -> None:
    counts = Counter(failure.approximator for failure in failures)
    first = {failure.approximator: failure for failure in reversed(failures)}
    rows = [
        (literal(name), count, literal(first[name].item), literal(first[name].error))
        for name, count in counts.most_common(_MOST_ROWS)
    ]
    if rows:
        tracker.note(
            "#### Failures",
            f"An approximator casts no votes where it fails. [Full list]({tracker.link('failures.json')})",
            table(("Approximator or status", "Items", "First on", "Error"), rows),
        )


def _scores(evaluations: Sequence[Evaluation]) -> Iterator[str]:
    names = dict.fromkeys(name for each in evaluations for name in headline(each.scores))
    if not names:
        yield "There are no complete labels to score against."
        return
    yield "F1 by stage, where 1 is perfect. Train items were fitted, so go by the dev score."
    headings = (f"{each.split} ({each.labelled:,} of {each.items:,} labelled)" for each in evaluations)
    rows = (
        (literal(name), *(f"{e.scores[name].f1:.3f}" if name in e.scores else "" for e in evaluations))
        for name in names
    )
    yield table(("Stage", *headings), rows)


def _trust(tracker: Tracker, pipeline: Blueprint) -> Iterator[str]:
    stages: dict[str, dict[str, list[float]]] = defaultdict(dict)
    for stage, voter in pipeline.voters():
        if curve := tracker.history(f"trust/{stage}/{voter.name}"):
            stages[stage][voter.name] = curve
    if not stages:
        return
    picture = tracker.image(trust_chart(stages), "trust_curves")
    yield "#### Trust"
    yield (
        "How far each approximator (a tool, rule or model) can be trusted: 1 is always right, 0.5 is chance. "
        f"[Curves]({tracker.link('trust_curves.png')}), [table]({tracker.link('trust.json')})"
    )
    yield f"![Trust curves]({picture})"


def _worst(tracker: Tracker, evaluations: Sequence[Evaluation]) -> Iterator[str]:
    """Of dev if it has labels, and else of train. Nobody should tune a pipeline to its test items."""
    scored = {each.split: each for each in evaluations if each.scores}
    if not (chosen := scored.get("dev") or scored.get("train")):
        return
    yield f"#### Worst {chosen.split} items"
    if not chosen.worst:
        yield "Every labelled one is right."
        return
    rows = [(each.item, round(1 - each.need, 3), each.stage) for each in chosen.worst]
    yield from _listing(tracker, WORST, chosen, chosen.worst, ("Item", "F1", "Most mistakes in"), rows)


def _label_next(tracker: Tracker, evaluations: Sequence[Evaluation]) -> Iterator[str]:
    for train in (each for each in evaluations if each.split == "train" and each.doubtful):
        yield "#### Label these next"
        yield "The unlabelled train items that the model is least sure of. Doubt is from 0 to 1."
        rows = [(each.item, round(each.need, 3), each.stage) for each in train.doubtful]
        yield from _listing(
            tracker, LABEL_NEXT, train, train.doubtful, ("Item", "Doubt", "Most doubt in"), rows
        )


def _listing(
    tracker: Tracker,
    name: str,
    evaluation: Evaluation,
    items: Sequence[Ranked],
    headings: Sequence[str],
    rows: Sequence[tuple[str, float, str]],
) -> Iterator[str]:
    """Log `<name>.json` and the pictures in `<name>/`, and show the first of each."""
    tracker.table(name, headings, rows)
    drawn = gallery(tracker, name, evaluation.split)
    pictures = {each.item: picture for each in items[:MOST_DRAWN] if (picture := drawn.picture(each))}
    for number, (item, picture) in enumerate(pictures.items(), start=1):
        tracker.image(picture, name, f"{number}-{PurePosixPath(item).stem}")
    yield table(
        headings, ((literal(item), f"{x:.2f}", literal(stage)) for item, x, stage in rows[:_MOST_ROWS])
    )
    more = f", [pictures]({tracker.link(name)})" if pictures else ""
    yield f"[Longer list]({tracker.link(f'{name}.json')}){more}"
    for number, (item, picture) in enumerate(islice(pictures.items(), _SHOWN_IN_PLACE), start=1):
        picture.thumbnail((WIDEST, WIDEST))
        address = tracker.image(picture, "previews", f"{name}-{number}")
        yield f"![Prediction]({address})<br>Above: what the model found in {literal(item)}."
