import pytest

from nutsbolts.physics.answering.readings import Beliefs
from nutsbolts.physics.answering.recasting import recast
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.problem import Problem
from nutsbolts.physics.text.claims import Ask, Role
from nutsbolts.physics.text.passage import Passage


def recast_statements(text, measures, asked, marked=()):
    """The taggers give every amount to one body."""
    passage = Passage(Problem(text))
    (question,) = passage.questions
    claims = {Role(*pair): 1.0 for pair in zip(passage.mentions, measures.split(), strict=True)}
    (reading,) = Beliefs(passage, claims | {Ask(question, asked): 1.0}, 0.0).likeliest(question, 1)
    return {str(said) for said in recast(passage, question, reading, marked).statements}


@pytest.mark.parametrize(
    ("text", "measures", "asked", "statements"),
    [
        (
            "A 12 kg crate hangs from a beam. The beam has a mass of 5 kg. Find the tension on the beam.",
            "mass mass",
            "tension",
            {"mass(crate, 12 kg)", "mass(beam, 5 kg)", "tension(beam, ?)"},
        ),
        (
            "The upper 2 kg box lies on the lower 7 kg box. Find the acceleration of the lower box.",
            "mass mass",
            "acceleration",
            {"mass(upper_box, 2 kg)", "mass(lower_box, 7 kg)", "acceleration(lower_box, ?)"},
        ),
        (
            "Take m_1 = 3 kg and m_2 = 8 kg. What is the acceleration of cart 2?",
            "mass mass",
            "acceleration",
            {"mass(body_1, 3 kg)", "mass(cart_2, 8 kg)", "acceleration(cart_2, ?)"},
        ),
    ],
)
def test_each_amount_goes_to_the_noun_that_it_is_said_of(text, measures, asked, statements):
    assert recast_statements(text, measures, asked) == statements


def test_a_length_that_the_figure_marks_is_left_to_the_figure():
    text = "A 9 kg pole is tied 40 cm from its hinge. Find the tension."
    unmarked = recast_statements(text, "mass lever_arm", "tension")
    marked = recast_statements(text, "mass lever_arm", "tension", [Quantity(0.4, "m")])
    assert unmarked - marked == {"lever_arm(pole, 40 cm)"}
