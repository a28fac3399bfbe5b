"""Physics problems, parsed into typed logic. The names in `__all__` are public, and imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nutsbolts.physics.diagram.figure import Figure
    from nutsbolts.physics.diagram.parse import Parse
    from nutsbolts.physics.diagram.parser import DiagramParser
    from nutsbolts.physics.diagram.pipeline import diagram_pipeline
    from nutsbolts.physics.scene import Element, Label, Literal, Scene, Text

__all__ = [
    "DiagramParser",
    "Element",
    "Figure",
    "Label",
    "Literal",
    "Parse",
    "Scene",
    "Text",
    "diagram_pipeline",
]

_HOMES = {
    "DiagramParser": "diagram.parser",
    "Figure": "diagram.figure",
    "Parse": "diagram.parse",
    "diagram_pipeline": "diagram.pipeline",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'nutsbolts.physics' has no attribute {name!r}")
    return getattr(import_module(f"nutsbolts.physics.{_HOMES.get(name, 'scene')}"), name)
