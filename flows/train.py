"""The flow that trains the diagram pipeline's networks and the text's taggers."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from prefect import flow
from rich.progress import Progress, TaskID

from nutsbolts.datasets.corpus import Corpus
from nutsbolts.datasets.folder import Skipped
from nutsbolts.flows.progress import progress_bars
from nutsbolts.physics.diagram.figure import SUFFIXES, read_figure
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.tasks.problems import ingest_figures, ingest_problems
from nutsbolts.tasks.records import record_skipped
from nutsbolts.tasks.tracking import Tracker, tracked
from nutsbolts.tasks.training import (
    TAGGERS,
    Figures,
    best_device,
    read_figures,
    train_network,
    train_taggers,
    trainers,
)
from nutsbolts.tasks.workspace import Workspace


@dataclass(frozen=True)
class Trained:
    """The files that a run wrote, and those that it couldn't read. `run_id` is MLflow's."""

    run_id: str
    files: Sequence[Path]
    skipped: Sequence[Skipped]


@flow(name="train", validate_parameters=False)
def train_flow(
    data: Path | None,
    workspace: Path,
    networks: Sequence[str] = (),
    seed: int = 0,
    effort: float = 1.0,
    pretrained: bool = True,
) -> Trained:
    """Train the named networks, or all, on generated scenes, our own problems and `data`'s train split."""
    of_figures = trainers(pretrained)
    known = [*of_figures, TAGGERS]
    if unknown := set(networks).difference(known):
        raise ValueError(f"unknown network {min(unknown)!r}; there are {known}")
    if not 0 < effort < math.inf:
        raise ValueError(f"the effort must be a number above 0, not {effort}")
    names = [name for name in known if name in networks or not networks]
    data, space = Path(data) if data else None, Workspace(Path(workspace))
    space.create(data)
    with space.reserved(), tracked(space, "networks") as tracker, progress_bars() as progress:
        recipe = {"networks": " ".join(names), "seed": seed, "effort": effort, "pretrained": pretrained}
        tracker.parameters(recipe | {"device": best_device()})
        corpus = _corpus(data, tracker, names) if data else Corpus()
        figures = _figures(data, corpus, tracker) if data and names != [TAGGERS] else Figures()
        skipped = [*figures.skipped, *corpus.skipped]
        record_skipped(tracker, skipped)
        space.networks.mkdir(exist_ok=True)
        files = []
        for name in names:
            bar = progress.add_task(name, total=None)
            # An interrupted training must not replace the network of an earlier one.
            with space.draft() as draft:
                out, log = draft.networks, partial(_log, tracker, progress, bar, name)
                if name == TAGGERS:
                    train_taggers(corpus, out, seed, effort, log)
                else:
                    train = train_network.with_options(name=f"train-{name}")
                    train(of_figures[name], figures, out, seed, effort, log)
                tracker.folder(out)
                files += [file.replace(space.networks / file.name) for file in sorted(out.iterdir())]
            progress.update(bar, description=name, total=1, completed=1)
    return Trained(tracker.run_id, files, skipped)


def _corpus(data: Path, tracker: Tracker, names: Sequence[str]) -> Corpus:
    corpus = ingest_problems(data)
    parsed = sum(case.truth.statements is not None for case in corpus.train)
    tracker.parameters({"data": data.resolve(), "parsed": parsed})
    if TAGGERS in names and not corpus.train:
        warnings.warn(f"{data} has no train problem, so the taggers learn only our own", stacklevel=1)
    return corpus


def _figures(data: Path, corpus: Corpus, tracker: Tracker) -> Figures:
    folder = ingest_figures(Blueprint(read_figure, suffixes=SUFFIXES), data, corpus, unlabelled=True)
    figures = read_figures(folder)
    counts = {"labelled": len(figures.labelled), "extra": len(figures.extra)}
    tracker.parameters({"data_fingerprint": folder.fingerprint, **counts})
    return figures


def _log(
    tracker: Tracker, progress: Progress, bar: TaskID, network: str, name: str, value: float, step: int
) -> None:
    metric = f"{network}/{name.removeprefix(f'{network}/')}"
    tracker.metrics({metric: float(value)}, step)
    progress.update(bar, description=f"{metric} {value:.3f} at step {step}")
