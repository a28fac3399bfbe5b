"""Time `nutsbolts parse` as a whole process, beside RapidOCR's text pass on the same images.

python benchmarks/speed.py FOLDER [PYTHON]

RapidOCR brings a second OpenCV, so it needs an environment of its own: PYTHON is that one's interpreter.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from nutsbolts.physics.diagram.figure import SUFFIXES

RAPIDOCR = "import sys, rapidocr; engine = rapidocr.RapidOCR(); [engine(path) for path in sys.argv[1:]]"


def measure(command: list[str | Path]) -> tuple[float, float]:
    """Wall seconds, and peak memory in GB as Linux reports it."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9


def main(folder: str, rapidocr_python: str | None = None) -> None:
    images = sorted(path for path in Path(folder).iterdir() if path.suffix.lower() in SUFFIXES)
    with tempfile.TemporaryDirectory() as out:
        commands: dict[str, list[str | Path]] = {
            "nutsbolts parse": [Path(sys.executable).with_name("nutsbolts"), "parse", "--out", out]
        }
        if rapidocr_python:
            commands["RapidOCR, text only"] = [rapidocr_python, "-c", RAPIDOCR]
        print(f"| | One figure, cold | Per figure, batch of {len(images)} | Peak memory |\n|---|---|---|---|")
        for name, command in commands.items():
            measure([*command, images[0]])  # Fills the caches of Python and numba.
            one, _ = measure([*command, images[0]])
            batch, memory = measure([*command, *images])
            print(f"| {name} | {one:.1f} s | {batch / len(images):.2f} s | {memory:.2f} GB |")


if __name__ == "__main__":
    main(*sys.argv[1:])
