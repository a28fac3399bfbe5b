"""Learn one joint pipeline from imperfect tools, rules and few labels.

The names in `__all__`, and those of `nutsbolts.physics` and `nutsbolts.psl`, are the public interface. Each
is imported on first use, so that the command line starts fast.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nutsbolts.labelling.functions import apply_functions
    from nutsbolts.labelling.model import LabelModel
    from nutsbolts.solver.pipeline.candidates import Candidates
    from nutsbolts.solver.pipeline.labels import Partial
    from nutsbolts.solver.pipeline.model import Model
    from nutsbolts.solver.pipeline.pipeline import Pipeline
    from nutsbolts.solver.pipeline.polling import ApproximatorWarning
    from nutsbolts.solver.pipeline.prediction import Explanation, Prediction, Reason
    from nutsbolts.solver.pipeline.scores import Score
    from nutsbolts.solver.pipeline.stage import Stage
    from nutsbolts.solver.pipeline.training import Example

__all__ = [
    "ApproximatorWarning",
    "Candidates",
    "Example",
    "Explanation",
    "LabelModel",
    "Model",
    "Partial",
    "Pipeline",
    "Prediction",
    "Reason",
    "Score",
    "Stage",
    "apply_functions",
]

_HOMES = {
    "ApproximatorWarning": "solver.pipeline.polling",
    "Candidates": "solver.pipeline.candidates",
    "Example": "solver.pipeline.training",
    "Explanation": "solver.pipeline.prediction",
    "LabelModel": "labelling.model",
    "Model": "solver.pipeline.model",
    "Partial": "solver.pipeline.labels",
    "Pipeline": "solver.pipeline.pipeline",
    "Prediction": "solver.pipeline.prediction",
    "Reason": "solver.pipeline.prediction",
    "Score": "solver.pipeline.scores",
    "Stage": "solver.pipeline.stage",
    "apply_functions": "labelling.functions",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'nutsbolts' has no attribute {name!r}")
    return getattr(import_module(f"nutsbolts.{_HOMES[name]}"), name)
