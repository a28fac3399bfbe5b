"""Registering a newly fitted model, and deciding whether it becomes the champion."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib.metadata import version as release
from pathlib import Path
from statistics import fmean

import pandas as pd
from mlflow.entities.model_registry import ModelVersion
from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.datasets.splits import Split
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.fingerprint import fingerprint, own_packages
from nutsbolts.solver.pipeline.model import Model
from nutsbolts.solver.pipeline.scores import Score
from nutsbolts.tasks.evaluate import Evaluation, Failure
from nutsbolts.tasks.markdown import literal
from nutsbolts.tasks.registry import CHAMPION, Registry
from nutsbolts.tasks.review import headline
from nutsbolts.tasks.store import safe_name
from nutsbolts.tasks.tracking import Tracker

SHARP_FALL = 0.1
"""Of trust, on whose scale 0.5 is chance."""

_ROUNDING = 1e-9
_DIGITS = 8
_MOST_NAMED = 3
_EVIDENCE = "evidence"

Rescore = Callable[[str, Path], Mapping[str, Score]]
"""Given a phase's part and a model's folder: that model's scores on today's dev items."""


@dataclass(frozen=True)
class Contender:
    """One phase of a new model. `part` is its subfolder, and is empty for the first or only phase.

    `yardstick` is the `scoring_digest` of a user's pipeline. The release stands for that of a built-in one.
    """

    part: str
    model: Model
    evaluations: Mapping[Split, Evaluation]
    yardstick: str = ""

    @property
    def prefix(self) -> str:
        return f"{self.part}/" if self.part else ""

    @property
    def score(self) -> float | None:
        return dev_score(self.evaluations["dev"].scores) if "dev" in self.evaluations else None

    @property
    def score_tag(self) -> str:
        """It stands for the dev items and how they are scored, so scores under one tag can be compared."""
        dev = self.evaluations["dev"]
        facts = dev.fingerprint, sorted(headline(dev.scores)), self.yardstick, release("nutsbolts")
        return f"{self.prefix}dev_f1/{_digest(facts)}"

    @property
    def failed(self) -> list[Failure]:
        """Those of approximators, and not the bad statuses of items."""
        return [f for each in self.evaluations.values() for f in each.failures if "/" in f.approximator]

    def trust(self) -> dict[str, float]:
        """By `stage/approximator`. It is NaN where no votes were cast."""
        trust = self.model.trust["trust"]
        return {"/".join(voter): value for voter, value in zip(trust.index, trust, strict=True)}


@dataclass(frozen=True)
class Verdict:
    """What became of a run's model. `reason` and each of `flags` are sentences in Markdown."""

    version: int
    is_champion: bool
    reason: str
    flags: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join([self.reason, *self.flags])


def dev_score(scores: Mapping[str, Score]) -> float | None:
    """The mean F1 of the stages that have a true value.

    >>> dev_score({"line": Score(1, 1, 1), "arrow": Score(1, 2, 2), "label": Score(), "a/b": Score(0, 9)})
    0.75
    """
    own = [score.f1 for score in headline(scores).values() if score.gold]
    return fmean(own) if own else None


def scoring_digest(pipeline: Blueprint) -> str:
    """Of the code that decides which predictions are right."""
    matching = [(name, stage.same, stage.match, stage.value_type) for name, stage in pipeline.stages.items()]
    return fingerprint((pipeline.score, pipeline.load_labels, matching), own_packages(pipeline))


