from dataclasses import replace
from types import SimpleNamespace

import pytest

from nutsbolts.physics.language.statements import Quantity, parse_statement
from nutsbolts.physics.mechanics.solution import Step
from nutsbolts.physics.report import as_text, wording

EXPECTED = """\
Part (a)
Find        acceleration of the sled
Given       mass of the sled = 2 kg
            sled: from rest
            net force on the sled = 6 N
Assuming    No drag
Working     1. Newton's second law
                 F_net = m·a
                 6 = 2·a
                 a = 3 m/s^2
Answer      3.00 m/s^2   (confidence 0.99)

Part (b)
No answer   It needs the time. The best answer found has confidence 0.31.

Read as     0.96  mass(sled, 2 kg)
            0.90  from_rest(sled)
            0.40  net_force(sled, 6 N)
            0.80  a: acceleration(sled, ?)"""


def test_each_part_shows_its_working_or_what_is_missing(sled):
    assert as_text(sled) == EXPECTED


@pytest.mark.parametrize(
    ("changes", "shown"),
    [
        ({"quantity": Quantity(9.996, "kg*m/s")}, "10.0 kg·m/s"),
        ({"quantity": Quantity(-0.012345, "m")}, "-0.0123 m"),
        ({"quantity": Quantity(999_999, "J")}, "1.00×10^6 J"),
        ({"quantity": Quantity(-0.0, "N")}, "0 N"),
        ({"quantity": Quantity(36.87, "degree")}, "36.9°"),
        ({"quantity": Quantity(12.5, "percent")}, "12.5%"),
        ({"quantity": Quantity(4.0)}, "4.00"),
        ({"quantity": Quantity(2 / 3, "s"), "givens": (parse_statement("mass(x, 1.2345 kg)"),)}, "0.6667 s"),
        ({"quantity": Quantity(2 / 3, "s"), "givens": (parse_statement("mass(x, 15000 kg)"),)}, "0.667 s"),
        ({"quantity": None, "expression": "sqrt(2*g*h)"}, "√(2·g·h)"),
        ({"choice": "B"}, "(B) 3 m/s^2"),
    ],
)
def test_the_answer_is_the_last_line(answering, changes, shown):
    assert as_text(answering(**changes)).splitlines()[-1] == f"Answer      {shown}   (confidence 0.90)"


@pytest.mark.parametrize(
    ("literal", "words"),
    [
        ("speed(car, final, 12.5 km/h)", "final speed of the car = 12.5 km/h"),
        ("speed(body, now, 2*v)", "speed = 2·v"),
        ("mass(A, 5.97e24 kg)", "mass of A = 5.97×10^24 kg"),
        ("scaled(car, kinetic_energy, 2)", "kinetic energy of the car is multiplied by 2"),
        ("shape(wheel, thick_ring)", "wheel: shape thick ring"),
        ("other(car, 3 m)", "quantity of the car = 3 m"),
        ("time(car, 3 s)", "time for the car = 3 s"),
        ('value(angle1, "60 degree")', "angle1 = 60°"),
        ("rests_on(b1, g1)", "rests_on(b1, g1)"),
    ],
)
def test_givens_are_in_words_and_say_if_the_figure_gave_them(answering, literal, words):
    given = parse_statement(literal)
    result = replace(answering(givens=(given,)), from_figures={given: 0.8})
    assert f"Given       {words} (from the figure)\n" in as_text(result)


def test_an_arrows_value_is_given_under_the_symbol_that_the_working_uses(answering):
    figure = SimpleNamespace(literals={'symbol(arrow1, "F_2")': 0.9, 'symbol(arrow12, "T")': 0.9})
    result = replace(answering(givens=(parse_statement('value(arrow1, "9 N")'),)), figures={"a.png": figure})
    assert "Given       F_2 (arrow1) = 9 N\n" in as_text(result)


def test_a_line_of_working_is_not_repeated():
    assert wording.lines_of(Step("Sum", "F_net = F", "F_net = 6", "F_net = 6 N")) == [
        "F_net = F",
        "F_net = 6 N",
    ]


def test_a_users_words_never_reach_the_terminal_as_escapes(answering):
    result = replace(answering("B"), choices=(("B", "[red]\x1b[2J\x9b3\u202e\udcff\nm"),))
    assert r"(B) [red]\x1b[2J\x9b3\u202e\udcff m" in as_text(result)
