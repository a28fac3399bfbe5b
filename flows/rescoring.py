"""Scoring an earlier model on today's dev items, so that a new one can be compared with it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from nutsbolts.datasets.folder import Folder
from nutsbolts.flows.progress import counting, progress_bars
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.cache import PollCache
from nutsbolts.solver.pipeline.model import predict_polls
from nutsbolts.solver.pipeline.scores import Score, summed
from nutsbolts.solver.pipeline.storage import read_model
from nutsbolts.tasks.candidates import poll_stages
from nutsbolts.tasks.evaluate import item_scores
from nutsbolts.tasks.ingest import ingest
from nutsbolts.tasks.shard import sharded
from nutsbolts.tasks.workspace import PROBLEM_PHASE, Workspace


def rescore(
    pipeline: Blueprint, data: Path, workspace: Workspace, part: str, model: Path
) -> dict[str, Score]:
    """Raises ValueError if the model doesn't suit the pipeline, or an approximator fails."""
    return _dev_scores(pipeline, model / part, ingest(pipeline, data, workspace.cache), workspace)


def rescore_physics(data: Path, workspace: Workspace, part: str, model: Path) -> dict[str, Score]:
    """As `rescore`. A bundled model stands in for a phase that `model` lacks, as it does in `solve`."""
    from nutsbolts.flows.predict_physics import physics_models
    from nutsbolts.physics import DiagramParser, problem_pipeline
    from nutsbolts.tasks.problems import ingest_figures, ingest_problems, write_items

    diagrams, diagram_model, problem_model = physics_models(model)
    corpus = ingest_problems(data)
    if part != PROBLEM_PHASE:
        figures = ingest_figures(diagrams, data, corpus, cache=workspace.cache)
        return _dev_scores(diagrams, diagram_model, figures, workspace)
    has_figures = any(case.problem.figures for case in corpus.cases)
    problems = problem_pipeline(DiagramParser(diagrams.load_model(diagram_model)) if has_figures else None)
    with TemporaryDirectory() as scratch:
        items = write_items(problems, corpus, Path(scratch, PROBLEM_PHASE))
        return _dev_scores(problems, problem_model, items, workspace)


def _dev_scores(pipeline: Blueprint, model: Path, folder: Folder, workspace: Workspace) -> dict[str, Score]:
    fitted, cache = read_model(model, pipeline), PollCache(pipeline, workspace.cache)
    shards, scores = sharded([entry for entry in folder.entries if entry.label_digest], "dev"), []
    with progress_bars() as bars:
        advance = counting(bars, f"{pipeline.name}: the champion on dev", len(shards))
        polled = (poll_stages(pipeline, cache, each, lambda _: fitted.states, advance) for each in shards)
        for shard in (each for each in polled if each.entries):
            predictions = predict_polls(pipeline, fitted, shard.polls)
            for item, prediction in predictions.items():
                for name, error in prediction.failures.items():
                    raise ValueError(f"{name} failed on {item}: {error}")
            scores.append(summed(item_scores(pipeline, shard, predictions).values()))
    return summed(scores)
