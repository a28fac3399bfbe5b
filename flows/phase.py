"""Fitting and scoring one pipeline: candidates per stage, grounding, joint learning and evaluation."""

import operator
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from pathlib import Path

from rich.progress import Progress

from nutsbolts.datasets.folder import Folder, Skipped
from nutsbolts.datasets.splits import SPLITS, Split
from nutsbolts.flows.polling import polled_shards
from nutsbolts.flows.progress import waiting
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.cache import PollCache
from nutsbolts.solver.pipeline.evidence import Evidence
from nutsbolts.solver.pipeline.learning import Fitted, mode_named
from nutsbolts.solver.pipeline.mode import Parameters
from nutsbolts.solver.pipeline.model import Model
from nutsbolts.solver.pipeline.near_misses import warn_of_near_misses
from nutsbolts.solver.pipeline.polling import check_proposed
from nutsbolts.solver.pipeline.training import Training, trained_stages
from nutsbolts.tasks.candidates import train_approximators
from nutsbolts.tasks.evaluate import Evaluation, evaluate_shard
from nutsbolts.tasks.ingest import load_shard
from nutsbolts.tasks.learning import fit_judges, gather_shard, ground_shard, learn_jointly
from nutsbolts.tasks.records import record_model, record_round, record_scores
from nutsbolts.tasks.shard import Shard, sharded
from nutsbolts.tasks.tracking import Tracker


@dataclass(frozen=True)
class Outcome:
    """What a run learned and found with one pipeline. `run_id` is MLflow's."""

    run_id: str
    model: Model
    evaluations: Mapping[Split, Evaluation]
    skipped: Sequence[Skipped]


class Phase:
    """The steps go shard by shard. Only one shard's items are in memory at a time."""

    def __init__(
        self,
        pipeline: Blueprint,
        folder: Folder,
        cache: Path,
        factors: Path,
        tracker: Tracker,
        progress: Progress,
    ) -> None:
        self.pipeline, self.factors, self.tracker, self.progress = pipeline, factors, tracker, progress
        self.cache = PollCache(pipeline, cache)
        self.shards = {split: sharded(folder.entries, split) for split in SPLITS}
        self.skipped = list(folder.skipped)
        self.training = Training(pipeline)
        tracker.parameters({"pipeline": pipeline.name, "data_fingerprint": folder.fingerprint})

    def run(self, mode: str, seed: int, model: Path) -> Outcome:
        """Fit the train items, write the model to the folder `model`, and score each split."""
        if trained_stages(self.pipeline):
            self._train(seed)
        fitted, factors = self._learn(self._gather(), mode, seed)
        record_model(self.tracker, self.pipeline, fitted, model)
        evaluations = self._evaluate(fitted, factors)
        record_scores(self.tracker, self.pipeline, list(evaluations.values()))
        if ignored := {name for own in self.shards.values() for shard in own for name in shard.ignored}:
            stages = list(self.pipeline.stages)
            warnings.warn(f"labels for {sorted(ignored)} were ignored: the stages are {stages}", stacklevel=1)
        return Outcome(self.tracker.run_id, Model(self.pipeline, fitted), evaluations, self.skipped)

    def _train(self, seed: int) -> None:
        """A `fit` takes all its examples at once, so here the labelled items are in memory together."""
        labelled = [entry for shard in self.shards["train"] for entry in shard.entries if entry.label_digest]
        with waiting(self.progress, f"{self.pipeline.name}: training approximators"):
            shards = sharded(labelled, "train")
            for shard in shards:
                load_shard(self.pipeline, shard)
            self.training = train_approximators(self.pipeline, self.cache, shards, seed)

    def _gather(self) -> dict[Shard, Evidence]:
        evidence = {}
        for shard in self._polled("train", "candidates"):
            evidence[shard] = gather_shard(self.pipeline, shard)
        if not evidence:
            last = self.skipped[-1]
            raise ValueError(f"no train item could be read with its labels; {last.path}: {last.reason}")
        check_proposed(self.pipeline, [polls for shard in evidence for polls in shard.polls.values()])
        labelled = [(shard.polls[i], labels) for shard in evidence for i, labels in shard.labels.items()]
        warn_of_near_misses(self.pipeline, labelled)
        return evidence

    def _learn(
        self, evidence: Mapping[Shard, Evidence], mode: str, seed: int
    ) -> tuple[Fitted, dict[Shard, Path]]:
        """The model, and the folder of each shard's factor tables."""
        pipeline, progress = self.pipeline, self.progress
        bar = progress.add_task(f"{pipeline.name}: grounding", total=1 + len(evidence))
        learners = fit_judges(pipeline, list(evidence.values()), seed)
        progress.advance(bar)
        factors = {}
        for number, (shard, gathered) in enumerate(evidence.items()):
            factors[shard] = ground_shard(pipeline, gathered, mode, self.factors, number)
            progress.advance(bar)

        bar = progress.add_task(f"{pipeline.name}: joint learning", total=mode_named(mode).ROUNDS)

        def after_round(number: int, parameters: Parameters) -> None:
            record_round(self.tracker, number, parameters)
            progress.advance(bar)

        folders, states = list(factors.values()), self.training.final
        return learn_jointly(pipeline, folders, learners, states, mode, after_round), factors

    def _evaluate(self, fitted: Fitted, factors: Mapping[Shard, Path]) -> dict[Split, Evaluation]:
        evaluate = partial(evaluate_shard, self.pipeline, fitted, tracker=self.tracker)
        fitted_shards = self.progress.track(
            factors.items(), description=f"{self.pipeline.name}: evaluation on train"
        )
        parts = {SPLITS[0]: [evaluate(shard, factors=folder) for shard, folder in fitted_shards]}
        for split in SPLITS[1:]:
            parts[split] = [evaluate(shard) for shard in self._polled(split, f"evaluation on {split}")]
        return {split: reduce(operator.add, own) for split, own in parts.items() if own}

    def _polled(self, split: Split, description: str) -> Iterator[Shard]:
        shards, states_for = self.shards[split], self.training.states_for
        yield from polled_shards(self.pipeline, self.cache, shards, states_for, self.progress, description)
        self.skipped += [each for shard in shards for each in shard.skipped]
