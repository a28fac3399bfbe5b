"""Two cases, trips and shares of energy, and facts that only the rules read."""

import pytest

from nutsbolts.physics import ProblemSolver
from nutsbolts.physics.report import as_text

SPRING = "A force of 12 N stretches a spring 3.0 cm. What force is needed to stretch it 8.0 cm?"


@pytest.fixture(scope="module")
def solver():
    return ProblemSolver()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (SPRING, 32),
        (
            "A force accelerates a 3 kg cart at 4 m/s^2. What acceleration does it give an 8 kg cart?",
            1.5,
        ),
        ("It takes 6.0 J of work to stretch a spring 10 cm. How much work will stretch it 25 cm?", 37.5),
        ("A ferry sails at 5 m/s for 200 s and then at 8 m/s for 100 s. What is its average speed?", 6),
        ("A skater does one lap of a 250 m rink in 40 s. What is her average velocity?", 0),
        (
            "A 2 kg cart at 3 m/s sticks to a 6 kg cart at rest. What fraction of the energy is lost?",
            0.75,
        ),
        (
            "A 1 kg ball hits a wall at 10 m/s and rebounds at 6 m/s. What percent of its energy is left?",
            0.36,
        ),
        (
            "A 3.0 kg tile is held against a wall by a horizontal push. The coefficient of static "
            "friction is 0.40. What is the least force that keeps it from sliding?",
            73.5,
        ),
        (
            "A flare is fired at 19.6 m/s at 30° above the horizontal. How long until it reaches its peak?",
            1,
        ),
        (
            "A 60 kg visitor stands on the Moon, where gravity is one-sixth that of Earth. Find her weight.",
            98,
        ),
    ],
)
def test_it_is_answered(solver, text, value):
    (part,) = solver.solve(text).parts
    assert part.solution.quantity.si == pytest.approx(value, rel=0.02)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("A force of 12 N stretches a spring 3 cm. What force stretches it an additional 3 cm?", 24),
        (
            "On a rough floor, 20 N accelerates a 5 kg box at 2 m/s^2. What acceleration does 50 N give?",
            8,
        ),
        ("A van drives 90 km to a town and back in 3.0 h. What is its average speed?", 16.7),
        (
            "A 2.0 kg box rests on top of a 6.0 kg box on a table. What normal force does the table exert?",
            78.4,
        ),
        (
            "A 5.0 kg log at rest bursts into two. A 2.0 kg piece moves at 30 m/s. How fast is the other?",
            20,
        ),
        (
            "A bolt dropped down a shaft is heard to splash 3 s later. Sound goes 340 m/s. Find the drop.",
            40.6,
        ),
    ],
)
def test_the_answer_is_right_or_withheld(solver, text, value):
    (part,) = solver.solve(text).parts
    assert not part.solution or part.solution.quantity.si == pytest.approx(value, rel=0.02)


def test_a_proportion_shows_both_cases_and_what_it_assumes(solver):
    shown = as_text(solver.solve(SPRING))
    assert "first case = 3 cm" in shown and "second case = 8 cm" in shown and "else is the same" in shown
