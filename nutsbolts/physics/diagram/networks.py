"""Where the trained networks are kept, and what every network's training is given."""

import hashlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from nutsbolts.physics.diagram.figure import Pixels
from nutsbolts.physics.scene import Scene
from nutsbolts.solver.pipeline.compatibility import USERS

BUNDLED = Path(__file__).parents[1] / "bundled"
NETWORKS_VARIABLE = "NUTSBOLTS_NETWORKS"

Example = tuple[Pixels, Scene]
"""An RGB image, and its scene in that image's pixels."""


@dataclass(frozen=True)
class Training:
    """What a network learns from, and where it leaves its files.

    `generated(i)` is the i-th of an endless, seeded series. `effort` multiplies the number of steps: 1 is
    the bundled recipe. `log(name, value, step)` records a metric. `extra` holds labelled figures that the
    joint model is not fitted on, so they need no held-out votes.
    """

    generated: Callable[[int], Example]
    labelled: Sequence[Example]
    out: Path
    extra: Sequence[Example] = ()
    seed: int = 0
    effort: float = 1.0
    device: str = "cpu"
    log: Callable[[str, float, int], None] = lambda name, value, step: None


def network_file(name: str) -> Path:
    """The file of this name in the folder that `NUTSBOLTS_NETWORKS` names, or else the bundled one."""
    folder = os.environ.get(NETWORKS_VARIABLE)
    if folder and not Path(folder).is_dir():
        raise ValueError(f"{NETWORKS_VARIABLE} is {folder!r}, which is not a folder")
    return Path(folder, name) if folder and Path(folder, name).exists() else BUNDLED / name


def network_version(name: str) -> str:
    """Changes when the file does, so that cached votes can't outlive a network. A user's own is marked."""
    path = network_file(name)
    return USERS * (_digest(path) != _digest(BUNDLED / name)) + _digest(path)


@cache
def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:12]
