"""The learning flow for physics: the diagram phase, then the text, reconciliation and answering phases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from prefect import flow

from nutsbolts.datasets.corpus import Corpus
from nutsbolts.datasets.folder import Skipped
from nutsbolts.flows.learn import Run, learning_run
from nutsbolts.flows.phase import Outcome, Phase
from nutsbolts.flows.progress import waiting
from nutsbolts.physics.answering.pipeline import problem_pipeline
from nutsbolts.physics.diagram.parser import DiagramParser
from nutsbolts.solver.pipeline.pipeline import Pipeline
from nutsbolts.tasks.evaluate import write_predictions
from nutsbolts.tasks.ingest import nothing_to_fit
from nutsbolts.tasks.learning import clear_factors
from nutsbolts.tasks.problems import (
    add_own_problems,
    ingest_figures,
    ingest_problems,
    record_answers,
    write_items,
)
from nutsbolts.tasks.records import record_skipped
from nutsbolts.tasks.workers import Workers, workers_at
from nutsbolts.tasks.workspace import PHYSICS, PROBLEM_PHASE


@dataclass(frozen=True)
class PhysicsOutcome:
    """A phase with nothing to learn from is None. `top_up` of our own problems made up for too few labels."""

    diagrams: Outcome | None
    problems: Outcome | None
    top_up: int
    skipped: Sequence[Skipped]


@flow(name="learn-physics", validate_parameters=False)
def physics_flow(
    diagrams: Pipeline,
    data: Path,
    workspace: Path,
    mode: str = "default",
    seed: int = 0,
    *,
    parameters: Mapping[str, str] | None = None,
    own_problems: bool = False,
    dask: str | None = None,
) -> PhysicsOutcome:
    """Fit `diagrams` to the figures of `data`, then the problem pipeline to its problems, with that parser.

    `own_problems` adds all of our own problems to the train split. `dask` is as in `learn_flow`.
    """
    diagrams.check()
    data = Path(data)
    with (
        learning_run(PHYSICS, data, workspace, mode, seed, parameters) as run,
        workers_at(dask, run.draft.root) as workers,
    ):
        space, draft, tracker, progress = run
        with waiting(progress, "Ingest"):
            corpus = ingest_problems(data)
            figures = ingest_figures(diagrams, data, corpus, cache=space.cache)
            if not (figures.entries or corpus.train or own_problems):
                raise nothing_to_fit(data)
            added = add_own_problems(corpus, own_problems) if corpus.cases or own_problems else 0

        first = second = None
        if figures.entries:
            phase = Phase(diagrams, figures, space.cache, space.factors, tracker, progress, workers)
            first = phase.run(mode, seed, draft.model)
        else:
            clear_factors(space.factors)
        if corpus.cases:
            tracker.within(PROBLEM_PHASE).parameters({"own_problems": added})
            parser = None
            if any(case.problem.figures for case in corpus.cases):
                parser = DiagramParser(diagrams.load_model(draft.model) if first else None)
            second = _learn_problems(run, corpus, parser, mode, seed, workers)
        else:
            clear_factors(space.factors / PROBLEM_PHASE)

        phases = {draft.model: first, draft.model / PROBLEM_PHASE: second}
        write_predictions({model: own.evaluations for model, own in phases.items() if own}, draft.predictions)
        skipped = [*(first or figures).skipped, *(second or corpus).skipped]
        record_skipped(tracker, skipped)
    return PhysicsOutcome(first, second, 0 if own_problems else added, skipped)


def _learn_problems(
    run: Run, corpus: Corpus, parser: DiagramParser | None, mode: str, seed: int, workers: Workers
) -> Outcome:
    pipeline, tracker, space = problem_pipeline(parser), run.tracker.within(PROBLEM_PHASE), run.workspace
    items = write_items(pipeline, corpus, run.draft.root / PROBLEM_PHASE)
    phase = Phase(pipeline, items, space.cache, space.factors / PROBLEM_PHASE, tracker, run.progress, workers)
    outcome = phase.run(mode, seed, run.draft.model / PROBLEM_PHASE)
    record_answers(tracker, list(outcome.evaluations.values()))
    return outcome
