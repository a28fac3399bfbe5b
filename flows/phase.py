"""Fitting and scoring one pipeline: candidates per stage, grounding, joint learning and evaluation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rich.progress import Progress

from nutsbolts.datasets.folder import Folder, Skipped
from nutsbolts.datasets.splits import SPLITS, Split
from nutsbolts.flows.progress import counting, waiting
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.learning import Fitted, mode_named
from nutsbolts.solver.pipeline.mode import Parameters
from nutsbolts.solver.pipeline.model import Model
from nutsbolts.solver.pipeline.near_misses import warn_of
from nutsbolts.solver.pipeline.training import Training, trained_stages
from nutsbolts.tasks.candidates import train_approximators
from nutsbolts.tasks.checkpoints import Checkpoint
from nutsbolts.tasks.evaluate import Evaluation
from nutsbolts.tasks.gathering import Gathered, gather_shards
from nutsbolts.tasks.ingest import load_shard, warn_of_ignored
from nutsbolts.tasks.learning import ground_shards, learn_jointly
from nutsbolts.tasks.records import record_model, record_round, record_scores
from nutsbolts.tasks.scoring import evaluate_split
from nutsbolts.tasks.shard import sharded
from nutsbolts.tasks.tracking import Tracker
from nutsbolts.tasks.workers import HERE, Workers
from nutsbolts.tasks.workshop import Workshop


@dataclass(frozen=True)
class Outcome:
    """What a run learned and found with one pipeline. `run_id` is MLflow's."""

    run_id: str
    model: Model
    evaluations: Mapping[Split, Evaluation]
    skipped: Sequence[Skipped]


class Phase:
    """The steps go shard by shard. Each leaves a checkpoint, and is skipped if it finds its own."""

    def __init__(
        self,
        pipeline: Blueprint,
        folder: Folder,
        cache: Path,
        factors: Path,
        tracker: Tracker,
        progress: Progress,
        workers: Workers = HERE,
    ) -> None:
        self.pipeline, self.factors, self.tracker, self.progress = pipeline, factors, tracker, progress
        self.shop = Workshop(pipeline, cache, tracker.scratch, workers)
        self.shards = {split: sharded(folder.entries, split) for split in SPLITS}
        self.skipped = list(folder.skipped)
        self.ignored: set[str] = set()
        self.training = Training(pipeline)
        tracker.parameters({"pipeline": pipeline.name, "data_fingerprint": folder.fingerprint})

    def run(self, mode: str, seed: int, model: Path) -> Outcome:
        """Fit the train items, write the model to the folder `model`, and score each split."""
        if trained_stages(self.pipeline):
            self._train(seed)
        train = self._gather("train", "candidates")
        self._check(train)
        fitted, tables = self._learn(train, mode, seed)
        record_model(self.tracker, self.pipeline, fitted, model)
        evaluations = {SPLITS[0]: self._evaluate(SPLITS[0], fitted, list(zip(train, tables, strict=True)))}
        for split in SPLITS[1:]:
            if self.shards[split] and (held_out := self._gather(split, f"candidates of {split}")):
                evaluations[split] = self._evaluate(split, fitted, [(each, None) for each in held_out])
        record_scores(self.tracker, self.pipeline, list(evaluations.values()))
        warn_of_ignored(self.pipeline, self.ignored)
        return Outcome(self.tracker.run_id, Model(self.pipeline, fitted), evaluations, self.skipped)

    def _train(self, seed: int) -> None:
        """A `fit` takes all its examples at once, so here the labelled items are in memory together."""
        labelled = [entry for shard in self.shards["train"] for entry in shard.entries if entry.label_digest]
        with waiting(self.progress, f"{self.pipeline.name}: training approximators"):
            shards = sharded(labelled, "train")
            for shard in shards:
                load_shard(self.pipeline, shard)
            self.training = train_approximators(self.pipeline, self.shop.cache, shards, seed)

    def _gather(self, split: Split, description: str) -> list[Gathered]:
        """The shards that have a readable item."""
        shards = self.shards[split]
        advance = self._bar(description, len(shards))
        gathered = gather_shards(self.shop, split, shards, self.training.states_for, advance)
        for each in gathered:
            self.skipped += each.shard.skipped
            self.ignored |= each.shard.ignored
        return [each for each in gathered if each.shard.entries]

    def _check(self, train: Sequence[Gathered]) -> None:
        if not train:
            last = self.skipped[-1]
            raise ValueError(f"no train item could be read with its labels; {last.path}: {last.reason}")
        for stage, complaint in train[0].unproposed.items():
            if all(stage in each.unproposed for each in train):
                raise ValueError(complaint)
        warn_of(miss for each in train for miss in each.near_misses)

    def _learn(self, train: Sequence[Gathered], mode: str, seed: int) -> tuple[Fitted, list[Checkpoint]]:
        """The model, and each shard's factor tables."""
        evidence, advance = [each.evidence for each in train], self._bar("grounding", len(train))
        learners, tables = ground_shards(self.shop, evidence, mode, seed, self.factors, advance)
        advance = self._bar("joint learning", mode_named(mode).ROUNDS)

        def after_round(number: int, parameters: Parameters) -> None:
            record_round(self.tracker, number, parameters)
            advance(1)

        return learn_jointly(
            self.shop, tables, learners, self.training.final, mode, seed, after_round
        ), tables

    def _evaluate(
        self, split: Split, fitted: Fitted, shards: Sequence[tuple[Gathered, Checkpoint | None]]
    ) -> Evaluation:
        advance = self._bar(f"evaluation on {split}", len(shards))
        return evaluate_split(self.shop, split, fitted, shards, self.tracker, advance)

    def _bar(self, description: str, total: int) -> Callable[[float], None]:
        return counting(self.progress, f"{self.pipeline.name}: {description}", total)
