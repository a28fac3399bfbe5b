import math
from itertools import islice

import pytest

from nutsbolts.physics.answering.by_laws import by_laws
from nutsbolts.physics.answering.readings import Beliefs
from nutsbolts.physics.mechanics.lawbook import standard_laws
from nutsbolts.physics.problem import Problem
from nutsbolts.physics.text.claims import Ask, Implied, Role
from nutsbolts.physics.text.passage import Passage


def beliefs(text, roles, asks, facts=()):
    passage = Passage(Problem(text))
    claims = {
        Role(m, name): p for m, own in zip(passage.mentions, roles, strict=True) for name, p in own.items()
    }
    claims |= {
        Ask(q, name): p for q, own in zip(passage.questions, asks, strict=True) for name, p in own.items()
    }
    return Beliefs(passage, claims | {Implied("", name): p for name, p in facts}, 0.0)


def best(found, part=0):
    answers = by_laws(found, found.passage.questions[part], standard_laws())
    return max(answers, key=answers.get, default=None)


def test_readings_come_once_each_and_by_rising_cost():
    found = beliefs(
        "It goes 3 m in 2 s. What?",
        [{"distance": 0.6, "rise": 0.3}, {"time": 0.8}],
        [{"acceleration": 0.7, "average_speed": 0.2}],
        [("from_rest", 0.4)],
    )
    readings = list(islice(found.readings(found.passage.questions[0]), 100))
    costs = [reading.cost for reading in readings]
    assert len({reading.statements for reading in readings}) == len(readings) == 3 * 2 * 2 * 2
    assert costs == sorted(costs) and costs[:2] == pytest.approx([0, math.log(0.6 / 0.4)])


def test_a_less_likely_role_wins_if_only_it_gives_an_answer():
    roles = [{"mass": 0.99}, {"radius": 0.7, "rise": 0.25}]
    answer = best(beliefs("A 2 kg book, 3 m. Find it.", roles, [{"potential_energy": 0.9}]))
    assert answer.solution.quantity.si == pytest.approx(2 * 9.8 * 3)
    assert "rise" in {claim.measure for claim in answer.claims}


def test_a_reading_that_uses_every_amount_outweighs_one_that_drops_some():
    roles = [{"mass": 0.99}, {"applied_force": 0.99}, {"tension": 0.01, "resistance": 0.35, "other": 0.6}]
    answer = best(beliefs("A 2 kg box, 10 N and 4 N. Find it.", roles, [{"acceleration": 0.9}]))
    assert answer.solution.quantity.si == pytest.approx(3)


def test_an_amount_after_the_last_question_serves_the_first():
    text = "A net force of 6 N acts. (a) Find the acceleration. (b) Why? Its mass is 2 kg."
    found = beliefs(text, [{"net_force": 0.9}, {"mass": 0.9}], [{"acceleration": 0.9}, {}])
    assert best(found).solution.quantity.si == pytest.approx(3) and best(found, 1) is None


@pytest.mark.parametrize(
    ("options", "choice"), [("(A) 2 N (B) 6 N (C) 9 N", "b"), ("(A) 2 N (B) 4 N (C) 9 N", None)]
)
def test_an_option_is_chosen_only_if_it_fits(options, choice):
    text = f"A 2 kg box gains 3 m/s^2. The net force is {options}"
    answer = best(beliefs(text, [{"mass": 0.99}, {"acceleration": 0.99}], [{"net_force": 0.99}]))
    assert (answer and answer.choice) == choice
