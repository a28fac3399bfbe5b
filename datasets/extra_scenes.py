"""Model-labelled scenes for OpenStax figures that the train set leaves out. The figures are not included."""

import json
from functools import cache
from pathlib import Path

from nutsbolts.physics.scene import Scene
from nutsbolts.physics.scene_file import SceneRecord


@cache
def extra_scenes() -> dict[str, Scene]:
    """By the `Figure.digest` of the image that each describes."""
    with Path(__file__).with_suffix(".jsonl").open(encoding="utf-8") as lines:
        return {row["digest"]: SceneRecord.model_validate(row).scene() for row in map(json.loads, lines)}
