"""The prediction flow for physics: the images of a data set, and then its problems."""

from dataclasses import replace
from pathlib import Path

from prefect import flow

from nutsbolts.datasets.corpus import PROBLEMS_SUFFIX, Corpus
from nutsbolts.datasets.folder import Folder
from nutsbolts.flows.learn import Run, tracked_run
from nutsbolts.flows.predict import Predictions, predict_folder, published
from nutsbolts.flows.progress import waiting
from nutsbolts.physics.answering.pipeline import problem_pipeline
from nutsbolts.physics.diagram.figure import SUFFIXES, Figure
from nutsbolts.physics.diagram.networks import BUNDLED
from nutsbolts.physics.diagram.parse import Parse
from nutsbolts.physics.diagram.parser import DiagramParser
from nutsbolts.physics.diagram.pipeline import PROFILES, diagram_pipeline
from nutsbolts.solver.pipeline.pipeline import Pipeline
from nutsbolts.solver.pipeline.prediction import Prediction
from nutsbolts.solver.pipeline.storage import MODEL_FILE, pipeline_name
from nutsbolts.tasks.predicting import find_items
from nutsbolts.tasks.problems import ingest_problems, write_items
from nutsbolts.tasks.workers import Workers, workers_at
from nutsbolts.tasks.workspace import PHYSICS, PROBLEM_PHASE


@flow(name="predict-physics", validate_parameters=False)
def predict_physics_flow(
    data: Path, workspace: Path, model: Path | None = None, dask: str | None = None
) -> Predictions:
    """Predict images, problem files and books. A bundled model stands in for any that `model` lacks."""
    data = Path(data)
    diagrams, diagram_model, problem_model = physics_models(model)
    with (
        tracked_run(PHYSICS, "predict", data, workspace, {}) as run,
        workers_at(dask, run.draft.root) as workers,
    ):
        with waiting(run.progress, "Ingest"):
            is_problems = data.is_file() and data.suffix.lower() == PROBLEMS_SUFFIX
            corpus = ingest_problems(data) if is_problems or data.is_dir() else Corpus()
            figures = Folder((), ()) if is_problems else find_items(diagrams, data)
        found = predict_folder(run, workers, diagrams, diagram_model, figures, screen=_no_diagram)
        if corpus.cases:
            has_figures = any(case.problem.figures for case in corpus.cases)
            parser = DiagramParser(diagrams.load_model(diagram_model)) if has_figures else None
            found += _predict_problems(run, workers, corpus, problem_pipeline(parser), problem_model)
        else:
            found = replace(found, skipped=[*found.skipped, *corpus.skipped])
        return published(run, found, data, [*SUFFIXES, PROBLEMS_SUFFIX])


def physics_models(model: Path | None) -> tuple[Pipeline, Path, Path]:
    """The diagram pipeline, and the folders of its model and of the model for problems."""
    folder = Path(model or BUNDLED)
    has_diagrams, has_problems = ((folder / part / MODEL_FILE).exists() for part in ("", PROBLEM_PHASE))
    if not (has_diagrams or has_problems):
        raise ValueError(f"{folder} holds no model; `nutsbolts run` writes one to workspace/model")
    profile = pipeline_name(folder).removeprefix("diagram-") if has_diagrams else "default"
    if profile not in PROFILES:
        raise ValueError(f"{folder} is a model of the pipeline {profile!r}; name that with --pipeline")
    diagrams = diagram_pipeline(profile)
    problems = (folder if has_problems else BUNDLED) / PROBLEM_PHASE
    return diagrams, folder if has_diagrams else BUNDLED / diagrams.name, problems


def _predict_problems(
    run: Run, workers: Workers, corpus: Corpus, pipeline: Pipeline, model: Path
) -> Predictions:
    items = write_items(pipeline, corpus, run.draft.root / PROBLEM_PHASE)
    unlabelled = tuple(replace(e, label=None, label_digest=None, split="test") for e in items.entries)
    return predict_folder(run, workers, pipeline, model, Folder(unlabelled, items.skipped), PROBLEM_PHASE)


def _no_diagram(figure: Figure, prediction: Prediction) -> tuple[str, str] | None:
    parse = Parse(figure, prediction)
    return (parse.status, parse.reason) if parse.reason else None
