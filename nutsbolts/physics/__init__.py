"""Physics problems, parsed into typed logic. The names in `__all__` are public."""

from typing import TYPE_CHECKING

from nutsbolts.lazy import importer

if TYPE_CHECKING:
    from nutsbolts.physics.answering.pipeline import problem_pipeline
    from nutsbolts.physics.answering.result import PartResult, Result
    from nutsbolts.physics.answering.solver import ProblemSolver
    from nutsbolts.physics.diagram.figure import Figure
    from nutsbolts.physics.diagram.parse import Parse
    from nutsbolts.physics.diagram.parser import DiagramParser
    from nutsbolts.physics.diagram.pipeline import diagram_pipeline
    from nutsbolts.physics.language.predicates import Fact, Measure, register_predicate
    from nutsbolts.physics.language.statements import Quantity
    from nutsbolts.physics.mechanics.lawbook import Lawbook, standard_laws
    from nutsbolts.physics.mechanics.solution import Solution, Step, Unsolved
    from nutsbolts.physics.mechanics.solving import solve_statements
    from nutsbolts.physics.problem import Problem
    from nutsbolts.physics.scene import Element, Label, Literal, Scene, Text
    from nutsbolts.physics.scene_file import read_scene

__all__ = [
    "DiagramParser",
    "Element",
    "Fact",
    "Figure",
    "Label",
    "Lawbook",
    "Literal",
    "Measure",
    "Parse",
    "PartResult",
    "Problem",
    "ProblemSolver",
    "Quantity",
    "Result",
    "Scene",
    "Solution",
    "Step",
    "Text",
    "Unsolved",
    "diagram_pipeline",
    "problem_pipeline",
    "read_scene",
    "register_predicate",
    "solve_statements",
    "standard_laws",
]

__getattr__ = importer(
    __name__,
    {
        "answering.pipeline": ["problem_pipeline"],
        "answering.result": ["PartResult", "Result"],
        "answering.solver": ["ProblemSolver"],
        "diagram.figure": ["Figure"],
        "diagram.parse": ["Parse"],
        "diagram.parser": ["DiagramParser"],
        "diagram.pipeline": ["diagram_pipeline"],
        "language.predicates": ["Fact", "Measure", "register_predicate"],
        "language.statements": ["Quantity"],
        "mechanics.lawbook": ["Lawbook", "standard_laws"],
        "mechanics.solution": ["Solution", "Step", "Unsolved"],
        "mechanics.solving": ["solve_statements"],
        "problem": ["Problem"],
        "scene": ["Element", "Label", "Literal", "Scene", "Text"],
        "scene_file": ["read_scene"],
    },
)
