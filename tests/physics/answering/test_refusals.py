"""What the solver says of what it leaves unanswered."""

import pytest

from nutsbolts.physics import ProblemSolver


@pytest.fixture(scope="module")
def solver():
    return ProblemSolver()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("What is the kinetic energy of the 3 kg keg in the figure?", "figure, which is not given"),
        ("What is the kinetic energy of the 3 kg keg of the previous problem?", "another problem"),
    ],
)
def test_what_lies_outside_the_text_is_named(solver, text, cause):
    (part,) = solver.solve(text).parts
    assert cause in part.reason


def test_a_withheld_answer_is_not_blamed_on_a_missing_given():
    (part,) = ProblemSolver(confidence=1).solve("What is the weight of the 3 kg keg in the figure?").parts
    assert "sure enough" in part.reason


def test_of_two_things_the_first_is_answered_with_a_warning(solver):
    text = (
        "A net force of 12 N pushes a 3 kg keg from rest for 5 s. Find its acceleration and its final speed."
    )
    result = solver.solve(text)
    assert result.parts[0].solution.quantity.si == pytest.approx(4)
    assert "two things" in result.warnings[0]
