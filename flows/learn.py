"""The learning flow: ingest, candidates per stage, grounding, joint learning and evaluation."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from importlib.metadata import version
from pathlib import Path

from prefect import flow
from rich.progress import Progress

from nutsbolts.datasets.folder import Folder, Skipped
from nutsbolts.datasets.splits import SPLITS, Split
from nutsbolts.flows.progress import progress_bars
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.cache import PollCache
from nutsbolts.solver.pipeline.evidence import Evidence
from nutsbolts.solver.pipeline.learning import Fitted, mode_named
from nutsbolts.solver.pipeline.mode import Parameters
from nutsbolts.solver.pipeline.model import Model
from nutsbolts.tasks.candidates import poll_shard
from nutsbolts.tasks.evaluate import Evaluation, evaluate_shard, write_predictions
from nutsbolts.tasks.ingest import ingest, load_shard
from nutsbolts.tasks.learning import clear_factors, fit_judges, gather_shard, ground_shard, learn_jointly
from nutsbolts.tasks.records import record_model, record_round, record_scores, record_skipped
from nutsbolts.tasks.shard import Shard, sharded
from nutsbolts.tasks.tracking import Tracker, tracked
from nutsbolts.tasks.workspace import Workspace


@dataclass(frozen=True)
class Outcome:
    """What a run learned and found. `run_id` is MLflow's."""

    run_id: str
    model: Model
    evaluations: Mapping[Split, Evaluation]
    skipped: Sequence[Skipped]


@flow(name="learn", validate_parameters=False)
def learn_flow(
    pipeline: Blueprint,
    data: Path,
    workspace: Path,
    mode: str = "default",
    seed: int = 0,
    parameters: Mapping[str, str] | None = None,
) -> Outcome:
    """Fit a pipeline to the train items of a folder, and score it on each split.

    `parameters` are logged to MLflow beside the flow's own.
    """
    pipeline.check()
    mode_named(mode)
    data, space = Path(data), Workspace(Path(workspace))
    space.create(data)
    with space.reserved(), tracked(space, pipeline.name) as tracker, progress_bars() as progress:
        given = {"pipeline": pipeline.name, "data": data.resolve(), "mode": mode, "seed": seed}
        tracker.parameters({"nutsbolts": version("nutsbolts"), **given, **(parameters or {})})
        bar = progress.add_task("Ingest", total=None)
        folder = ingest(pipeline, data)
        tracker.parameters({"data_fingerprint": folder.fingerprint})
        progress.update(bar, total=1, completed=1)

        run = _Run(pipeline, folder, space, tracker, progress)
        evidence = run.gather()
        fitted, factors = run.learn(evidence, mode, seed)
        record_model(tracker, pipeline, fitted, space.model)

        evaluations = run.evaluate(fitted, factors)
        write_predictions(list(evaluations.values()), space.model, space.predictions)
        record_scores(tracker, pipeline, list(evaluations.values()))
        record_skipped(tracker, run.skipped)
    return Outcome(tracker.run_id, Model(pipeline, fitted), evaluations, run.skipped)


class _Run:
    """The steps that go shard by shard. Only one shard's items are in memory at a time."""

    def __init__(
        self, pipeline: Blueprint, folder: Folder, workspace: Workspace, tracker: Tracker, progress: Progress
    ) -> None:
        self.pipeline, self.workspace, self.tracker, self.progress = pipeline, workspace, tracker, progress
        self.cache = PollCache(pipeline, workspace.cache)
        self.shards = {split: sharded(folder.entries, split) for split in SPLITS}
        self.skipped = list(folder.skipped)

    def gather(self) -> dict[Shard, Evidence]:
        evidence = {}
        for shard in self._polled("train", "Candidates"):
            evidence[shard] = gather_shard(self.pipeline, shard)
        if not evidence:
            last = self.skipped[-1]
            raise ValueError(f"no train item could be read with its labels; {last.path}: {last.reason}")
        return evidence

    def learn(
        self, evidence: Mapping[Shard, Evidence], mode: str, seed: int
    ) -> tuple[Fitted, dict[Shard, Path]]:
        """The model, and the folder of each shard's factor tables."""
        pipeline, progress = self.pipeline, self.progress
        bar = progress.add_task("Grounding", total=1 + len(evidence))
        learners = fit_judges(pipeline, list(evidence.values()), seed)
        progress.advance(bar)
        clear_factors(self.workspace.factors)
        factors = {}
        for number, (shard, gathered) in enumerate(evidence.items()):
            factors[shard] = ground_shard(pipeline, gathered, mode, self.workspace.factors, number)
            progress.advance(bar)

        bar = progress.add_task("Joint learning", total=mode_named(mode).ROUNDS)

        def after_round(number: int, parameters: Parameters) -> None:
            record_round(self.tracker, number, parameters)
            progress.advance(bar)

        return learn_jointly(pipeline, list(factors.values()), learners, mode, after_round), factors

    def evaluate(self, fitted: Fitted, factors: Mapping[Shard, Path]) -> dict[Split, Evaluation]:
        evaluate = partial(evaluate_shard, self.pipeline, fitted, tracker=self.tracker)
        fitted_shards = self.progress.track(factors.items(), description="Evaluation on train")
        parts = {SPLITS[0]: [evaluate(shard, factors=folder) for shard, folder in fitted_shards]}
        for split in SPLITS[1:]:
            parts[split] = [evaluate(shard) for shard in self._polled(split, f"Evaluation on {split}")]
        return {split: reduce(operator.add, own) for split, own in parts.items() if own}

    def _polled(self, split: Split, description: str) -> Iterator[Shard]:
        """Each shard that has a readable item, with every stage polled. Its items last until the next."""
        shards, stages, progress = self.shards[split], self.pipeline.stages, self.progress
        total = len(stages) * sum(len(shard.entries) for shard in shards)
        bar = progress.add_task(description, total=total, visible=bool(shards))
        for shard in shards:
            load_shard(self.pipeline, shard)
            self.skipped += shard.skipped
            progress.advance(bar, len(stages) * len(shard.skipped))
            if shard.entries:
                for stage in stages:
                    poll_shard(self.pipeline, self.cache, shard, stage, partial(progress.advance, bar))
                yield shard
                shard.release()
