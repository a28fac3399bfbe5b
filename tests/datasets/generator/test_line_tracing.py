import math

import pytest

from nutsbolts.datasets.generator.painting import paint
from nutsbolts.datasets.generator.paints import BLACK, WHITE
from nutsbolts.datasets.generator.plane import circle
from nutsbolts.datasets.generator.sketch import Layer, Mark, Trace
from nutsbolts.datasets.generator.tracing import trace

SQUARE = Mark([100 + 100j, 200 + 100j, 200 + 200j, 100 + 200j], Layer.BODY, Trace.LINES, BLACK, 2, WHITE)


def stroke(*points, kind=Trace.LINES, colour=BLACK, width=2):
    return Mark(list(points), Layer.LINK, kind, colour, width)


def traced(*marks):
    return trace(marks, paint(marks, 400, 300, WHITE))


def test_a_square_has_four_lines_and_four_corners():
    lines, corners = traced(SQUARE)
    assert [line.length for line in lines] == pytest.approx([100] * 4)
    assert {tuple(map(round, c.points[0])) for c in corners} == {
        (100, 100),
        (200, 100),
        (200, 200),
        (100, 200),
    }


def test_a_body_cuts_the_line_behind_it():
    lines, corners = traced(stroke(20 + 150j, 380 + 150j), SQUARE)
    pieces = [line.length for line in lines if line.center[1] == 150 and line.heading == 0]
    assert sorted(pieces) == pytest.approx([80, 180], abs=3)
    assert len(corners) == 6


def test_a_block_s_base_is_one_line_with_its_floor():
    lines, _ = traced(stroke(20 + 200j, 380 + 200j), SQUARE)
    assert sorted(line.length for line in lines) == pytest.approx([100, 100, 100, 360], abs=3)


def test_a_circle_is_two_arcs():
    arcs, corners = traced(stroke(*circle(200 + 150j, 80), kind=Trace.ARCS))
    assert [arc.kind for arc in arcs] == ["arc", "arc"]
    assert [math.dist(p, (200, 150)) for arc in arcs for p in arc.points] == pytest.approx([80] * 6, abs=0.5)
    assert not corners


def test_short_and_invisible_strokes_are_no_lines():
    assert traced(stroke(50 + 50j, 56 + 50j), stroke(20 + 90j, 300 + 90j, colour=WHITE)) == ((), ())


@pytest.mark.parametrize("width", [1, 2.5, 6])
def test_a_stroke_is_painted_at_its_place_and_width(width):
    ink = 1 - paint([stroke(20 + 100.3j, 380 + 100.3j, width=width)], 400, 300, WHITE)[:, 200, 0] / 255
    assert ink.sum() == pytest.approx(width, abs=0.6)
    assert sum((row + 0.5) * share for row, share in enumerate(ink)) / ink.sum() == pytest.approx(
        100.3, abs=0.4
    )
