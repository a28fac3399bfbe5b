import cv2
import numpy as np
import pytest

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.label import judges
from nutsbolts.physics.diagram.label.association import MAX_TEXTS
from nutsbolts.physics.diagram.label.features import label_features
from nutsbolts.physics.diagram.label.placement import suggests
from nutsbolts.physics.diagram.label.proposers import proximity
from nutsbolts.physics.scene import BODIES, Element, Label, Text
from nutsbolts.solver.pipeline.candidates import Candidates

BLOCK = Element("block", ((100, 200), (200, 200), (200, 280), (100, 280)))
PULL = Element("arrow", ((200, 240), (330, 160)))
ANGLE = Element("angle", ((250, 209), (200, 240), (260, 240)))


def paper():
    return np.full((480, 640, 3), 255, np.uint8)


def at(words, x, y):
    return Text(words, (x - 6 * len(words), y - 10, x + 6 * len(words), y + 10))


def stages(texts, elements, support=None):
    def candidates(values):
        return Candidates({value: (support or {}).get(value, 1.0) for value in values})

    bodies = [element for element in elements if element.kind in BODIES]
    return candidates(texts), candidates(bodies), candidates(e for e in elements if e not in bodies)


def chosen(texts, elements, image=None):
    found = proximity(Figure(paper() if image is None else image), *stages(texts, elements))
    return {label.text.text: label.element for label, belief in found.items() if belief > 0.5}


def test_each_text_goes_to_the_element_that_it_suits():
    texts = [at("5 kg", 150, 240), at("F", 335, 140), at("30°", 280, 220), at("(a)", 150, 300)]
    assert chosen(texts, [BLOCK, PULL, ANGLE]) == {"5 kg": BLOCK, "F": PULL, "30°": ANGLE}


def test_a_legend_labels_the_element_of_its_symbol():
    other = Element("arrow", ((150, 280), (150, 400)))
    texts = [at("F_1", 335, 140), at("F_2", 175, 390), at("F_1 = 10 N", 560, 440), at("F_2 = 8 N", 560, 30)]
    found = chosen(texts, [BLOCK, PULL, other])
    assert (found["F_1 = 10 N"], found["F_2 = 8 N"]) == (PULL, other)


def test_a_text_between_two_arrows_goes_to_the_one_with_no_label():
    left, right = (Element("arrow", ((x, 300), (x, 100))) for x in (300, 360))
    assert chosen([at("N", 328, 110), at("T", 282, 110)], [left, right]) == {"N": right, "T": left}


def test_a_leader_line_outweighs_nearness():
    near, far = Element("point", ((400, 110),)), Element("point", ((250, 200),))
    image = cv2.line(paper(), (345, 62), (256, 192), (0, 0, 0), 2)
    assert chosen([at("A", 352, 48)], [near, far])["A"] == near
    assert chosen([at("A", 352, 48)], [near, far], image)["A"] == far


def test_a_rival_counts_as_far_as_it_is_supported():
    text, rival = at("F", 335, 120), Element("arrow", ((450, 105), (345, 105)))
    doubtful, sure = (
        proximity(Figure(paper()), *stages([text], [PULL, rival], {rival: support}))[Label(text, PULL)]
        for support in (0.1, 1.0)
    )
    assert doubtful > 0.8 > 0.5 > sure


def test_the_assignment_gives_an_element_to_one_text():
    texts = [at("F", 335, 140), at("T", 390, 130)]
    labels = [Label(text, PULL) for text in texts]
    assert judges.assignment(Figure(paper()), labels, *stages(texts, [PULL])) == [1, 0]


def test_the_plain_judges_prefer_the_right_element():
    mass, degrees = at("5 kg", 150, 240), at("30°", 280, 220)
    labels = [Label(mass, BLOCK), Label(mass, ANGLE), Label(degrees, ANGLE), Label(degrees, BLOCK)]
    for judge in (judges.type_matching, judges.usual_place):
        assert [round(vote) for vote in judge(Figure(paper()), labels)] == [1, 0, 1, 0]


def test_orientation_and_colour_are_read_from_the_ink():
    red, blue = Element("arrow", ((100, 100), (300, 100))), Element("arrow", ((100, 100), (100, 300)))
    image = cv2.line(paper(), (100, 100), (300, 100), (220, 0, 0), 3)
    cv2.line(image, (100, 100), (100, 300), (0, 0, 220), 3)
    cv2.putText(image, "F = 10 N", (120, 140), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (220, 0, 0), 1)
    labels = [Label(Text("F = 10 N", (118, 120, 225, 144)), arrow) for arrow in (red, blue)]
    for judge in (judges.orientation, judges.same_colour):
        assert judge(Figure(image), labels) == pytest.approx([1, 0], abs=0.05)
    grey = Figure(np.repeat(image.min(axis=2, keepdims=True), 3, axis=2))
    assert judges.same_colour(grey, labels) == [None, None]


def test_a_text_suggests_an_element_only_at_its_usual_place():
    axis = Element("axis", ((100, 400), (500, 400)))
    assert suggests(at("x", 515, 405), axis) > 0.9
    assert suggests(at("x", 100, 425), axis) < 0.3
    assert suggests(at("5 kg", 515, 405), axis) < 0.1


@pytest.mark.parametrize("shape", [(1, 1), (3, 2000)])
def test_degenerate_and_excessive_candidates_are_borne(shape):
    figure = Figure(np.zeros((*shape, 3), np.uint8))
    texts = [Text("F", (x, -5, x, -5)) for x in range(2 * MAX_TEXTS)]
    elements = [Element(kind, ((0, 0),) * n) for kind, n in [("arrow", 2), ("angle", 3), ("block", 4)]]
    given = stages(texts, elements)
    labels = list(proximity(figure, *given))
    assert {label.text for label in labels} == set(texts[:MAX_TEXTS])
    assert judges.orientation(figure, labels) == judges.same_colour(figure, labels) == [None] * len(labels)
    assert all(np.isfinite(list(row.values())).all() for row in label_features(figure, labels, *given))
