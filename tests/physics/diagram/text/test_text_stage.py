import cv2
import numpy as np
import pytest
from PIL import Image

from nutsbolts.datasets.generator.fonts import DEJAVU, STIX
from nutsbolts.datasets.generator.lettering import Typeface, letter, trim
from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.text import tesseract as tesseract_module
from nutsbolts.physics.diagram.text.components import components
from nutsbolts.physics.diagram.text.features import text_features
from nutsbolts.physics.diagram.text.grammar import plausible_label
from nutsbolts.physics.diagram.text.localiser import localiser
from nutsbolts.physics.diagram.text.reading import read_boxes
from nutsbolts.physics.diagram.text.tesseract import find_tesseract, tesseract
from nutsbolts.physics.geometry import overlap
from nutsbolts.physics.scene import Text

LABELS = ("F_1", "10 kg", "θ", "30°", "g = 9.8 m/s^2", "Free-body diagram")
ARROWHEAD = (560.0, 232.0, 590.0, 248.0)


def drawn(labels, *, family=STIX, degrees=0, paper=255, ink=0):
    """A figure that needs no rescaling, with an arrow, and its texts."""
    alpha, texts = np.zeros((480, 640), np.uint8), []
    for index, label in enumerate(labels):
        mask = letter(label, Typeface(family, family), 24, vector=label == "F_1")
        mask = trim(np.array(Image.fromarray(mask).rotate(degrees, Image.Resampling.BICUBIC, expand=True)))
        x, y = 40 + 30 * index, 30 + 70 * index
        alpha[y : y + len(mask), x : x + mask.shape[1]] = mask
        texts.append(Text(label, (x, y, x + mask.shape[1], y + len(mask))))
    cv2.line(alpha, (400, 240), (570, 240), 255, 2)
    cv2.fillPoly(alpha, [np.array([(560, 232), (590, 240), (560, 248)])], 255)
    gray = (paper + (ink - paper) * (alpha / 255)).astype(np.uint8)
    return Figure(np.dstack([gray] * 3)), texts


def best(votes, box):
    return max((text for text in votes if overlap(text.box, box) > 0.5), key=votes.get)


@pytest.mark.parametrize("style", [{}, {"family": DEJAVU, "paper": 190}, {"paper": 60, "ink": 255}])
def test_components_find_and_spell_labels(style):
    figure, texts = drawn(LABELS, **style)
    votes = components(figure)
    assert [best(votes, text.box).text for text in texts] == list(LABELS)


def test_rough_boxes_snap_to_the_ink():
    figure, texts = drawn(LABELS)
    votes = read_boxes(figure, {tuple(np.add(text.box, (-2, -3, 3, -1))): 0.5 for text in texts})
    for text in texts:
        found = best(votes, text.box)
        assert found.text == text.text and overlap(found.box, text.box) > 0.85 and votes[found] <= 0.5


@pytest.mark.parametrize("degrees", [30, -45, 90, -90])
def test_turned_labels_are_read(degrees):
    figure, (text,) = drawn(["2.50 m"], degrees=degrees)
    assert best(read_boxes(figure, {text.box: 1}), text.box).text == "2.50 m"


def test_case_follows_the_size_of_the_other_labels():
    figure, texts = drawn(["w", "W", "10 kg", "T", "s", "S"], family=DEJAVU)
    votes = read_boxes(figure, {text.box: 1 for text in texts})
    assert [best(votes, text.box).text for text in texts] == [text.text for text in texts]


def test_the_localiser_wants_exactly_one_line():
    figure, texts = drawn(LABELS)
    left, top, right, bottom = texts[-1].box
    wrong = [ARROWHEAD, (left, top, (left + right) / 2, bottom), (left, top - 70, right, bottom)]
    assert min(localiser(figure, texts)) > 0.5 > max(localiser(figure, [Text("x", box) for box in wrong]))


def test_features_tell_a_label_from_its_part_and_from_a_misreading():
    figure, texts = drawn(LABELS)
    left, top, _, bottom = texts[1].box
    rivals = [Text("10", (left, top, left + 23, bottom - 5)), Text("70 kg", texts[1].box)]
    _, whole, *_, part, misread = text_features(figure, [*texts, *rivals])
    assert whole["read_chance"] > 0.8 > 0.1 > misread["read_chance"]
    assert part["best_whole"] > 0.7 > whole["best_whole"]
    assert part["ink_beside"] > whole["ink_beside"]
    assert whole["relative_size"] == pytest.approx(1, abs=0.15)


def test_the_grammar_prefers_labels():
    figure, _ = drawn([])
    good = [*LABELS, "3.0×10^5 N", "-mg sin θ", "μ_kN", "(a)", "v_f = ?", "Cart A"]
    bad = ["l", "1O kg", "°°", "F__", "= =", "x)(", "05"]
    good, bad = (plausible_label(figure, [Text(text, ARROWHEAD) for text in texts]) for texts in (good, bad))
    assert min(good) > 0.5 > max(bad)


@pytest.mark.skipif(not find_tesseract(), reason="Tesseract is not installed")
def test_tesseract_joins_words_into_lines():
    figure, texts = drawn(LABELS, family=DEJAVU)
    assert best(tesseract(figure, find_tesseract()), texts[-1].box).text == "Free-body diagram"


def test_without_tesseract_it_abstains_and_warns_once():
    tesseract_module._warn_once.cache_clear()
    figure, _ = drawn([])
    with pytest.warns(RuntimeWarning, match="not installed") as caught:
        assert tesseract(figure) is None and tesseract(figure) is None
    assert len(caught) == 1


@pytest.mark.parametrize("shape", [(1, 1), (3, 2000), (2000, 3), (200, 300)])
@pytest.mark.parametrize("darkest", [0, 255])
def test_odd_images_and_boxes_give_valid_votes(shape, darkest):
    figure = Figure(np.random.default_rng(0).integers(darkest, 256, (*shape, 3), np.uint8))
    boxes = [(0, 0, 0, 0), (-50, -50, 20, 20), (900, 900, 950, 920), (0, 0, 800, 1), (0, 0, 1, 800)]
    votes = components(figure) | read_boxes(figure, dict.fromkeys(boxes, 1.0))
    texts = [*votes, *(Text("x", box) for box in boxes)]
    assert all(0 <= vote <= 1 for vote in [*votes.values(), *localiser(figure, texts)])
    assert all(np.isfinite(list(row.values())).all() for row in text_features(figure, texts))
    assert localiser(figure, []) == text_features(figure, []) == []
