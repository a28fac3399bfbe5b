"""The rules of the paper's Table 1, which EdgeBoxes and G-ALIGNER both feed."""

from collections.abc import Mapping

from nutsbolts.physics.diagram.pipeline import diagram_pipeline
from nutsbolts.physics.diagram.stages import DETECTOR, LEARNED
from nutsbolts.solver.pipeline.pipeline import Pipeline

_TRAINED = {
    DETECTOR,
    LEARNED,
    "joined_ends",
    "marked_cnn",
    "heat_judge",
    "heat_corners",
    "localiser",
    "shape_moments",
}
_PLAUSIBLE = 0.3


def rules_pipeline(name: str) -> Pipeline:
    """The diagram pipeline without its networks and learned judges, but for the reader of text."""
    pipeline = diagram_pipeline()
    pipeline.name = name
    for stage, voter in pipeline.voters():
        if voter.name in _TRAINED:
            pipeline.stages[stage].remove(voter.name)
    for stage in ("text", "object", "high_level"):
        pipeline.stages[stage].support, pipeline.stages[stage].plausible = _surest, _PLAUSIBLE
    return pipeline


def _surest(proposed: Mapping[str, float], judged: Mapping[str, float]) -> float:
    return max(proposed.values())
