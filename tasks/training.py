"""Reading figures for the diagram pipeline's networks, and training one network."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import torch
from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.datasets.extra_scenes import extra_scenes
from nutsbolts.datasets.folder import Folder, Skipped
from nutsbolts.datasets.generator import generate
from nutsbolts.datasets.generator.label_crops import label_crop
from nutsbolts.physics.diagram.detector import training as detector
from nutsbolts.physics.diagram.figure import Pixels, read_figure
from nutsbolts.physics.diagram.line import training as line
from nutsbolts.physics.diagram.networks import Example, Training
from nutsbolts.physics.diagram.object import training as bodies
from nutsbolts.physics.diagram.supervision import load_labels
from nutsbolts.physics.diagram.text import localiser_training, reader_training
from nutsbolts.physics.scene_file import read_scene

Trainer = Callable[[Training], None]

_SCENES_PER_SEED = 10**8


def trainers(pretrained: bool) -> Mapping[str, Trainer]:
    """By name. The detector starts from ImageNet weights if `pretrained`."""
    return {
        "detector": detector.train if pretrained else partial(detector.train, resnet=None),
        "localiser": localiser_training.train,
        "reader": partial(reader_training.train, crops=partial(label_crop, system_fonts=True)),
        "line": line.train,
        "object": bodies.train,
    }


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


class Figures:
    """The train figures of a folder. It is no dataclass, since Prefect would search every scene of one."""

    def __init__(self) -> None:
        self.labelled: list[Example] = []
        self.extra: list[Example] = []
        self.unlabelled: list[Pixels] = []
        self.skipped: list[Skipped] = []


@task(cache_policy=NO_CACHE)
def read_figures(folder: Folder) -> Figures:
    """A figure whose scene file can't be read is skipped. One that a parser wrote is no label."""
    figures = Figures()
    figures.skipped += folder.skipped
    for entry in (entry for entry in folder.entries if entry.split == "train"):
        try:
            figure = read_figure(entry.path)
            if entry.label and load_labels(entry.label, figure) is not None:
                figures.labelled.append((figure.original, read_scene(entry.label)))
            elif scene := extra_scenes().get(figure.digest):
                figures.extra.append((figure.original, scene))
            else:
                figures.unlabelled.append(figure.original)
        except ValueError as error:
            figures.skipped.append(Skipped(entry.label or entry.path, f"unreadable: {error}"))
    return figures


@task(cache_policy=NO_CACHE)
def train_network(
    trainer: Trainer,
    figures: Figures,
    out: Path,
    seed: int,
    effort: float,
    log: Callable[[str, float, int], None],
) -> None:
    """Train on the figures and on this seed's series of generated scenes, and write to `out`."""

    def generated(number: int) -> Example:
        problem = generate(seed * _SCENES_PER_SEED + number, system_fonts=True)
        return problem.image, problem.scene

    out.mkdir(parents=True, exist_ok=True)
    real = figures.labelled, figures.unlabelled
    trainer(
        Training(
            generated, *real, out, figures.extra, seed=seed, effort=effort, device=best_device(), log=log
        )
    )
