"""The paper's Figure 1, drawn and worded by us, and scenes written in a few lines."""

import re

import pytest

from nutsbolts.physics.geometry import box_corners
from nutsbolts.physics.language.statements import parse_statement
from nutsbolts.physics.reconcile import reconcile
from nutsbolts.physics.scene_file import SceneRecord


@pytest.fixture(scope="session")
def trunk_text():
    return (
        "Three forces act on a trunk as it slides 3.00 m to the left across a frictionless floor. "
        "Their magnitudes are F_1 = 5.00 N, F_2 = 9.00 N and F_3 = 3.00 N, and the angle shown is θ = 60.0°. "
        "What is the net work done on the trunk?"
    )


@pytest.fixture(scope="session")
def trunk_figure(tmp_path_factory):
    """The path of a PNG. F_1 points left, F_2 up and to the right at θ, and F_3 down."""
    from matplotlib.figure import Figure
    from matplotlib.patches import Arc, Rectangle

    figure = Figure(figsize=(6, 4), dpi=100)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 600), ylim=(0, 400))
    axes.axis("off")
    axes.add_patch(Rectangle((40, 130), 520, 20, color="0.8", linewidth=0))
    axes.plot((40, 560), (150, 150), color="black", linewidth=2)
    axes.add_patch(Rectangle((230, 150), 140, 90, facecolor="burlywood", edgecolor="black", linewidth=2))
    for tail, tip, name, place in (
        ((230, 195), (110, 195), "$F_1$", (130, 212)),
        ((370, 195), (455, 342), "$F_2$", (400, 325)),
        ((300, 180), (300, 60), "$F_3$", (318, 65)),
    ):
        style = {"arrowstyle": "-|>", "color": "navy", "linewidth": 3, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", tip, tail, arrowprops=style | {"mutation_scale": 25})
        axes.text(*place, name, fontsize=18)
    axes.plot((370, 490), (195, 195), color="black", linewidth=1.2, linestyle="--")
    axes.add_patch(Arc((370, 195), 90, 90, theta2=60, linewidth=1.2))
    axes.text(418, 216, "$θ$", fontsize=18)
    path = tmp_path_factory.mktemp("figures") / "trunk.png"
    figure.savefig(path)
    return path


def element(kind, name, *places):
    points = [tuple(map(float, place.split(","))) for place in places]
    if kind in ("pulley", "ball", "point"):
        return {"id": name, "kind": kind, "center": points[0], "radius": points[1][0] if points[1:] else 0}
    if kind == "block" and len(points) == 2:
        points = box_corners((*points[0], *points[1]))
    return {"id": name, "kind": kind, "points": points}


@pytest.fixture(scope="session")
def reconciled():
    """Reconciles a sketch, of entries such as `rope r 0,0 0,50` and `attached(r, b)`, with statements."""

    def entries(text):
        return [entry.strip() for entry in re.split("[;\n]", text) if entry.strip()]

    def reconcile_sketch(sketch, statements="", symbols=None):
        elements = [element(*entry.split()) for entry in entries(sketch) if "(" not in entry]
        literals = [entry for entry in entries(sketch) if "(" in entry]
        scene = SceneRecord(size=(500, 400), elements=elements, literals=literals).scene()
        return reconcile(scene, [*map(parse_statement, entries(statements))], symbols)

    return reconcile_sketch
