"""Scoring a prediction against labels."""

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.labels import Complete, Labels, count_right
from nutsbolts.solver.pipeline.prediction import Prediction
from nutsbolts.solver.pipeline.scores import Score


def stage_scores(pipeline: Blueprint, labels: Labels, prediction: Prediction) -> dict[str, Score]:
    """The score of the accepted values, in each stage whose labels are complete."""
    complete = {name: given for name, given in labels.items() if isinstance(given, Complete)}
    return _scores(pipeline, complete, {name: prediction[name] for name in complete})


def candidate_scores(pipeline: Blueprint, labels: Labels, prediction: Prediction) -> dict[str, Score]:
    """The score of all the candidates, in each labelled stage. No model can have a higher recall."""
    return _scores(pipeline, labels, {name: list(prediction.candidates(name)) for name in labels})


def _scores(pipeline: Blueprint, labels: Labels, found: dict[str, list[object]]) -> dict[str, Score]:
    return {
        name: Score(
            count_right(stage, labels[name].true, found[name]), len(labels[name].true), len(found[name])
        )
        for name, stage in pipeline.stages.items()
        if name in labels
    }
