"""The judges that hold the taggers to a problem's plain words."""

import pytest

from nutsbolts.physics.problem import Problem
from nutsbolts.physics.text.claims import OTHER, Ask, Implied, Role
from nutsbolts.physics.text.passage import Passage
from nutsbolts.physics.text.wording import judge_asks, judge_facts, judge_roles, other_roles
from nutsbolts.solver.pipeline.candidates import Candidates


@pytest.mark.parametrize(
    ("text", "barred", "heir"),
    [
        ("A mole digs 5 m north and then 2 m south.", "cross_distance", "back_distance"),
        (
            "A bead at 3 m/s in the +x-direction hits one at 1 m/s in the -x-direction.",
            "speed",
            "reverse_speed",
        ),
        ("A bead at 3 m/s hits one at 1 m/s in the same direction.", "reverse_speed", "speed"),
        ("A bun lands 2 m above the point where it was thrown.", "drop", "rise"),
        ("The force of friction is 6 N.", "applied_force", "resistance"),
        ("A keg slides down a ramp while a 14 N force acts up the ramp.", "applied_force", "tension"),
        (
            "One pull is 3 N in the x-direction, and one 4 N in the y-direction.",
            "second_force",
            "cross_force",
        ),
        ("A fan slows down at 2 rad/s^2.", "angular_acceleration", "angular_deceleration"),
        ("A pond has a circumference of 90 m.", "radius", OTHER),
        ("A coil at its natural length is then compressed to 8 cm.", "stretch", OTHER),
        ("A bob is let go at 20° with the horizontal.", "swing_angle", OTHER),
        ("A pip is shot at 20° to the vertical.", "heading", OTHER),
    ],
)
def test_a_barred_role_leaves_its_support_to_its_heir(text, barred, heir):
    passage = Passage(Problem(text))
    last = passage.mentions[-1]
    roles = Candidates({Role(last, barred): 0.7, Role(last, heir): 0.1})
    assert judge_roles(passage, roles) == pytest.approx([0, 0.8])
    assert Role(last, heir) in other_roles(passage, passage.mentions)


def test_the_judge_of_roles_abstains_elsewhere():
    passage = Passage(Problem("A keg is pushed up a ramp by a force of 14 N."))
    assert judge_roles(passage, Candidates({Role(passage.mentions[0], "applied_force"): 0.7})) == [None]
    assert other_roles(passage, passage.mentions) is None


@pytest.mark.parametrize(
    ("text", "barred", "heir"),
    [
        ("An ant goes out, turns back and stops. Find the distance travelled.", "distance", "total_distance"),
        ("How much longer does the second lap take?", "time", OTHER),
        ("By how much does its kinetic energy increase?", "kinetic_energy", "kinetic_change"),
        ("What is the net work on the keg?", "work", "net_work"),
        ("What fraction of its weight does the shelf bear?", "weight", OTHER),
        ("Find its acceleration and its final speed.", "speed", "acceleration"),
    ],
)
def test_a_barred_question_leaves_its_support_to_its_heir(text, barred, heir):
    passage = Passage(Problem(text))
    (question,) = passage.questions
    asks = Candidates({Ask(question, barred): 0.6, Ask(question, heir): 0.3})
    assert judge_asks(passage, asks) == pytest.approx([0, 0.9])


@pytest.mark.parametrize(
    ("text", "fact", "vote"),
    [
        ("A rover hops on the Moon.", "near:moon", 0.9),
        ("A rover is weighed on Earth, and hops on the Moon.", "near:moon", None),
        ("A probe drifts far from any star.", "near:space", 0.9),
        ("A tin rolls down a plank without slipping.", "rolls", 0.9),
        ("A tin rolls down a plank with slipping.", "rolls", 0),
        ("Find the lift-off acceleration of the probe.", "lifted", 0.9),
        ("Two beads have an inelastic collision.", "elastic", None),
        ("One bead is twice as heavy as the other.", "equal_masses", 0),
        ("A keg slides down a ramp while a man pushes up the ramp.", "uphill", 0),
        ("A case is carried 20 m along a level corridor.", "lifted", 0),
    ],
)
def test_facts_are_stated_or_denied(text, fact, vote):
    assert judge_facts(Passage(Problem(text)), Candidates({Implied("", fact): 0.2})) == [vote]
