"""Training one of the diagram pipeline's networks, or the text's taggers."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import torch
from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.datasets.corpus import Case, Corpus
from nutsbolts.datasets.extra_scenes import extra_scenes
from nutsbolts.datasets.folder import Folder, Skipped
from nutsbolts.datasets.generator import generate
from nutsbolts.datasets.generator.label_crops import label_crop
from nutsbolts.datasets.parsed_cases import ANSWERED, UNANSWERED, own_cases
from nutsbolts.physics.answering.bootstrapping import inferred_parse
from nutsbolts.physics.answering.pipeline import problem_pipeline
from nutsbolts.physics.answering.solver import ProblemSolver
from nutsbolts.physics.diagram.detector import training as detector
from nutsbolts.physics.diagram.figure import read_figure
from nutsbolts.physics.diagram.line import training as line
from nutsbolts.physics.diagram.networks import Example, Training
from nutsbolts.physics.diagram.object import training as bodies
from nutsbolts.physics.diagram.supervision import load_labels
from nutsbolts.physics.diagram.text import localiser_training, reader_training
from nutsbolts.physics.language.statements import Statement
from nutsbolts.physics.scene_file import read_scene
from nutsbolts.physics.text import training as taggers
from nutsbolts.physics.text.passage import Passage

Trainer = Callable[[Training], None]

TAGGERS = "text"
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
    """The labelled train figures. It is no dataclass, since Prefect would search every scene of one."""

    def __init__(self) -> None:
        self.labelled: list[Example] = []
        self.extra: list[Example] = []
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
    trainer(
        Training(
            generated,
            figures.labelled,
            out,
            figures.extra,
            seed=seed,
            effort=effort,
            device=best_device(),
            log=log,
        )
    )


@task(cache_policy=NO_CACHE, name=f"train-{TAGGERS}")
def train_taggers(
    corpus: Corpus, out: Path, seed: int, effort: float, log: Callable[[str, float, int], None]
) -> None:
    """Fit to the corpus's train problems and to our own, which are added to it, and write to `out`."""
    real = _parsed(corpus.train)
    inferred = list(_inferred([case for case in corpus.train if case.truth.statements is None]))
    log("inferred_parses", len(inferred), 0)
    own, wordings = (_parsed(filter(corpus.add, own_cases(files))) for files in (ANSWERED, UNANSWERED))
    taggers.train(taggers.Texts.of([*real, *inferred], own, wordings), out, seed, effort, best_device(), log)


def _parsed(cases: Iterable[Case]) -> taggers.Parsed:
    parses = ((case.problem, case.truth.statements) for case in cases)
    return [(Passage(problem), statements) for problem, statements in parses if statements is not None]


def _inferred(cases: Sequence[Case]) -> Iterator[tuple[Passage, Sequence[Statement]]]:
    """By the bundled solver. A problem that is past its limits has none."""
    if not cases:
        return
    try:
        pipeline, model = problem_pipeline(), ProblemSolver().model
    except ValueError as error:
        warnings.warn(f"problems with no parse are left out: {error}", stacklevel=1)
        return
    for case in cases:
        with suppress(ValueError):
            exercise = pipeline.load(case.problem)
            if statements := inferred_parse(exercise, model.predict(exercise), case.truth.answers):
                yield Passage(case.problem), statements
