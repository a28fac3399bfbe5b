"""Draw a problem, have the bundled models parse and solve it, and show the outcome as the README's picture.

python scripts/readme_picture.py
"""

import math
import textwrap
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Arc, Polygon

from nutsbolts.physics import ProblemSolver, Result
from nutsbolts.physics.report import as_row, as_text

IMAGES = Path(__file__).parents[1] / "docs/images"
TEXT = "The incline is frictionless. Find the acceleration of the block."
SLOPE, MASS, PULL = 30, 4, 32
ANSWER = PULL / MASS - 9.8 * math.sin(math.radians(SLOPE))


def draw_problem(path: Path) -> None:
    figure = Figure(figsize=(5.6, 3.8), dpi=100)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 560), ylim=(0, 380))
    axes.axis("off")
    foot, turn = np.array([30, 40]), math.radians(SLOPE)
    along, up = np.array([math.cos(turn), math.sin(turn)]), np.array([-math.sin(turn), math.cos(turn)])
    top = foot + 570 * along
    block = [foot + x * along + y * up for x, y in ((220, 0), (330, 0), (330, 76), (220, 76))]
    for corners, colour in (([foot, (top[0], foot[1]), top], "0.88"), (block, "burlywood")):
        axes.add_patch(Polygon(corners, facecolor=colour, edgecolor="black", linewidth=2))
    axes.add_patch(Arc(foot, 170, 170, theta2=SLOPE, linewidth=1.2))
    tail = foot + 330 * along + 38 * up
    arrow = {"arrowstyle": "-|>", "color": "navy", "linewidth": 3, "mutation_scale": 25, "shrinkA": 0}
    axes.annotate("", tail + 130 * along, tail, arrowprops=arrow)
    for place, words in (
        (foot + (122, 28), f"{SLOPE}°"),
        (np.mean(block, axis=0), f"{MASS} kg"),
        (tail + 70 * along + 36 * up, f"{PULL} N"),
    ):
        axes.text(*place, words, fontsize=17, ha="center", va="center")
    figure.savefig(path, metadata={"Software": None})


def draw_outcome(result: Result, path: Path) -> None:
    (parse,), row = result.figures.values(), as_row(result)
    (working,) = row["derivation"]
    figure = Figure(figsize=(12, 3.9), dpi=100)
    picture = figure.add_axes((0, 0, 0.44, 0.88))
    picture.imshow(parse.overlay())
    picture.axis("off")
    figure.text(0.5, 0.97, f"“{TEXT}”", fontsize=16, ha="center", va="top")
    laws = [
        textwrap.fill(f"{n}. {step['law']}", 30, subsequent_indent="   ")
        for n, step in enumerate(working["steps"], 1)
    ]
    for left, title, lines in ((0.44, "Parsed", sorted(parse.literals)), (0.75, "Solved", laws)):
        figure.text(left, 0.8, title, fontsize=14, weight="bold", va="top")
        figure.text(left, 0.7, "\n".join(lines), family="monospace", fontsize=11, va="top", linespacing=1.6)
    figure.text(0.75, 0.15, working["answer"].replace("^2", "²"), fontsize=24, weight="bold", color="navy")
    figure.savefig(path, metadata={"Software": None})


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    draw_problem(IMAGES / "incline.png")
    result = ProblemSolver().solve(TEXT, IMAGES / "incline.png")
    print(as_text(result))
    solution = result.parts[0].solution
    if not (solution and math.isclose(solution.quantity.si, ANSWER, rel_tol=0.01)):
        raise SystemExit(f"the answer should be {ANSWER:.2f} m/s^2")
    draw_outcome(result, IMAGES / "solved.png")
