"""Each problem in the two files beside this one is followed by its answers; `none` is an expected refusal."""

import re
from pathlib import Path

import pytest

from nutsbolts.physics.language.statements import Quantity, parse_statement
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.text.functions import solve_functions
from nutsbolts.physics.text.parts import split_parts
from nutsbolts.physics.text.plain import plain_text
from nutsbolts.physics.text.vectors import solve_vectors


def solved(solver, text, letter="", asked="other(body, ?)"):
    plain = plain_text(text)
    part = next(part for part in split_parts(plain) if part.letter == letter)
    return solver(plain, part, [], parse_statement(asked))


def cases(solver, name):
    lines = Path(__file__).with_name(f"problems_of_{name}.txt").read_text("utf-8").splitlines()
    for index, (text, answers) in enumerate(zip(lines[::2], lines[1::2], strict=True)):
        for entry in answers.removeprefix("= ").split("; "):
            letter, answer = re.fullmatch(r"(?:([a-i]+) )?(.*)", entry).groups("")
            yield pytest.param(solver, text, letter, answer, id=f"{name}-line-{2 * index + 1}{letter}")


@pytest.mark.parametrize(
    ("solver", "text", "letter", "answer"),
    [*cases(solve_functions, "functions"), *cases(solve_vectors, "vectors")],
)
def test_a_problem_gets_its_answer(solver, text, letter, answer):
    if answer == "none":
        with pytest.raises(Unsolved):
            solved(solver, text, letter)
        return
    value, _, unit = answer.partition(" ")
    found = solved(solver, text, letter).quantity
    assert dimension(found.unit) == dimension(unit)
    assert found.si == pytest.approx(Quantity(float(value), unit).si, rel=1e-3)


@pytest.mark.parametrize("solver", [solve_functions, solve_vectors])
def test_an_ordinary_problem_is_left_alone(solver):
    with pytest.raises(Unsolved, match="gives no"):
        solved(solver, "A car at x = 0 drives east at 20 m/s until t = 3 s. How far does it go?")


def test_the_answer_is_in_the_asked_unit():
    text = "A car's position is x = 5t^2 m. What is its speed at t = 1 s?"
    assert solved(solve_functions, text, asked="speed(car, now, ? km/h)").quantity == Quantity(36, "km/h")


def test_the_words_of_the_part_outweigh_a_wrong_reading():
    text = "A car's position is x = 5t^2 m. What is its speed at t = 1 s?"
    solution = solved(solve_functions, text, asked="time(car, ? min)")
    assert (str(solution.asked), solution.quantity) == ("other(car, ?)", Quantity(10, "m/s"))


@pytest.mark.parametrize(
    ("text", "expression"),
    [
        ("A force F = kx^2 acts. How much work does it do from x = 0 to x = L?", "L**3*k/3"),
        ("A bead of mass m has position x = bt^3. Find the net force as a function of time.", "6*b*m*t"),
        ("A magnet toy stores U(r) = c/r^3 - b/r^2. Find the equilibrium separation.", "3*c/(2*b)"),
    ],
)
def test_symbols_give_an_expression(text, expression):
    solution = solved(solve_functions, text)
    assert (solution.quantity, solution.expression) == (None, expression)


def test_the_steps_show_the_calculus():
    solution = solved(solve_functions, "A cart starts from rest with a = 6t m/s^2. Where is it at t = 2 s?")
    assert [step.result for step in solution.steps] == [
        "v = 3·t^2 + v_0",
        "v_0 = 0",
        "x = t^3 + x_0",
        "x = 8 m",
    ]
    assert solution.assumptions == ("It starts at the origin",)


def test_the_steps_show_the_vectors():
    solution = solved(
        solve_vectors, "Forces of 6 N east and 8 N south act on a 2 kg puck. Find its acceleration."
    )
    assert [step.result for step in solution.steps] == [
        "F_net = (6î - 8ĵ) N",
        "a = (3î - 4ĵ) m/s^2",
        "|A| = 5",
    ]
