"""The flow that trains the diagram pipeline's networks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from prefect import flow
from rich.progress import Progress, TaskID

from nutsbolts.datasets.folder import Skipped
from nutsbolts.flows.progress import progress_bars
from nutsbolts.physics.diagram.figure import SUFFIXES, read_figure
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.tasks.ingest import ingest
from nutsbolts.tasks.records import record_skipped
from nutsbolts.tasks.tracking import Tracker, tracked
from nutsbolts.tasks.training import Figures, best_device, read_figures, train_network, trainers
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
    """Train the named networks, or all, on generated scenes and the train figures of `data`."""
    known = trainers(pretrained)
    if unknown := set(networks) - known.keys():
        raise ValueError(f"unknown network {min(unknown)!r}; there are {list(known)}")
    if not 0 < effort < math.inf:
        raise ValueError(f"the effort must be a number above 0, not {effort}")
    names = [name for name in known if name in networks or not networks]
    data, space = Path(data) if data else None, Workspace(Path(workspace))
    space.create(data)
    with space.reserved(), tracked(space, "networks") as tracker, progress_bars() as progress:
        recipe = {"networks": " ".join(names), "seed": seed, "effort": effort, "pretrained": pretrained}
        tracker.parameters(recipe | {"device": best_device()})
        figures = _figures(data, tracker) if data else Figures()
        space.networks.mkdir(exist_ok=True)
        files = []
        for name in names:
            bar = progress.add_task(name, total=None)
            # An interrupted training must not replace the network of an earlier one.
            with TemporaryDirectory(prefix=".", dir=space.root) as scratch:
                draft, log = Path(scratch, space.networks.name), partial(_log, tracker, progress, bar, name)
                train_network.with_options(name=f"train-{name}")(
                    known[name], figures, draft, seed, effort, log
                )
                tracker.folder(draft)
                files += [file.replace(space.networks / file.name) for file in sorted(draft.iterdir())]
            progress.update(bar, description=name, total=1, completed=1)
    return Trained(tracker.run_id, files, figures.skipped)


def _figures(data: Path, tracker: Tracker) -> Figures:
    folder = ingest(Blueprint(read_figure, suffixes=SUFFIXES), data)
    figures = read_figures(folder)
    counts = {
        "labelled": len(figures.labelled),
        "extra": len(figures.extra),
        "unlabelled": len(figures.unlabelled),
    }
    tracker.parameters({"data": data.resolve(), "data_fingerprint": folder.fingerprint, **counts})
    record_skipped(tracker, figures.skipped)
    return figures


def _log(
    tracker: Tracker, progress: Progress, bar: TaskID, network: str, name: str, value: float, step: int
) -> None:
    metric = f"{network}/{name.removeprefix(f'{network}/')}"
    tracker.metrics({metric: float(value)}, step)
    progress.update(bar, description=f"{metric} {value:.3f} at step {step}")
