"""Setting up what an ablation studies: its items, their polls, and for diagrams a detector and problems."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path

from nutsbolts.ablations.bench import Poller
from nutsbolts.ablations.study import QUICK, Items, Sizes, Study
from nutsbolts.ablations.trials import Shown
from nutsbolts.datasets.corpus import Case
from nutsbolts.datasets.folder import Entry, Skipped
from nutsbolts.flows.learn import Run
from nutsbolts.flows.progress import waiting
from nutsbolts.solver.pipeline.approximator import Role
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.polling import Polls
from nutsbolts.tasks.ablating import poll_items, read_items
from nutsbolts.tasks.ingest import ingest
from nutsbolts.tasks.problems import ingest_figures, ingest_problems
from nutsbolts.tasks.workers import Workers

FOLDER = "ablations"
_SAMPLE = 48, 24  # train and dev figures, of which 36 and 24 are labelled
_QUICK_SAMPLE = 4, 2
_FEWEST_LABELLED = 2  # One to fit, and one to score.
_QUICK_ITEMS = 8  # of each split, labelled and not


class Studies:
    """`failures` counts the items on which each approximator has failed so far."""

    def __init__(
        self,
        run: Run,
        workers: Workers,
        data: Path | None,
        pipeline: Blueprint | None,
        seed: int,
        quick: bool,
    ) -> None:
        self._run, self._data, self._pipeline, self._seed, self._quick = run, data, pipeline, seed, quick
        self._workers = workers
        self.skipped: list[Skipped] = []
        self.failures: Counter[str] = Counter()

    @cached_property
    def study(self) -> Study:
        with waiting(self._run.progress, "Ingest"):
            study = self._of_own(self._pipeline) if self._pipeline else self._of_diagrams()
        if (count := len(study.items.labelled.train)) < _FEWEST_LABELLED:
            raise ValueError(
                f"an ablation needs {_FEWEST_LABELLED} labelled train items, and {self._data} has {count}"
            )
        return study

    def _of_own(self, pipeline: Blueprint) -> Study:
        if self._data is None:
            raise ValueError("a pipeline of your own needs a folder of its items")
        pipeline.check()
        folder = ingest(pipeline, self._data, self._run.workspace.cache)
        self.skipped += folder.skipped
        items = read_items(
            pipeline, _first_few(folder.entries) if self._quick else folder.entries, self.skipped
        )
        return Study(pipeline, items, Sizes(2, (2,), (0,), 1) if self._quick else Sizes(), self._poller)

    def _of_diagrams(self) -> Study:
        from nutsbolts.physics.diagram.pipeline import diagram_pipeline

        pipeline, sizes = diagram_pipeline(), QUICK if self._quick else Sizes()
        for stage, voter in pipeline.voters():
            if self._quick and voter.role is Role.LEARNER:
                pipeline.stages[stage].remove(voter.name)
        if self._data is None:
            return Study(pipeline, self._generated, sizes, self._poller)
        corpus = ingest_problems(self._data)
        folder = ingest_figures(
            pipeline, self._data, corpus, unlabelled=True, cache=self._run.workspace.cache
        )
        self.skipped += folder.skipped
        cases = [case for case in corpus.cases if _is_keyed_with_figures(case)]
        items = read_items(pipeline, folder.entries, self.skipped)
        return Study(
            pipeline, items, sizes, self._poller, self._without_labels, lambda: self._generated, cases
        )

    @cached_property
    def _generated(self) -> Items:
        from nutsbolts.datasets.sample import write_sample
        from nutsbolts.physics.diagram.pipeline import diagram_pipeline

        train, dev = _QUICK_SAMPLE if self._quick else _SAMPLE
        pipeline, folder = (
            diagram_pipeline(),
            self._run.workspace.generated / f"seed-{self._seed}-of-{train + dev}",
        )
        write_sample(folder, self._seed, train, dev)
        return read_items(pipeline, ingest(pipeline, folder).entries, self.skipped)

    def _without_labels(self) -> Blueprint:
        """The detector is trained once for a workspace, whatever the seed."""
        from nutsbolts.ablations.networks import with_detector
        from nutsbolts.physics.diagram.detector import WEIGHTS
        from nutsbolts.physics.diagram.detector.training import train_without_labels
        from nutsbolts.tasks.training import Figures, train_network

        run = self._run
        weights = run.workspace.root / FOLDER / WEIGHTS
        if not weights.is_file():
            with waiting(run.progress, "Training a detector on generated figures alone"):
                log = lambda name, value, step: run.tracker.metrics({name: value}, step)  # noqa: E731
                train_network(train_without_labels, Figures(), run.draft.networks, 0, 1.0, log)
            weights.parent.mkdir(exist_ok=True)
            (run.draft.networks / WEIGHTS).replace(weights)
        return with_detector(weights.resolve())

    def _poller(self, pipeline: Blueprint, items: Items) -> Poller:
        def poll(shown: Shown, seed: int) -> Mapping[str, Polls]:
            progress = self._run.progress
            bar = progress.add_task(f"{pipeline.name}: candidates", total=len(items.entries))
            advance = partial(progress.advance, bar)
            cache = self._run.workspace.cache
            polls = poll_items(pipeline, items, cache, shown, seed, self._workers, advance)
            progress.remove_task(bar)
            failed = (f"{s}/{name}" for own in polls.values() for s in own for name in own[s].failures)
            self.failures |= Counter(failed)
            return polls

        return poll


def _is_keyed_with_figures(case: Case) -> bool:
    figures = case.problem.figures
    return bool(case.truth.answers and figures) and all(figure.is_file() for figure in figures)


def _first_few(entries: Sequence[Entry]) -> list[Entry]:
    seen, few = Counter[tuple[str, bool]](), []
    for entry in entries:
        seen[group := (entry.split, entry.label_digest is None)] += 1
        few += [entry] * (seen[group] <= _QUICK_ITEMS)
    return few
