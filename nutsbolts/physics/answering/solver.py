"""Solving problems with a fitted model."""

import warnings
from pathlib import Path

from nutsbolts.physics.answering.decisions import SURE
from nutsbolts.physics.answering.pipeline import NAME, problem_pipeline
from nutsbolts.physics.answering.result import Result, result_of
from nutsbolts.physics.diagram.networks import BUNDLED
from nutsbolts.physics.mechanics.lawbook import Lawbook, standard_laws
from nutsbolts.physics.problem import Problem
from nutsbolts.solver.pipeline.polling import ApproximatorWarning
from nutsbolts.solver.pipeline.storage import MODEL_FILE


class ProblemSolver:
    """Answers mechanics problems, offline.

    `model` is a folder that `nutsbolts run` wrote. If it lacks the model for diagrams or for problems, the
    bundled one is used. An answer is withheld if it is less likely to be right than `confidence`.
    """

    def __init__(
        self, model: str | Path | None = None, *, laws: Lawbook | None = None, confidence: float = SURE
    ) -> None:
        if not 0 <= confidence <= 1:
            raise ValueError(f"the confidence must be from 0 to 1, not {confidence}")
        folder, diagrams = BUNDLED if model is None else Path(model), None
        if (folder / MODEL_FILE).exists():
            from nutsbolts.physics.diagram.parser import DiagramParser

            diagrams = DiagramParser(folder)
        elif not (folder / NAME).is_dir():
            raise ValueError(f"{folder} holds no model; `nutsbolts run` writes one to workspace/model")
        self._laws, self._confidence = laws or standard_laws(), confidence
        self._pipeline = problem_pipeline(diagrams, self._laws)
        self.model = self._pipeline.load_model((folder if (folder / NAME).is_dir() else BUNDLED) / NAME)

    def solve(self, problem: Problem | str, *figures: str | Path) -> Result:
        """Solve a problem, or a text with its figures. Raises ValueError if it is empty or past a limit."""
        if isinstance(problem, str):
            problem = Problem(problem, tuple(map(Path, figures)))
        elif figures:
            raise TypeError("a Problem holds its own figures")
        exercise = self._pipeline.load(problem)
        with warnings.catch_warnings(action="ignore", category=ApproximatorWarning):  # The result has them.
            return result_of(exercise, self.model.predict(exercise), self._laws, self._confidence)
