"""Graphs that we plot are read back, and questions about them are answered."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from nutsbolts.physics import ProblemSolver
from nutsbolts.physics.diagram.parser import DiagramParser
from nutsbolts.physics.graphs.graph import Graph
from nutsbolts.physics.mechanics.solution import Unsolved

TRAM = [0, 4, 10, 14, 16], [2, 10, 10, -2, -2]
PRESS = [0, 2, 6, 8], [0, 30, 30, 0]
SPEED, FORCE = ("Time (s)", "Velocity (m/s)"), ("x (m)", "Force (N)")


@pytest.fixture(scope="module")
def plot(tmp_path_factory):
    def save(titles, *curves, colour="tab:blue", grid=False):
        figure = Figure(figsize=(5.5, 3.8), dpi=110, layout="constrained")
        axes = figure.add_subplot(xlabel=titles[0], ylabel=titles[1])
        for curve in curves:
            axes.plot(*curve, color=colour, linewidth=2.5)
        axes.grid(grid)
        figure.savefig(path := tmp_path_factory.mktemp("graphs") / "graph.png")
        return path

    return save


@pytest.fixture(scope="module")
def parser():
    return DiagramParser()


@pytest.fixture(scope="module")
def solver():
    return ProblemSolver()


@pytest.mark.parametrize("grid", [False, True])
@pytest.mark.parametrize("colour", ["tab:red", "black"])
def test_a_plotted_curve_is_recovered(parser, plot, colour, grid):
    graph = parser.parse(plot(SPEED, TRAM, colour=colour, grid=grid)).graph
    assert (graph.x_unit, graph.y_unit) == ("s", "m/s")
    times = np.arange(0.5, 16)
    assert [*map(graph.value, times)] == pytest.approx(np.interp(times, *TRAM), abs=0.15)


def test_units_of_the_axes_are_converted(parser, plot):
    graph = parser.parse(plot(("Time (ms)", "Force (kN)"), PRESS)).graph
    assert graph.area(graph.start, graph.end) == pytest.approx(180, rel=0.02)


@pytest.mark.parametrize(
    ("titles", "curves"), [(SPEED, [TRAM, ([0, 16], [0, 6])]), (("Time", "Velocity"), [TRAM]), (SPEED, [])]
)
def test_only_one_curve_on_axes_with_units_is_a_graph(parser, plot, titles, curves):
    assert parser.parse(plot(titles, *curves)).graph is None


def test_a_diagram_is_no_graph(parser, trunk_figure):
    assert parser.parse(trunk_figure).graph is None


def test_slopes_areas_and_travel():
    x = np.linspace(0, 16, 400)
    graph = Graph(x, np.interp(x, *TRAM), "s", "m/s", grain=0.02)
    assert [graph.slope(2), graph.slope(7), graph.slope(12)] == pytest.approx([2, 0, -3])
    assert graph.area(0, 16) == pytest.approx(96, rel=1e-3)
    assert graph.area(14, 16, signed=False) == pytest.approx(4, rel=1e-2)
    assert graph.travel(0, 16) == pytest.approx(20, rel=1e-2)
    assert graph.where_area_is(44) == pytest.approx(6, abs=0.05)
    with pytest.raises(Unsolved, match="corner"):
        graph.slope(10)
    with pytest.raises(Unsolved, match="does not reach"):
        graph.value(20)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What is its acceleration at t = 12 s?", -3),
        ("What is its velocity at t = 3 s?", 8),
        ("What is its displacement between 4 s and 10 s?", 60),
        ("How far does it travel in the first 4 s?", 24),
        ("What is its average acceleration from t = 0 to t = 10 s?", 0.8),
        ("Its mass is 500 kg. What is the net force on it at t = 2 s?", 1000),
    ],
)
def test_questions_about_a_motion(solver, plot, question, value):
    (part,) = solver.solve(f"The graph shows the velocity of a tram. {question}", plot(SPEED, TRAM)).parts
    assert part.solution.quantity.si == pytest.approx(value, rel=0.02)
    assert "graph" in part.solution.steps[0].law


def test_the_laws_go_on_from_an_area(solver, plot):
    text = (
        "The graph shows the net force on a 10 kg trolley that starts from rest. "
        "(a) How much work is done on it from x = 0 to x = 8 m? (b) What is its speed at x = 8 m?"
    )
    found = [part.solution.quantity.si for part in solver.solve(text, plot(FORCE, PRESS)).parts]
    assert found == pytest.approx([180, 6], rel=0.02)


def test_a_time_off_the_graph_has_no_answer(solver, plot):
    text = "The graph shows the velocity of a tram. What is its velocity at t = 40 s?"
    (part,) = solver.solve(text, plot(SPEED, TRAM)).parts
    assert not part.solution and "graph" in part.reason
