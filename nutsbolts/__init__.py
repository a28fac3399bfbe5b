"""Learn one joint pipeline from imperfect tools, rules and few labels.

`docs/api.md` lists what is public. All else is private, and may change in any release.
"""

from typing import TYPE_CHECKING

from nutsbolts.lazy import importer

if TYPE_CHECKING:
    from nutsbolts.labelling.functions import apply_functions
    from nutsbolts.labelling.model import LabelModel
    from nutsbolts.solver.pipeline.candidates import Candidates
    from nutsbolts.solver.pipeline.compatibility import MigrationWarning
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
    "MigrationWarning",
    "Model",
    "Partial",
    "Pipeline",
    "Prediction",
    "Reason",
    "Score",
    "Stage",
    "apply_functions",
]

__getattr__ = importer(
    __name__,
    {
        "labelling.functions": ["apply_functions"],
        "labelling.model": ["LabelModel"],
        "solver.pipeline.candidates": ["Candidates"],
        "solver.pipeline.compatibility": ["MigrationWarning"],
        "solver.pipeline.labels": ["Partial"],
        "solver.pipeline.model": ["Model"],
        "solver.pipeline.pipeline": ["Pipeline"],
        "solver.pipeline.polling": ["ApproximatorWarning"],
        "solver.pipeline.prediction": ["Explanation", "Prediction", "Reason"],
        "solver.pipeline.scores": ["Score"],
        "solver.pipeline.stage": ["Stage"],
        "solver.pipeline.training": ["Example"],
    },
)
