"""The parts of the baselines whose right answers are known."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageDraw
from scipy.sparse import csr_array

from nutsbolts.ablations.baselines import snorkel
from nutsbolts.ablations.baselines.constraints import Constraints
from nutsbolts.ablations.baselines.dsdp import dsdp_net
from nutsbolts.ablations.baselines.edge_boxes import fits_a_box
from nutsbolts.ablations.baselines.g_aligner import submodular
from nutsbolts.ablations.baselines.stagewise import Ballot
from nutsbolts.ablations.baselines.tuning import best_f1
from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.scene import Element


@pytest.fixture(scope="module")
def square():
    image = Image.new("RGB", (640, 480), "white")
    ImageDraw.Draw(image).rectangle((100, 100, 300, 300), outline="black", width=3)
    return Figure(np.array(image))


def test_g_aligner_keeps_a_stroke_once_and_no_line_over_blank_paper(square):
    side, half, blank = ((100, 101), (300, 101)), ((100, 101), (200, 101)), ((400, 400), (600, 400))
    assert submodular(square, [Element("line", ends) for ends in (half, side, blank)]) == [0, 1, 0]


def test_edge_boxes_favour_a_box_that_holds_a_whole_contour(square):
    whole, blank = Element("object", ((100, 100), (300, 300))), Element("object", ((400, 250), (600, 450)))
    held, empty = fits_a_box(square, [whole, blank])
    assert held > 0.6 and empty < 0.2
    assert fits_a_box(Figure(np.full((50, 50, 3), 255, np.uint8)), [whole]) == [0]


def test_dsdp_net_learns_to_drop_a_proposal_that_repeats_an_earlier_one():
    rng, rows = np.random.default_rng(0), []
    for item in range(30):
        for x in rng.choice(7, 3, replace=False) * 100:
            vote = rng.uniform(0.4, 1)
            for shift, right in ((0, 1.0), (4, 0.0)):
                box = Element("object", ((x + shift, 0), (x + 60, 60)))
                rows.append((str(item), "object", vote - shift / 100, right, box))
    atoms = pd.DataFrame(rows, columns=["item", "kind", "support", "truth", "value"])
    shown = atoms.assign(truth=atoms.truth.where(atoms["item"].astype(int) < 20))
    found = dsdp_net(Ballot("object", shown, list(atoms.value), atoms[["support"]], atoms[[]], 0))
    assert ((found > 0.5) == atoms.truth)[shown.truth.isna()].mean() > 0.95


def test_snorkel_s_label_model_sides_with_the_better_function():
    rng = np.random.default_rng(0)
    gold = rng.integers(2, size=4000)
    votes = gold[:, None] ^ (rng.random((4000, 5)) > [0.95, 0.6, 0.75, 0.75, 0.7])
    beliefs = snorkel.label_model(votes, np.array([0.5, 0.5]), epochs=300)
    alone = beliefs(np.array([[1, -1, -1, -1, -1], [-1, 1, -1, -1, -1]]))[:, 1]
    assert alone == pytest.approx([0.95, 0.6], abs=0.04)


def test_constraints_bar_what_lost_its_part_and_choose_the_best_of_rivals():
    needs_first, rivals = [-1, 1, 0, 0], [0, 0, 1, 1]
    rules = Constraints(
        csr_array(np.array([needs_first, rivals], float)), np.full(2, -np.inf), np.array([0.0, 1])
    )
    nothing = np.zeros(4, bool)
    left = rules.given(nothing, np.array([False, True, True, True]), nothing)
    assert left.possible().tolist() == [False, True, True]
    assert left.best(np.array([0.5, 0.1, 0.3]), pd.Series(["a"] * 3), np.ones(3, bool)).tolist() == [
        False,
        False,
        True,
    ]


def test_the_best_f1_never_splits_equal_scores():
    assert best_f1(np.array([0.9, 0.5, 0.5, 0.5, 0.5, 1]), np.array([1, 1, 0, 0, 0, np.nan])) == (2 / 3, 0.9)
