"""Physics problems, parsed into typed logic. The names in `__all__` are public, and imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nutsbolts.physics.answering.pipeline import problem_pipeline
    from nutsbolts.physics.answering.result import Result
    from nutsbolts.physics.answering.solver import ProblemSolver
    from nutsbolts.physics.diagram.figure import Figure
    from nutsbolts.physics.diagram.parse import Parse
    from nutsbolts.physics.diagram.parser import DiagramParser
    from nutsbolts.physics.diagram.pipeline import diagram_pipeline
    from nutsbolts.physics.mechanics.solving import solve_statements
    from nutsbolts.physics.problem import Problem
    from nutsbolts.physics.scene import Element, Label, Literal, Scene, Text

__all__ = [
    "DiagramParser",
    "Element",
    "Figure",
    "Label",
    "Literal",
    "Parse",
    "Problem",
    "ProblemSolver",
    "Result",
    "Scene",
    "Text",
    "diagram_pipeline",
    "problem_pipeline",
    "solve_statements",
]

_HOMES = {
    "DiagramParser": "diagram.parser",
    "Figure": "diagram.figure",
    "Parse": "diagram.parse",
    "Problem": "problem",
    "ProblemSolver": "answering.solver",
    "Result": "answering.result",
    "diagram_pipeline": "diagram.pipeline",
    "problem_pipeline": "answering.pipeline",
    "solve_statements": "mechanics.solving",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'nutsbolts.physics' has no attribute {name!r}")
    return getattr(import_module(f"nutsbolts.physics.{_HOMES.get(name, 'scene')}"), name)
