import pytest

from nutsbolts.physics.answering.answer import Answer
from nutsbolts.physics.answering.supervision import Truth, answer_scores, labels, matches, parse_score
from nutsbolts.physics.language.statements import Quantity, parse_statement
from nutsbolts.physics.mechanics.solution import Solution
from nutsbolts.physics.problem import Problem
from nutsbolts.physics.text.passage import Passage
from nutsbolts.solver.pipeline.scores import Score

PASSAGE = Passage(Problem("A cart goes 6 m in 2 s. (a) How fast? (b) Why? (c) How far in a minute?"))


def statements(text):
    return [parse_statement(each) for each in text.split(";")]


def answer(part, value, unit="m/s"):
    return Answer(Solution(parse_statement(f"{part}: other(cart, ?)"), Quantity(value, unit), (), ()))


def verdict(truth, candidate):
    given = labels(PASSAGE, truth)["answer"]
    sides = [any(matches(key, candidate) for key in side) for side in (given.true, given.false)]
    return sides[0] if any(sides) else None


@pytest.mark.parametrize(
    ("candidate", "right"),
    [
        (answer("a", -10.9, "km/h"), True),
        (answer("a", 3.1), False),
        (answer("a", 3, "m"), False),
        (answer("b", 3), None),
    ],
)
def test_a_key_labels_its_own_part_alone(candidate, right):
    assert verdict(Truth({"a": Quantity(3, "m/s")}), candidate) is right


def test_a_parsed_part_that_wants_words_has_no_right_number():
    assert (
        verdict(Truth({}, statements("distance(cart, 6 m); a: speed(cart, now, ?)")), answer("b", 3)) is False
    )


def test_only_parts_with_keys_are_scored():
    keys = {"a": Quantity(3, "m/s"), "c": Quantity(180, "m")}
    assert answer_scores(PASSAGE, keys, {"a": answer("a", 3), "b": answer("b", 1)}) == {
        "numeric": Score(1, 2, 1)
    }


def test_parses_match_whatever_their_bodies_are_called():
    true = statements("mass(car, 2000 g); mass(van, 3 kg); speed(van, final, ? km/h)")
    found = statements("mass(one, 2 kg); mass(two, 3 kg); speed(one, final, ?); sticks(one)")
    assert parse_score(true, found) == Score(2, 3, 4)


@pytest.mark.parametrize(
    ("key", "found", "right"),
    [
        (Quantity(100, "m/s"), answer("a", 102.4), 1),
        (Quantity(100, "m/s"), answer("a", 102.55), 0),
        (Quantity(0, "m/s"), answer("a", 0), 1),
        (Quantity(0, "N"), answer("a", 0), 0),
    ],
)
def test_a_score_is_within_a_share_of_the_key_and_in_its_dimension(key, found, right):
    assert answer_scores(PASSAGE, {"a": key}, {"a": found})["numeric"].right == right
