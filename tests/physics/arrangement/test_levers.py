"""Levers of any shape, whose loads and lengths are written in the picture."""

import pytest

from nutsbolts.physics.arrangement.lever import solve_lever
from nutsbolts.physics.language.statements import parse_statement
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.reconcile import reconcile
from nutsbolts.physics.scene import Element, Label, Literal, Scene, Text


def arrow(x, up):
    return Element("arrow", ((x, 200), (x, 120 if up else 280)))


def text(words, x, y=170):
    return Text(words, (x - 20, y - 8, x + 20, y + 8))


def paddle(load="w = 40 N", lengths=(("20 cm", 100), ("60 cm", 300)), more=()):
    """A hand pushes down at 50, a pivot up at 150, and the load pulls down at 450. No length has a line."""
    weight, label = arrow(450, up=False), text(load, 450, 300)
    said = Literal("value", (weight, "40 N")) if "40" in load else Literal("symbol", (weight, load))
    texts = (label, *(text(*length) for length in lengths), *more)
    elements = arrow(50, up=False), arrow(150, up=True), weight
    return Scene((500, 400), elements, texts, (Label(label, weight),), (said,))


def force(scene, words, *statements):
    asked = parse_statement("applied_force(paddle, ?)")
    solution = solve_lever(reconcile(scene, [*map(parse_statement, statements), asked]), asked, words)
    return solution.quantity.si


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("What force does the hand exert?", 120),
        ("What force is exerted by the pivot?", 160),
        ("What force does each hand exert?", 60),
        ("Find the force at the left end.", 120),
    ],
)
def test_the_force_that_is_named_is_found(words, value):
    assert force(paddle(), words) == pytest.approx(value)


def test_a_length_beside_the_lever_is_placed_by_its_proportion():
    scene = paddle(lengths=(("20 cm", 20), ("60 cm", 480)))
    assert force(scene, "Find the hand's force.") == pytest.approx(120)


def test_a_weight_arrow_takes_the_mass_of_the_text_or_of_a_legend():
    assert force(paddle("w"), "Find the force.", "mass(paddle, 5 kg)") == pytest.approx(147)
    assert force(paddle("w", more=[text("m = 5 kg", 250, 20)]), "Find the force.") == pytest.approx(147)


def test_the_text_may_add_a_load():
    told = "weight(paddle, 10 N)", "lever_arm(paddle, 30 cm)"
    assert force(paddle(), "Find the force.", *told) == pytest.approx(135)


@pytest.mark.parametrize(
    ("scene", "statements", "cause"),
    [
        (paddle(lengths=(("20 cm", 100),)), [], "distance between"),
        (paddle(lengths=(("20 cm", 100), ("7 cm", 300))), [], "what each"),
        (paddle("w"), [], "known loads"),
        (paddle(), ["mass(paddle, 2 kg)"], "no place"),
        (paddle(), ["acceleration(paddle, 2 m/s^2)"], "held still"),
    ],
)
def test_what_does_not_fit_is_refused(scene, statements, cause):
    with pytest.raises(Unsolved, match=cause):
        force(scene, "Find the force.", *statements)
