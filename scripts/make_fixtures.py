"""Store a small model of each kind, and a workspace, for the tests of every later release to open.

python scripts/make_fixtures.py

It writes tests/fixtures/<version>/ anew, so run it just before a release, and never for a released version.
"""

import json
import os
import random
import runpy
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir, gettempprefix

from PIL import Image

from nutsbolts import LabelModel
from nutsbolts.datasets.generator import generate
from nutsbolts.datasets.parsed_cases import ANSWERED, own_cases
from nutsbolts.datasets.relations import read_documents
from nutsbolts.physics import Figure, diagram_pipeline, problem_pipeline
from nutsbolts.physics.answering.supervision import labels as problem_labels
from nutsbolts.physics.diagram.networks import NETWORKS_VARIABLE
from nutsbolts.physics.diagram.supervision import stage_labels
from nutsbolts.physics.scene_file import write_scene
from nutsbolts.relations import RelationExtractor, RelationType

ROOT = Path(__file__).resolve().parents[1]
FIXTURES = ROOT / "tests/fixtures"
RECEIPTS, FIGURES, PROBLEMS, DOCUMENTS = 16, 6, 12, 10
FIRST_SEED = 2**61  # No network was trained on these scenes.
PLACE = "{place}"
"""Stands for the folder that holds the workspace, in MLflow's records."""


def store_workspace(out: Path) -> None:
    """What `run` and `predict` leave, less Prefect's home. MLflow's database is kept as SQL."""
    dice = random.Random(0)
    with TemporaryDirectory() as name:
        place = Path(name).resolve()
        (data := place / "receipts").mkdir()
        for number in range(RECEIPTS):
            tea, bun, change = dice.randint(100, 400), dice.randint(500, 900), dice.choice([0, 1000])
            total, cash = f"{(tea + bun) / 100:.2f}", f" cash {(tea + bun + change) / 100:.2f}" * bool(change)
            (data / f"{number:02}.txt").write_text(
                f"tea {tea / 100:.2f} bun {bun / 100:.2f} total {total}{cash}"
            )
            (data / f"{number:02}.json").write_text(json.dumps({"total": total}))
        shutil.copy(FIXTURES / "tills.py", place)
        for command in ("run", "predict"):
            words = [
                Path(sys.executable).with_name("nutsbolts"),
                command,
                "receipts",
                "--pipeline",
                "tills:pipeline",
            ]
            subprocess.run(words, cwd=place, check=True, stdout=subprocess.DEVNULL)

        shutil.copytree(data, out / "receipts")
        left_out = shutil.ignore_patterns("prefect", "mlflow.db*", ".lock", ".place")
        shutil.copytree(place / "workspace", out / "workspace", ignore=left_out)
        with closing(sqlite3.connect(place / "workspace/mlflow.db")) as database:
            records = "\n".join(database.iterdump())
        records = records.replace(str(place), PLACE)
        (out / "workspace/mlflow.sql").write_text(records + "\n", "utf-8")


def check_no_paths(out: Path, *folders: Path) -> None:
    for file in filter(Path.is_file, out.rglob("*")):
        for folder in folders:
            if os.fsencode(folder) in file.read_bytes():
                raise SystemExit(f"{file} holds the path {folder}")


def store_physics(out: Path) -> None:
    """Lines and corners are unlabelled, as in real scene files."""
    problems = [generate(FIRST_SEED + number, damage=False) for number in range(FIGURES)]
    figures = [Figure(problem.image) for problem in problems]
    labels = [
        stage_labels(problem.scene.scaled(figure.scale)) | {"line": None, "corner": None}
        for problem, figure in zip(problems, figures, strict=True)
    ]
    diagram_pipeline().fit(figures, labels).save(out / "physics")

    pipeline, cases = problem_pipeline(), list(islice(own_cases(ANSWERED), PROBLEMS))
    exercises = [pipeline.load(case.problem) for case in cases]
    keys = [problem_labels(each, case.truth) for each, case in zip(exercises, cases, strict=True)]
    pipeline.fit(exercises, keys).save(out / "physics/problem")

    unseen = generate(FIRST_SEED + FIGURES, damage=False)
    Image.fromarray(unseen.image).save(out / "figure.png", optimize=True)
    write_scene(out / "figure.json", unseen.scene, image="figure.png")


def store_label_model(out: Path) -> None:
    texts = ["win a prize now", "see you at six", "win cash now", "lunch at six", "a cash prize", "see you"]
    votes = [[1, 1, -1], [-1, 0, 0], [1, 1, 0], [0, 0, 0], [1, -1, 1], [0, -1, 0]]
    model = LabelModel(encoder=None, class_names=["ham", "spam"])
    model.fit(votes * 5, [1, 0, *[-1] * 28], texts * 5).save(out / "labels")


def store_relation_model(out: Path) -> None:
    example = ROOT / "examples/relations"
    relation = RelationType.load(example / "employment.toml")
    with TemporaryDirectory() as folder:
        runpy.run_path(str(example / "write_news.py"))["write_news"](Path(folder), {"train": DOCUMENTS})
        documents = read_documents(Path(folder, "train.jsonl"), relation)
    RelationExtractor.fit(relation, documents).save(out / "relations")


if __name__ == "__main__":
    for variable in (NETWORKS_VARIABLE, "MLFLOW_TRACKING_URI", "PREFECT_API_URL"):
        os.environ.pop(variable, None)
    release = FIXTURES / version("nutsbolts")
    shutil.rmtree(release, ignore_errors=True)
    for store in (store_workspace, store_physics, store_label_model, store_relation_model):
        store(release)
    check_no_paths(release, Path(gettempdir(), gettempprefix()), ROOT, Path(sys.prefix))
    print(f"Wrote {release}")
