"""Scores and their intervals."""

import numpy as np
import pandas as pd
import pytest

from nutsbolts.ablations.plan import counts
from nutsbolts.ablations.summary import summarised
from nutsbolts.solver.pipeline.scores import Score


def variant(name, scores):
    return counts(("dev", str(item), "parse", score) for item, score in enumerate(scores)).assign(
        variant=name
    )


def test_the_interval_of_an_accuracy_is_the_binomial_one():
    row = summarised(variant("a", [Score(n % 2, 1, 1) for n in range(400)]), {"a": None}, 0).iloc[0]
    assert (row.f1, row.jaccard, row["items"]) == (0.5, pytest.approx(1 / 3), 400)
    assert (row.f1_low, row.f1_high) == pytest.approx((0.451, 0.549), abs=0.006)
    assert np.isnan(row.difference)


def test_a_difference_is_paired():
    rights = np.random.default_rng(0).integers(10, size=30)
    both = pd.concat(
        [variant(name, [Score(r + more, 10, 10) for r in rights]) for name, more in (("a", 1), ("b", 0))]
    )
    row = summarised(both, {"a": "b", "b": "b"}, 0).iloc[0]
    assert row.f1_high - row.f1_low > 0.1
    assert [row.difference, row.difference_low, row.difference_high] == pytest.approx([0.1] * 3)


def test_scoring_an_item_again_does_not_narrow_the_interval():
    once = variant("a", [Score(n % 3, 2, 2) for n in range(20)])
    pd.testing.assert_frame_equal(
        summarised(once, {"a": None}, 0), summarised(pd.concat([once] * 3), {"a": None}, 0)
    )