@task(cache_policy=NO_CACHE)
def register(registry: Registry, tracker: Tracker, phases: list[Contender], rescore: Rescore) -> Verdict:
    """Add the run's model as a version, unless it repeats the last, and move the alias if it is earned."""
    latest, champion = registry.latest(), registry.aliased(CHAMPION)
    evidence = _evidence(phases)
    if latest and latest.tags.get(_EVIDENCE) == evidence:
        is_champion = bool(champion and champion.version == latest.version)
        standing = "the champion" if is_champion else "not the champion"
        reason = f"The model is the same as version {latest.version}, which is {standing}."
        return Verdict(int(latest.version), is_champion, reason)

    before = registry.metrics(baseline) if (baseline := champion or latest) else {}
    flags = tuple(_falls(phases, before, baseline.version)) if baseline else ()
    if objection := _unfit(phases, before if champion else {}):
        wins, why = False, objection
    elif champion:
        wins, why = _compared(registry, champion, phases, rescore)
    else:
        wins, why = True, "it is the first with a dev score and no approximator down"
    outcome = "became the champion" if wins else "did not become the champion"
    version = registry.add(tracker, "\n\n".join([f"{'Won' if wins else 'Lost'}: {why}.", *flags]))
    registry.tag(version, {phase.score_tag: phase.score for phase in phases if phase.score is not None})
    registry.tag(version, {"trust_fell": len(flags)} if flags else {})
    if wins:
        registry.crown(version)
    registry.tag(version, {_EVIDENCE: evidence})  # Last, so that an interrupted run is judged again.
    return Verdict(int(version.version), wins, f"Version {version.version} {outcome}: {why}.", flags)


def _unfit(phases: list[Contender], champions: Mapping[str, float]) -> str | None:
    """What bars a model, whatever it scores. `champions` are the metrics of the champion's run."""
    for phase in phases:
        if failed := phase.failed:
            name, item, error = map(literal, failed[0])
            count = sum(each.approximator == failed[0].approximator for each in failed)
            return f"{name} was down for {count:,} of the items, first {item}: {error}"
        silent = [
            literal(name)
            for name, trust in phase.trust().items()
            if pd.isna(trust) and _trust_metric(phase, name) in champions
        ]
        if silent:
            return f"{', '.join(silent[:_MOST_NAMED])} cast no votes, but did when the champion was fitted"
        if phase.score is None:
            return f"it has no dev score; label some {phase.part or 'item'}s in a folder named dev"
    fitted = {name.removesuffix("items/train") for name in champions if name.endswith("items/train")}
    if lost := fitted - {phase.prefix for phase in phases}:
        return f"the champion was fitted to {'diagrams' if '' in lost else 'problems'} too, and it was not"
    return None


def _compared(
    registry: Registry, champion: ModelVersion, phases: list[Contender], rescore: Rescore
) -> tuple[bool, str]:
    """The champion is scored anew, since it runs on today's code. If it can't run, its last score stands."""
    wins, clauses = True, []
    for phase in phases:
        try:
            theirs = _rescored(registry, champion, phase.part, rescore)
        except ValueError as error:
            if phase.score_tag not in champion.tags:
                fault = f"version {champion.version} can't be scored on today's dev items: {literal(error)}"
                return False, f"{fault}; to replace it, move the alias in MLflow"
            theirs = float(champion.tags[phase.score_tag])
        registry.tag(champion, {phase.score_tag: theirs})
        ours = phase.score or 0.0
        wins &= ours >= theirs - _ROUNDING
        subject = f"on {phase.part}s its" if phase.part else "its"
        clauses.append(f"{subject} dev F1 is {ours:.4f}, and version {champion.version} has {theirs:.4f}")
    return wins, f"{'; '.join(clauses)} on the same items"


def _rescored(registry: Registry, version: ModelVersion, part: str, rescore: Rescore) -> float:
    """Raises ValueError if its files are gone, or it can't run."""
    with registry.files(version) as folder:
        try:
            return dev_score(rescore(part, folder)) or 0.0
        except ValueError as error:
            raise ValueError(str(error).replace(str(folder), "it")) from error


def _falls(phases: list[Contender], before: Mapping[str, float], version: str) -> Iterator[str]:
    for phase in phases:
        for name, trust in phase.trust().items():
            if (was := before.get(_trust_metric(phase, name), 0.0)) - trust >= SHARP_FALL:
                fall = f"from {was:.2f} in version {version} to {trust:.2f}"
                yield f"Trust in {literal(name)} fell sharply, {fall}."


def _trust_metric(phase: Contender, name: str) -> str:
    return safe_name(f"{phase.prefix}trust/{name}")


def _evidence(phases: list[Contender]) -> str:
    """A digest of all that a verdict rests on, but for the champion."""
    dev = [(phase.score_tag, phase.score) for phase in phases if phase.score is not None]
    return _digest([dev, [(phase.model.version, sorted(f[:2] for f in phase.failed)) for phase in phases]])


def _digest(facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:_DIGITS]
