import pytest

from nutsbolts.datasets.generator import generate
from nutsbolts.physics.describe import NOTHING_FOUND, describe
from nutsbolts.physics.scene import Element, Label, Literal, Scene, Text


def block(x, y):
    return Element("block", ((x - 10, y - 10), (x + 10, y - 10), (x + 10, y + 10), (x - 10, y + 10)))


def told(*facts):
    literals = tuple(Literal(predicate, tuple(arguments)) for predicate, *arguments in facts)
    elements = dict.fromkeys(e for literal in literals for e in literal.elements)
    return describe(Scene((400, 400), tuple(elements), literals=literals))


def test_a_block_pushed_up_a_slope():
    box, slope = block(100, 140), Element("wedge", ((0, 200), (200, 100), (200, 200)))
    push, angle = Element("arrow", ((20, 140), (90, 140))), Element("angle", ((20, 190), (0, 200), (20, 200)))
    assert told(
        ("symbol", box, "m_1"),
        ("rests_on", box, slope),
        ("force", push),
        ("symbol", push, "F"),
        ("acts_on", push, box),
        ("value", angle, "30°"),
        ("between", angle, slope, "horizontal"),
    ) == (
        "The diagram shows a block labelled m sub 1 and an incline rising to the right. Block m sub 1 rests "
        "on the incline. A force labelled F acts on block m sub 1, pointing to the right. An angle labelled "
        "30° lies between the incline and the horizontal."
    )


def test_the_runs_round_a_pulley_are_one_rope_and_its_hanger_another():
    left, right, pulley = block(80, 210), block(120, 210), Element("pulley", ((100, 100),), 20)
    ceiling, hanger = Element("ground", ((0, 0), (200, 0))), Element("rope", ((100, 0), (100, 100)))
    one, other = (Element("rope", ((x, 100), (x, 200))) for x in (80, 120))
    ends = {one: (pulley, left), other: (pulley, right), hanger: (ceiling, pulley)}
    assert told(*(("attached", rope, end) for rope in ends for end in ends[rope])) == (
        "The diagram shows two blocks, a pulley and a ceiling. A rope joins the ceiling and the pulley. "
        "A rope runs from the left block, round the pulley, to the right block. "
        "The left block and the right block hang from it."
    )


def test_a_hanging_body_with_its_forces_and_motion():
    ball, spring = Element("ball", ((50, 110),), 10), Element("spring", ((50, 0), (50, 100)))
    up, down, moving = (Element("arrow", ((50, 110), tip)) for tip in ((50, 50), (50, 170), (0, 160)))
    text = told(
        ("value", ball, "2 kg"),
        ("attached", spring, ball),
        *(fact for force in (up, down) for fact in (("force", force), ("acts_on", force, ball))),
        ("symbol", down, "w"),
        ("acceleration", moving),
        ("value", moving, "3 m/s^2"),
        ("motion_of", moving, ball),
    )
    assert "The 2 kg ball hangs from a spring." in text
    assert "Two forces act on the 2 kg ball: one pointing up; w pointing down." in text
    assert "has an acceleration labelled 3 m/s squared, pointing down and to the left." in text


def test_a_radius_and_a_caption():
    ball, span = Element("ball", ((50, 50),), 20), Element("dimension", ((50, 50), (70, 50)))
    radius, caption = Text("R", (55, 40, 65, 48)), Text("Before", (0, 80, 40, 90))
    assert describe(Scene((99, 99), (ball, span), (radius, caption), (Label(radius, span),))) == (
        "The diagram shows a ball. The ball has a radius labelled R. Other text reads “Before”."
    )


def test_an_empty_scene():
    assert describe(Scene((10, 10))) == NOTHING_FOUND


@pytest.mark.parametrize("seed", range(12))
def test_generated_scenes_read_as_sentences(seed):
    text = describe(generate(seed, damage=False).scene)
    assert text[0].isupper() and text.endswith(".")
    assert not [mark for mark in ("_", "^", " .", " ,") if mark in text]
