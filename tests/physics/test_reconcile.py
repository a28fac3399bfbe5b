import pytest

from nutsbolts.physics.arrangement.solving import solve_arrangement
from nutsbolts.physics.diagram.parser import DiagramParser
from nutsbolts.physics.language.statements import Quantity, parse_statement
from nutsbolts.physics.reconcile import reconcile

SLOPE = """
    wedge w 50,350 450,119 450,350; block b 223,250 275,220 255,185 203,215; rests_on(b, w)
    angle n 102,320 50,350 110,350; between(n, w, horizontal)
"""
PULLED = """
    ground g 20,300 480,300; block b 150,240 230,300; rests_on(b, g)
    arrow a 230,270 330,212; acts_on(a, b); angle n 280,270 230,270 273,245; between(n, a, horizontal)
"""
PAIR = "block b1 100,100 150,150; block b2 300,100 350,150; "


def said(statements):
    return set(map(str, statements))


def labels(both, predicate):
    return {literal.arguments[-1] for literal in both.scene.literals if literal.predicate == predicate}


def test_the_net_work_on_the_trunk(trunk_figure):
    parse = DiagramParser().parse(trunk_figure)
    text = [*map(parse_statement, ["distance(trunk, 3.00 m)", "frictionless(trunk)", "net_work(trunk, ?)"])]
    symbols = {f"F_{n}": Quantity(size, "N") for n, size in enumerate((5, 9, 3), 1)}
    both = reconcile(parse.scene, text, symbols | {"θ": Quantity(60, "degree")}, parse.confidence)
    solution = solve_arrangement(both, text[-1], moves="left")
    assert (solution.quantity.value, solution.quantity.unit) == (pytest.approx(1.50), "J")


def test_the_figure_fills_in_the_text(reconciled):
    both = reconciled(SLOPE + 'value(n, "30°"); value(b, "2 kg")', "frictionless(crate)")
    assert said(both.statements) == {"mass(crate, 2 kg)", "slope(crate, 30 degree)", "downhill(crate)"}
    assert said(both.depicts) == {"depicts(block1, crate)"}


def test_the_figure_gives_nothing_that_the_text_gives_or_asks(reconciled):
    both = reconciled(
        SLOPE + 'value(n, "30°"); value(b, "2 kg")', "weight(crate, ?); slope(crate, 30 degree)"
    )
    assert "slope" not in {statement.predicate for statement in both.statements}


def test_a_force_comes_with_its_angle(reconciled):
    both = reconciled(PULLED + 'force(a); value(a, "40 N"); value(n, "30°")', "mass(sled, 5 kg)")
    assert said(both.statements) == {"applied_force(sled, 40 N)", "force_angle(sled, 30 degree)"}


def test_amounts_that_no_statement_gives_are_unread(reconciled):
    both = reconciled(PAIR + 'value(b1, "2 kg"); value(b2, "3 kg")', "mass(cart, 2 kg)")
    assert both.unread == [Quantity(3, "kg")]


def test_the_text_corrects_a_lost_decimal_point(reconciled):
    both = reconciled(SLOPE + 'value(b, "25 kg")', "mass(crate, 2.5 kg)")
    assert labels(both, "value") == {"2.5 kg"}


def test_the_text_corrects_a_misread_symbol_and_the_kind_of_its_arrow(reconciled):
    both = reconciled(PULLED + 'velocity(a); symbol(a, "F_l")', "mass(sled, 5 kg)", {"F_1": Quantity(8, "N")})
    assert labels(both, "symbol") == {"F_1"}
    assert "8 N" in labels(both, "value")
    assert {"force", "velocity"} & {literal.predicate for literal in both.scene.literals} == {"force"}


@pytest.mark.parametrize(
    ("sketch", "text"),
    [
        ('symbol(b1, "m_2"); symbol(b2, "m_1")', "mass(block_1, 1 kg); mass(block_2, 2 kg)"),
        ('value(b2, "1 kg")', "mass(cart, 1 kg); mass(box, 2 kg)"),
        ("", "mass(right_box, 1 kg); mass(left_box, 2 kg)"),
    ],
    ids=["by symbol", "by value", "by place"],
)
def test_bodies_are_told_apart(reconciled, sketch, text):
    both = reconciled(PAIR + sketch, text)
    assert [both.bodies[statement.body].center[0] for statement in both.text] == [325, 125]


def test_neither_of_two_equal_rivals_is_taken(reconciled):
    assert reconciled(PAIR, "mass(box, 1 kg)").bodies == {}
