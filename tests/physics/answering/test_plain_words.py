import pytest

from nutsbolts.physics import ProblemSolver, solve_statements
from nutsbolts.physics.report import as_text


@pytest.fixture(scope="module")
def solver():
    return ProblemSolver()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("A hiker walks 5 km north and then 2 km south. What is her displacement?", 3000),
        ("A jogger runs 300 m north and then 100 m south. What is the total distance she covers?", 400),
        ("A hiker walks 3 km east and then 4 km north. What total distance does she walk?", 7000),
        ("A hiker walks 3 km east and then 4 km north. What is the magnitude of her displacement?", 5000),
        ("Forces of 30 N to the right and 18 N to the left act on a 4 kg cart. Find its acceleration.", 3),
        (
            "A 3.0 kg trolley moving north at 4.0 m/s hits a 5.0 kg trolley moving south at 2.0 m/s. "
            "They stick together. Find their common speed.",
            0.25,
        ),
        ("A van slows from 20 m/s to rest in 5 s. What is the magnitude of its acceleration?", 4),
        ("A van slows from 20 m/s to rest in 5 s. What is its acceleration?", -4),
        ("A trolley at 10 m/s brakes with a deceleration of 2 m/s^2. How far does it go in 3 s?", 21),
        ("On a distant planet a bolt dropped from 8 m lands after 2 s. What is the gravity there?", 4),
        ("A 4 kg lamp sits at rest on a shelf. What is the net force on it?", 0),
        ("A barge glides along a canal at a constant velocity of 2 m/s. What is its acceleration?", 0),
        ("A coin is tossed straight up at 6 m/s. What is its acceleration at the top of its flight?", -9.8),
    ],
)
def test_directions_and_magnitudes_are_heeded(solver, text, value):
    (part,) = solver.solve(text).parts
    assert part.solution.quantity.si == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("A porter carries a 12 kg case 20 m along a level corridor. How much work is done by gravity?", 0),
        ("A 5 kg box is pushed 3 m across a flat floor. What is the change in its potential energy?", 0),
        ("A car moves at 20 m/s. It does not accelerate. How far does it go in 5 s?", 100),
        ("A trolley at 10 m/s decelerates at 2 m/s^2 until it stops. How far has it gone after 8 s?", 25),
        ("What does a 10 kg probe weigh on Neptune?", 112),
        (
            "A 9 kg sled slides down a 25° slope at constant speed while a 14 N force acts up the slope. "
            "Find the coefficient of kinetic friction.",
            0.291,
        ),
    ],
)
def test_the_answer_is_right_or_withheld(solver, text, value):
    (part,) = solver.solve(text).parts
    assert not part.solution or part.solution.quantity.si == pytest.approx(value, rel=0.02)


def test_a_negative_mass_is_refused():
    with pytest.raises(ValueError, match="no physical value"):
        solve_statements(["mass(car, -5 kg)", "acceleration(car, 2 m/s^2)", "net_force(car, ?)"])


def test_a_torque_gives_angular_momentum_over_time():
    givens = ["applied_force(winch, 50 N)", "lever_arm(winch, 0.4 m)", "time(winch, 3 s)"]
    (solution,) = solve_statements([*givens, "angular_momentum(winch, final, ?)"])
    assert solution.quantity.si == pytest.approx(60)


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("A bead's position is x(t) = 3t^2 - t^3 m. What is its velocity at t = 1 s?", "x = 3t^2 - t^3 m"),
        ("A 2 kg puck has the velocity (3î + 4ĵ) m/s. What is its kinetic energy?", "3î"),
    ],
)
def test_a_formula_is_shown_among_the_givens(solver, text, given):
    assert given in as_text(solver.solve(text)).partition("Working")[0]


def test_a_fact_is_shown_in_words(solver):
    text = "Masses of 3 kg and 7 kg hang from a light string over a pulley. Find the acceleration."
    assert "two bodies hang from a rope over a pulley" in as_text(solver.solve(text))
