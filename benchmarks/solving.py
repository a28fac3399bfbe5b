"""Time the bundled solver on each problem of a file: python benchmarks/solving.py PROBLEMS.jsonl"""

import statistics
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

from nutsbolts.datasets.problems import read_problems
from nutsbolts.physics import ProblemSolver

WARM_UP = "What does a 2 kg bag weigh?"


def main(file: str) -> None:
    solver, seconds = ProblemSolver(), defaultdict(list)
    solver.solve(WARM_UP)
    start = time.perf_counter()
    subprocess.run(
        [Path(sys.executable).with_name("nutsbolts"), "solve", WARM_UP], check=True, capture_output=True
    )
    seconds["One text, as a whole process"].append(time.perf_counter() - start)
    for record in read_problems(Path(file))[0]:
        start = time.perf_counter()
        solver.solve(record.problem)
        seconds["With figures" if record.problem.figures else "Text"].append(time.perf_counter() - start)
    print("| | Problems | Median | Longest |\n|---|---|---|---|")
    for name, own in seconds.items():
        print(f"| {name} | {len(own)} | {statistics.median(own):.2f} s | {max(own):.1f} s |")


if __name__ == "__main__":
    main(*sys.argv[1:])
