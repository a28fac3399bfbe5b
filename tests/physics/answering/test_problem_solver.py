import pytest

from nutsbolts.physics import Problem, ProblemSolver, problem_pipeline
from nutsbolts.physics.answering.bootstrapping import inferred_parse
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.language.units import dimension


@pytest.fixture(scope="module")
def solver():
    return ProblemSolver()


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("A tram starts from rest and reaches 36 km/h in 5.0 s. How far does it travel?", 25, "m"),
        ("A key is dropped from a bridge 19.6 m high. How long does it take to reach the water?", 2, "s"),
        ("A key falls from rest for 3 s. Taking g = 10 m/s^2, how far does it fall?", 45, "m"),
        (
            r"A net force of $12 \mathrm{~N}$ gives a tin $3\ m\ s^{-2}$ of acceleration. Find its mass.",
            4,
            "kg",
        ),
        ("What is the kinetic energy of a 3.0×10^3-kg van moving at twenty meters per second?", 600, "kJ"),
        ("How much work is done in lifting a 10-lb sack 3.0 ft at constant speed?", 40.7, "J"),
        ("What does a 60-kg visitor weigh on the Moon?", 97.5, "N"),
        (
            "A 2-kg cart moving at 6 m/s hits a 4-kg cart at rest and sticks to it. Find their final speed.",
            2,
            "m/s",
        ),
        ("Find the period of a simple pendulum of length 0.993 m.", 2, "s"),
        ("A bead's position is x(t) = 3t^2 - t^3 m. What is its velocity at t = 1 s?", 3, "m/s"),
    ],
)
def test_plain_problems_are_answered(solver, text, value, unit):
    (part,) = solver.solve(text).parts
    assert part.status == "answered" and part.solution.steps
    assert abs(part.solution.quantity.si) == pytest.approx(Quantity(value, unit).si, rel=0.01)
    assert dimension(part.solution.quantity.unit) == dimension(unit)


def test_each_part_has_its_own_answer_and_unit(solver):
    result = solver.solve(
        "A 4.0-kg box slides from rest down a smooth 30° ramp. (a) Find its acceleration. "
        "(b) How fast, in km/h, is it going after 2.0 s? (c) Discuss whether this is realistic."
    )
    found = [part.solution and part.solution.quantity for part in result.parts]
    assert found == [Quantity(pytest.approx(4.9), "m/s^2"), Quantity(pytest.approx(35.28), "km/h"), None]
    marked = {said.predicate: result.text[start:end] for said, (start, end) in result.spans.items()}
    assert (marked["slope"], marked["time"]) == ("30°", "2.0 s")


@pytest.mark.parametrize(
    ("text", "options", "choice"),
    [
        (
            "A 5 kg sled has an acceleration of 2 m/s^2. What is the net force on it?",
            ["2.5 N", "10 N", "49 N"],
            "b",
        ),
        (
            "If a car's speed is tripled, its kinetic energy is",
            ["the same", "tripled", "nine times as large"],
            "c",
        ),
        ("A ball is dropped from a height h. Its speed as it lands is", ["√(2gh)", "2gh", "√(gh)"], "a"),
        ("Which of these is a vector?", ["mass", "force", "time"], ""),
        (
            "A 5 kg sled has an acceleration of 2 m/s^2. What is the net force on it?",
            ["1 N", "3 N", "7 N"],
            "",
        ),
    ],
)
def test_options_are_matched_and_never_guessed(solver, text, options, choice):
    (part,) = solver.solve(Problem(text, choices=tuple(zip("abc", options, strict=True)))).parts
    assert (part.choice, bool(part.solution)) == (choice, bool(choice))


def test_it_says_what_is_missing(solver):
    (part,) = solver.solve("A car moves at 20 m/s. What is its kinetic energy?").parts
    assert part.status == "unanswered" and "the mass" in part.reason


@pytest.mark.parametrize(
    "text",
    [
        "What is the current in a 5 Ω resistor across 10 V?",
        "A shop sells 12 apples for $3. How much do 20 cost?",
        "A car accelerates from rest at 2 m/s^2. How long does it take to reach the town?",
        "hello",
        "What colour is a 3 kg cat?",
        "__import__('os').getcwd()",
    ],
)
def test_it_does_not_invent(solver, text):
    assert [part.status for part in solver.solve(text).parts] == ["unanswered"]


def test_the_papers_trunk_needs_its_figure(solver, trunk_text, trunk_figure):
    result = solver.solve(trunk_text, trunk_figure)
    assert result.parts[0].solution.quantity == Quantity(pytest.approx(1.5), "J")
    assert any(said.predicate == "depicts" for said in result.from_figures)
    assert solver.solve(trunk_text).parts[0].status == "unanswered"


def test_an_unreadable_figure_is_named_and_the_text_is_solved(solver, tmp_path):
    result = solver.solve("What is the weight of a 10 kg box?", tmp_path / "lost.png")
    assert result.parts[0].solution.quantity.si == pytest.approx(98) and "lost.png" in result.warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"), [(" ", "characters"), ("x" * 20_001, "20,000"), ("3 m, " * 200, "amounts")]
)
def test_input_past_a_limit_is_refused(solver, text, cause):
    with pytest.raises(ValueError, match=cause):
        solver.solve(text)


def test_a_folder_with_no_model_is_refused(tmp_path):
    with pytest.raises(ValueError, match="holds no model"):
        ProblemSolver(tmp_path)


@pytest.mark.parametrize(("key", "found"), [(Quantity(2, "s"), True), (Quantity(77, "s"), False)])
def test_a_key_gives_a_parse_only_if_a_reading_yields_it(solver, key, found):
    exercise = problem_pipeline().load("A nut drops 19.6 m from a tree. How long does it fall?")
    statements = inferred_parse(exercise, solver.model.predict(exercise), {"": key})
    assert (statements and {"dropped", "time"} <= {said.predicate for said in statements}) == (found or None)
