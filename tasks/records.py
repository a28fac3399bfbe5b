"""What a run records in MLflow, and under which names."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.datasets.folder import Skipped
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.knowledge import Source, Weight
from nutsbolts.solver.pipeline.learning import Fitted
from nutsbolts.solver.pipeline.mode import Parameters
from nutsbolts.solver.pipeline.storage import write_model
from nutsbolts.tasks.evaluate import Evaluation, Failure
from nutsbolts.tasks.summary import describe_failures, describe_learning
from nutsbolts.tasks.tracking import Tracker

RATIOS = ("precision", "recall", "f1", "jaccard")


def record_round(tracker: Tracker, number: int, parameters: Parameters) -> None:
    """Trust and rule weights after one round of learning."""
    metrics: dict[str, float | None] = {}
    for (stage, name), trust in parameters.trust.items():
        sides = {"trust": trust.overall, "trust_yes": trust.yes, "trust_no": trust.no}
        metrics |= {f"{side}/{stage}/{name}": value for side, value in sides.items()}
    for weight, value in parameters.weights.items():
        if weight.source in (Source.RULE, Source.PAPER):
            metrics["/".join(filter(None, ["weight", weight.stage, weight.name.replace("/", "÷")]))] = value
    tracker.metrics(metrics, step=number)


@task(cache_policy=NO_CACHE)
def record_model(tracker: Tracker, pipeline: Blueprint, fitted: Fitted, folder: Path) -> None:
    """Save the model, and log tables of its trust and weights."""
    write_model(folder, pipeline, fitted)
    trust, weights = fitted.parameters.trust, fitted.parameters.weights
    columns = "stage", "approximator", "trust", "yes", "no", "agreement", "votes"
    tracker.table("trust", columns, ((*voter, *values) for voter, values in trust.items()))
    learned = {w: value for w, value in weights.items() if w.source not in (Source.ANCHOR, Source.CONSTRAINT)}
    rules_first = sorted(learned, key=lambda weight: weight.source is not Source.RULE)
    tracker.table("weights", (*Weight._fields, "weight"), ((*map(str, w), learned[w]) for w in rules_first))


@task(cache_policy=NO_CACHE)
def record_scores(tracker: Tracker, pipeline: Blueprint, evaluations: Sequence[Evaluation]) -> None:
    """The scores of each split, and how often each approximator failed."""
    metrics: dict[str, float] = {}
    for evaluation in evaluations:
        split = evaluation.split
        metrics |= {f"items/{split}": evaluation.items, f"labelled/{split}": evaluation.labelled}
        for name, score in evaluation.scores.items():
            metrics |= {f"{split}/{name}/{ratio}": getattr(score, ratio) for ratio in RATIOS}
        for stage, score in evaluation.candidates.items():
            metrics[f"{split}/{stage}/candidate_recall"] = score.recall
    tracker.metrics(metrics)
    describe_learning(tracker, pipeline, evaluations)
    record_failures(tracker, pipeline, [failure for each in evaluations for failure in each.failures])


def record_failures(tracker: Tracker, pipeline: Blueprint, failures: Sequence[Failure]) -> None:
    """On how many items each approximator failed, and on how many of those it ran out of time."""
    failed = Counter(failure.approximator for failure in failures)
    late = Counter(f.approximator for f in failures if f.error.startswith(TimeoutError.__name__))
    voters = [f"{stage}/{voter.name}" for stage, voter in pipeline.voters()]
    timeouts = {f"timeouts/{voter}": count for voter, count in late.items()}
    tracker.metrics({f"failures/{voter}": failed[voter] for voter in voters} | timeouts)
    tracker.table("failures", Failure._fields, failures)
    describe_failures(tracker, failures)


def record_skipped(tracker: Tracker, skipped: Sequence[Skipped]) -> None:
    tracker.metrics({"skipped": len(skipped)})
    tracker.table("skipped", ("path", "reason"), ((str(each.path), each.reason) for each in skipped))
    if skipped:
        tracker.note(
            f"Files or rows skipped: {len(skipped):,}. [Which, and why]({tracker.link('skipped.json')})"
        )
