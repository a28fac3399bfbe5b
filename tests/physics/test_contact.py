import pytest

from nutsbolts.physics.contact import contacts, distance, gap_to_box
from nutsbolts.physics.rivalry import chances
from nutsbolts.physics.scene import Element

BLOCK = Element("block", ((0, 0), (40, 0), (40, 20), (0, 20)))
BALL = Element("ball", ((0, 0),), radius=10)


@pytest.mark.parametrize(
    ("element", "point", "expected"),
    [
        (BLOCK, (10, 10), 0),
        (BLOCK, (43, 24), 5),
        (BALL, (3, 3), 0),
        (BALL, (0, 25), 15),
        (Element("object", ((0, 0), (40, 20))), (40, -7), 7),
        (Element("rope", ((0, 0), (40, 0))), (20, 6), 6),
    ],
)
def test_distance_is_to_the_filled_shape(element, point, expected):
    assert distance(element, point) == pytest.approx(expected)


def test_a_box_is_as_far_as_its_nearest_side():
    assert gap_to_box(BLOCK, (50, 5, 90, 15)) == pytest.approx(10)


@pytest.mark.parametrize(
    ("ends", "tilt"), [(((-50, 23), (90, 23)), 0), (((43, -50), (43, 90)), 90), (((90, -3), (-50, -3)), 180)]
)
def test_a_contact_tells_floor_wall_and_ceiling_apart(ends, tilt):
    (contact,) = contacts(BLOCK, Element("ground", ends))
    assert (contact.tilt, contact.clearance) == pytest.approx((tilt, 3))


def test_a_duplicate_is_no_rival():
    twin = Element("block", ((2, 0), (42, 0), (42, 20), (2, 20)))
    apart = Element("block", ((100, 0), (140, 0), (140, 20), (100, 20)))
    assert chances({BLOCK: 0.9, twin: 0.9}, lambda _: 1.0)[BLOCK] == 1
    assert chances({BLOCK: 0.9, apart: 0.9}, lambda _: 1.0)[BLOCK] == pytest.approx(0.5)
