import pytest

from nutsbolts.physics.diagram.literal.statements import canonical, rival_key, stated_by, type_stated_by
from nutsbolts.physics.scene import Element, Label, Literal, Text

ARROW = Element("arrow", ((0, 0), (50, 0)))
LEFT, RIGHT = (Element("ball", ((x, 0),), radius=9) for x in (0, 18))


def label(words, kind):
    return Label(Text(words, (0, 0, 9, 9)), Element(kind, ((0, 0), (50, 0))))


@pytest.mark.parametrize(
    ("words", "kind", "expected"),
    [
        ("m_1 = 2 kg", "block", [("symbol", "m_1"), ("value", "2 kg")]),
        ("2m", "block", [("symbol", "2m")]),
        ("2m", "dimension", [("value", "2m")]),
        ("3g", "arrow", [("symbol", "3g")]),
        ("300 g", "ball", [("value", "300 g")]),
        ("1 m, 2 kg", "dimension", [("value", "1 m")]),
        ("8", "angle", [("symbol", "θ")]),
        ("8", "block", [("symbol", "8")]),
        ("300", "angle", [("value", "30°")]),
        ("120", "angle", [("value", "120°")]),
        ("(a)", "block", []),
    ],
)
def test_what_a_label_states_depends_on_its_element(words, kind, expected):
    assert [(found.predicate, found.arguments[1]) for found in stated_by(label(words, kind))] == expected


def test_only_a_telling_label_on_an_arrow_states_a_type():
    assert type_stated_by(label("u", "arrow")) == Literal("velocity", (ARROW,))
    assert type_stated_by(label("A", "arrow")) is None
    assert type_stated_by(label("T", "rope")) is None


def test_rivals_share_a_key():
    def key(predicate, *arguments):
        return rival_key(Literal(predicate, arguments))

    assert key("force", ARROW) == key("velocity", ARROW) != key("direction", ARROW, "up")
    assert key("acts_on", ARROW, LEFT) == key("motion_of", ARROW, RIGHT) != key("force", ARROW)
    assert key("rests_on", RIGHT, LEFT) == key("touches", LEFT, RIGHT)
    assert key("symbol", ARROW, "F") == key("symbol", ARROW, "E") != key("value", ARROW, "2 N")
    assert key("body", LEFT) is key("value", LEFT, "2 kg") is None


def test_only_symmetric_arguments_are_ordered():
    assert canonical("touches", RIGHT, LEFT) == canonical("touches", LEFT, RIGHT)
    assert canonical("between", RIGHT, "vertical", ARROW).arguments == (RIGHT, ARROW, "vertical")
    assert canonical("rests_on", RIGHT, LEFT).arguments == (RIGHT, LEFT)
