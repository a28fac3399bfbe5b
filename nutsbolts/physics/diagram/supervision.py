"""Scene files as the diagram pipeline's labels, and as the gold that it is scored against."""

import math
from pathlib import Path
from typing import Any

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.parse import Parse
from nutsbolts.physics.scene import BODIES, Scene
from nutsbolts.physics.scene_file import SceneRecord, read_record, read_scene, scene_document
from nutsbolts.physics.scoring import score_scene
from nutsbolts.solver.pipeline.prediction import Prediction
from nutsbolts.solver.pipeline.scores import Score

_SIZE_SLACK = 2  # pixels


def load_labels(path: Path, figure: Figure) -> dict[str, list[Any] | None] | None:
    """None for a file that a parser wrote. A key that the file lacks leaves its stages unlabelled."""
    record = read_record(path)
    if record.producer is not None:
        return None
    scene, size = read_scene(path), figure.original.shape[1::-1]
    if math.dist(scene.size, size) > _SIZE_SLACK:
        raise ValueError(f"{path}: its size is {list(scene.size)}, but the image is {size[0]} x {size[1]}")
    labels = stage_labels(scene.scaled(figure.scale))
    if "texts" not in record.model_fields_set:
        labels |= {"text": None, "label": None}
    return labels if "literals" in record.model_fields_set else labels | {"literal": None}


def stage_labels(scene: Scene) -> dict[str, list[Any] | None]:
    return {
        "line": None if scene.lines is None else list(scene.lines),
        "corner": None if scene.corners is None else list(scene.corners),
        "text": list(scene.texts),
        "object": [element for element in scene.elements if element.kind in BODIES],
        "high_level": [element for element in scene.elements if element.kind not in BODIES],
        "label": list(scene.labels),
        "literal": list(scene.literals),
    }


def score(path: Path, figure: Figure, prediction: Prediction) -> dict[str, Score]:
    """Scores the parse as its scene file would hold it, to a tenth of a pixel."""
    written = scene_document(Parse(figure, prediction).scene)
    return score_scene(read_scene(path), SceneRecord.model_validate(written).scene())
