"""Training the object stage's small models.

They learn from generated scenes alone, so that their votes on labelled figures can be taken at face value.
"""

from collections.abc import Sequence

import numpy as np
from safetensors.numpy import save_file

from nutsbolts.physics.diagram.figure import WORKING_DIAGONAL, Figure
from nutsbolts.physics.diagram.networks import Example, Training
from nutsbolts.physics.diagram.object import (
    cascaded_ranking,
    part_based,
    shape_moments,
    window_classification,
)
from nutsbolts.physics.diagram.object.learned import MODEL_FILE, Model, lessons, logistic_fit
from nutsbolts.physics.diagram.object.maps import Array
from nutsbolts.physics.diagram.object.shapes import bodies_in_boxes
from nutsbolts.physics.diagram.object.windows import Ranker
from nutsbolts.physics.matching import element_cost

_SCENES = 400
_MIN_SCENES = 8
_HELD_OUT = 0.25
_RANKERS = {
    "window_classification": (window_classification.fit, window_classification.rank),
    "cascaded_ranking": (cascaded_ranking.fit, cascaded_ranking.rank),
    "part_based": (part_based.fit, part_based.rank),
}


def train(training: Training) -> None:
    """Fit every model, and write them to one file in `training.out`."""
    rng = np.random.default_rng(training.seed)
    count = max(_MIN_SCENES, round(_SCENES * training.effort))
    examples = [_at_working_size(training.generated(i)) for i in range(count)]
    held_out, fitted = examples[: round(count * _HELD_OUT)], examples[round(count * _HELD_OUT) :]
    models = {"shape_moments": shape_moments.fit(examples, rng)}
    for name, (fit, rank) in _RANKERS.items():
        model = fit(fitted, rng)
        scores, right = _outcomes(held_out, rank, model)
        models[name] = model | {"calibration": logistic_fit(scores[:, None], right)}
        training.log(f"{name}/precision", right.sum() / max(1, len(right)), count)
    tensors = {
        f"{name}/{key}": np.ascontiguousarray(array, np.float32)
        for name, model in models.items()
        for key, array in model.items()
    }
    training.out.mkdir(parents=True, exist_ok=True)
    save_file(tensors, training.out / MODEL_FILE, metadata={"format": "1"})


def _at_working_size(example: Example) -> Example:
    figure = Figure(example[0])
    return figure.rgb, example[1].scaled(figure.scale)


def _outcomes(examples: Sequence[Example], rank: Ranker, model: Model) -> tuple[Array, Array]:
    """The raw score of each body that a ranker would propose, and whether it is right."""
    scores, right = [], []
    for figure, bodies in lessons(examples):
        for found, score in bodies_in_boxes(figure, *rank(figure, model)):
            scores.append(score)
            right.append(any(element_cost(body, found, WORKING_DIAGONAL) <= 1 for body in bodies))
    return np.array(scores), np.array(right)
