"""Time and peak memory of the learning flow on generated diagrams, and what a second run saves.

python benchmarks/scale.py FOLDER SIZE... [--trimmed] [--dask local|ADDRESS] [--runs first rerun changed]

Each run is a new process. Start-up is not timed: imports, Prefect's server, MLflow's tables and the building
of the pipeline. FOLDER keeps the figures, and a workspace for each size, which `first` clears.
"""

import argparse
import multiprocessing
import os
import resource
import shutil
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from nutsbolts import Pipeline
from nutsbolts.datasets.sample import write_sample
from nutsbolts.flows.server import server_starting
from nutsbolts.physics import diagram_pipeline
from nutsbolts.tasks.workspace import Workspace

RUNS = ("first", "rerun", "changed")
DEV = 8
CHEAP = {"line": ["hough"], "corner": ["line_intersections", "harris"]}
CHANGED = "corner", "harris"


def place(figure, corner):
    (x, y), *_ = corner.points
    return {"x": x / figure.width, "y": y / figure.height}


def trimmed() -> Pipeline:
    """The first two stages with three proposers, one learner, and the rules that join those stages."""
    pipeline = diagram_pipeline()
    pipeline.name, pipeline.score, pipeline.draw, read = "trimmed", None, None, pipeline.load_labels
    pipeline.load_labels = lambda path, figure: {stage: read(path, figure)[stage] for stage in CHEAP}
    pipeline.stages = {name: pipeline.stages[name] for name in CHEAP}
    for name, stage in pipeline.stages.items():
        stage.approximators = {voter: stage.approximators[voter] for voter in CHEAP[name]}
    pipeline.stages["corner"].learner(place)
    pipeline.relations = {n: r for n, r in pipeline.relations.items() if set(r.stages) <= CHEAP.keys()}
    known = {name.replace("_", "") for name in (*pipeline.stages, *pipeline.relations)}
    pipeline.rules = [rule for rule in pipeline.rules if {p.lower() for p in rule.predicates} <= known]
    return pipeline


def cpu_seconds() -> float:
    """Of this process, and of those that it started and that have ended, such as local workers."""
    return sum(os.times()[:4])


def measure(data: Path, workspace: Path, run: str, options: argparse.Namespace) -> tuple:
    """Wall and CPU seconds, the peak memory in GB of the run's own process, and the model's version."""
    from mlflow import MlflowClient

    from nutsbolts.flows.learn import learn_flow

    pipeline, space = trimmed() if options.trimmed else diagram_pipeline(), Workspace(workspace)
    if run == "changed":
        voters, name = pipeline.stages[CHANGED[0]].approximators, CHANGED[1]
        find = voters[name].function
        fainter = lambda figure: {corner: 0.9 * vote for corner, vote in find(figure).items()}  # noqa: E731
        voters[name] = replace(voters[name], function=fainter)
    space.create()
    MlflowClient(space.tracking_uri).search_experiments()
    wall, cpu = time.perf_counter(), cpu_seconds()
    version = learn_flow(pipeline, data, workspace, dask=options.dask).model.version
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return time.perf_counter() - wall, cpu_seconds() - cpu, peak, version


def main(options: argparse.Namespace) -> None:
    (home := Workspace(options.folder / "server")).create()
    with server_starting(home):
        from prefect.server.api.server import SubprocessASGIServer
    os.environ.setdefault("PREFECT_API_URL", SubprocessASGIServer().api_url)
    print("| Figures | Run | Wall | CPU | Peak memory | Model |\n|---|---|---|---|---|---|")
    for size in options.sizes:
        data = options.folder / f"figures-{size}"
        if not (data / "dev").is_dir():
            write_sample(data, 0, size - DEV, DEV)
        workspace = options.folder / f"workspace-{size}{'-trimmed' * options.trimmed}"
        for run in options.runs:
            if run == "first":
                shutil.rmtree(workspace, ignore_errors=True)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                wall, cpu, peak, version = process.submit(measure, data, workspace, run, options).result()
            print(
                f"| {size:,} | {run} | {wall:.1f} s | {cpu:.1f} s | {peak:.2f} GB | {version} |", flush=True
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sizes", type=int, nargs="+")
    parser.add_argument("--trimmed", action="store_true", help="a cheap part of the diagram pipeline")
    parser.add_argument("--dask", metavar="local|ADDRESS")
    parser.add_argument("--runs", nargs="+", choices=RUNS, default=RUNS)
    main(parser.parse_args())
