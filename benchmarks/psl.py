"""Run `nutsbolts psl` beside Java PSL, as whole processes.

python benchmarks/psl.py infer CASES JAR    Each case in the folder CASES; JAR is psl-runtime.jar.
python benchmarks/psl.py learn CASES [JAR]  Each that has a learn split, by every learner, and by Java's.
python benchmarks/psl.py scale              Generated programs of one to ten million ground rules.

The jar is in the `pslpython` package. CASES has a folder per case, and `reference.csv` with their optima.
"""

import csv
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

NUTSBOLTS = Path(sys.executable).with_name("nutsbolts")
HEAVY = ("citeseer", "cora-linear", "jester", "drug-drug-interaction")
LEARNERS = ("map-loss", "pseudolikelihood", "perceptron", "large-margin")
HEADLINES = {"discrete": "f1", "categorical": "accuracy", "continuous": "mse", "auc": "auroc"}
REPEATS = 3
PATIENCE = 300  # seconds
FRIENDS = 9


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def measure(command: list[str | Path], folder: Path) -> Cost | None:
    """None if it takes too long. What the command prints is left in the file `log`."""
    with (folder / "log").open("w") as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log, cwd=folder)
        timer = threading.Timer(PATIENCE, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        timer.cancel()
    if status and wall < PATIENCE:
        sys.exit(f"{command[0]} failed:\n{(folder / 'log').read_text()}")
    return None if status else Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def ours(model: Path, *flags: str) -> tuple[Cost | None, dict[str, Any]]:
    with tempfile.TemporaryDirectory() as out:
        cost = measure([NUTSBOLTS, "psl", model, "--out", out, *flags], Path(out))
        return cost, json.loads(Path(out, "report.json").read_text()) if cost else {}


def java(model: Path, jar: Path, *, learn: bool) -> tuple[Cost | None, str]:
    """Its cost, and the first metric of each evaluator."""
    with tempfile.TemporaryDirectory() as out:
        for each in model.parent.iterdir():
            Path(out, each.name).symlink_to(each)
        document = json.loads(model.read_text())
        options = {"runtime.learn": learn, "runtime.inference.output.results.dir": f"{out}/results"}
        options |= {"runtime.inference": True, "runtime.log.level": "INFO"}
        config = Path(out, "benchmark.json")
        config.write_text(json.dumps(document | {"options": document.get("options", {}) | options}))
        cost = measure(["java", "-cp", jar, "org.linqs.psl.runtime.Runtime", config], Path(out))
        scores = re.findall(r"Evaluation results: .*?: (\d+\.\d+)", Path(out, "log").read_text())
        return cost, ", ".join(f"{float(score):.3f}" for score in scores)


def headlines(report: dict[str, Any]) -> str:
    return ", ".join(f"{each['metrics'][HEADLINES[each['evaluator']]]:.3f}" for each in report["evaluations"])


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*names: str) -> None:
    row(*names)
    print("|---" * len(names) + "|")


def references(cases: Path) -> list[dict[str, str]]:
    return list(csv.DictReader((cases / "reference.csv").read_text().splitlines()))


def infer(cases: Path, jar: Path) -> None:
    """Medians, with the two programs run by turns."""
    heading("Case", "Terms", "Error of objective", "Violation", "Wall s", "CPU s", "Peak MB", "CPU ratio")
    ratios = {}
    for case in references(cases):
        model = cases / case["case"] / "model.json"
        _, report = ours(model)  # Also fills the caches of Python and numba.
        if report["ground_terms"] != int(case["ground_terms"]):
            sys.exit(f"{case['case']} has {report['ground_terms']} terms, not {case['ground_terms']}")
        runs = [(ours(model)[0], java(model, jar, learn=False)[0]) for _ in range(REPEATS)]
        own, theirs = (Cost(*np.median(np.array(side, float), axis=0)) for side in zip(*runs, strict=True))
        ratios[case["case"]] = theirs.cpu / own.cpu
        row(
            case["case"],
            f"{report['ground_terms']:,}",
            f"{abs(report['objective'] / float(case['optimum']) - 1):.0e}",
            f"{report['max_violation']:.0e}",
            *(
                f"{a:.{digits}f} / {b:.{digits}f}"
                for a, b, digits in zip(own, theirs, (1, 1, 0), strict=True)
            ),
            f"{ratios[case['case']]:.1f}",
        )
    mean = statistics.geometric_mean(ratios[name] for name in HEAVY)
    print(f"\nPairs are ours / Java's. Geometric mean of the CPU ratio on {', '.join(HEAVY)}: {mean:.1f}")


def learn(cases: Path, jar: Path | None = None) -> None:
    def cell(cost: Cost | None, scores: str) -> str:
        return f"{scores} ({cost.wall:.0f} s)" if cost else f"over {PATIENCE} s"

    heading("Case", "Stated weights", *LEARNERS, *["Java"] * bool(jar))
    for case in references(cases):
        model = cases / case["case"] / "model.json"
        if '"learn"' in model.read_text():
            runs = (ours(model, "--learner", learner) for learner in LEARNERS)
            cells = [cell(cost, headlines(report) if cost else "") for cost, report in runs]
            cells += [cell(*java(model, jar, learn=True))] if jar else []
            row(case["case"], headlines(ours(model)[1]), *cells)


def scale() -> None:
    heading("Ground rules", "Wall s", "Peak MB", "s per million", "Relative gap")
    for millions in (1, 2, 5, 10):
        with tempfile.TemporaryDirectory() as folder:
            cost, report = ours(write_network(Path(folder), millions * 10**6 // (2 * FRIENDS + 2)))
        if cost is None:
            sys.exit(f"{millions} million took over {PATIENCE} s")
        pace, gap = cost.wall / report["ground_terms"] * 1e6, report["duality_gap"] / report["objective"]
        row(
            f"{report['ground_terms']:,}",
            f"{cost.wall:.1f}",
            f"{cost.megabytes:.0f}",
            f"{pace:.1f}",
            f"{gap:.0e}",
        )


def write_network(folder: Path, people: int) -> Path:
    """Collective classification on one random graph, which no partition into components helps."""
    rng, person = np.random.default_rng(0), np.arange(people)
    friend = person[:, None] + rng.integers(1, people // FRIENDS, (people, FRIENDS)).cumsum(axis=1)
    np.savetxt(folder / "knows.txt", np.c_[person.repeat(FRIENDS), friend.ravel() % people], "%d", "\t")
    np.savetxt(folder / "hint.txt", np.c_[person, rng.uniform(0.01, 1, people)], ("%d", "%.3f"), "\t")
    np.savetxt(folder / "people.txt", person, "%d")
    rules = [
        "1: Knows(A, B) & Votes(A) -> Votes(B) ^2",
        "1: Knows(A, B) & Votes(B) -> Votes(A) ^2",
        "5: Hint(A) -> Votes(A) ^2",
        "1: !Votes(A) ^2",
    ]
    predicates = {
        "Knows/2": {"observations": ["knows.txt"]},
        "Hint/1": {"observations": ["hint.txt"]},
        "Votes/1": {"targets": ["people.txt"]},
    }
    (folder / "model.json").write_text(json.dumps({"rules": rules, "predicates": predicates}))
    return folder / "model.json"


if __name__ == "__main__":
    commands: dict[str, Any] = {"infer": infer, "learn": learn, "scale": scale}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*(Path(argument).resolve() for argument in sys.argv[2:]))
