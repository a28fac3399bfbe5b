from dataclasses import replace

import numpy as np
import pytest

from nutsbolts.datasets.generator.fonts import DEJAVU, STIX, families, glyph
from nutsbolts.datasets.generator.label_crops import label_crop
from nutsbolts.datasets.generator.lettering import Typeface, letter, random_typeface
from nutsbolts.datasets.generator.wording import random_caption, random_label
from nutsbolts.physics.diagram.text.decoding import ALPHABET

FACE = Typeface(DEJAVU, STIX)


def test_a_mask_is_tight_and_scales_with_the_size():
    small, large = (letter("F_net = 3 N", FACE, size) for size in (20, 40))
    assert np.allclose(large.shape, 2 * np.array(small.shape), atol=1)
    assert all(edge.any() for edge in (large[0], large[-1], large[:, 0], large[:, -1]))


@pytest.mark.parametrize(("text", "empty_corner"), [("H_2", 0), ("H^2", -1)])
def test_scripts_leave_the_baseline(text, empty_corner):
    mask = letter(text, FACE, 48)
    assert len(mask) > len(letter("H", FACE, 48))
    assert not mask[empty_corner, -10:].any()


def test_the_accent_of_mg_is_over_the_g():
    mask = letter("mg", FACE, 48, vector=True)
    assert len(mask) > len(letter("mg", FACE, 48))
    assert np.nonzero(mask[:6])[1].min() > mask.shape[1] / 2


def test_variables_slant_and_units_do_not():
    upright = replace(FACE, italic=False)
    assert np.array_equal(letter("5 m", FACE, 30), letter("5 m", upright, 30))
    assert not np.array_equal(letter("m", FACE, 30), letter("m", upright, 30))


@pytest.mark.parametrize("serif", [False, True])
def test_default_typefaces_are_bundled_and_honour_serif(serif):
    rng = np.random.default_rng(0)
    drawn = {random_typeface(rng, serif=serif).family for _ in range(50)}
    assert drawn == {family for family in families(system_fonts=False) if family.serif == serif}


def test_every_family_can_set_every_character_that_the_reader_knows():
    for family in families(system_fonts=True):
        assert all(glyph(c, family, 20, italic=c.isalpha()).ink.any() for c in ALPHABET[1:] if c not in " _^")


def test_a_character_that_no_font_has_is_refused():
    with pytest.raises(ValueError, match="no font has"):
        letter("力", FACE, 20)


def test_wording_is_varied_and_within_the_readers_alphabet():
    rng = np.random.default_rng(0)
    texts = {draw(rng) for draw in (random_label, random_caption) for _ in range(2000)}
    assert len(texts) > 1500
    assert set("".join(texts)) <= {*ALPHABET, "ϕ"}


def test_crops_are_seeded_and_hold_their_boxes():
    crops = [label_crop(np.random.default_rng(seed)) for seed in range(200)]
    for image, text in crops:
        left, top, right, bottom = text.box
        assert 0 < left < right < image.shape[1] and 0 < top < bottom < image.shape[0]
    assert 5 < sum(not text.text for _, text in crops) < 50
    assert np.array_equal(crops[7][0], label_crop(np.random.default_rng(7))[0])
