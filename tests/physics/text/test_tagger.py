import numpy as np
import pytest
from scipy.special import expit, softmax

from nutsbolts.physics.problem import Problem
from nutsbolts.physics.text.passage import Passage
from nutsbolts.physics.text.tagger import Context, Tagger
from nutsbolts.physics.text.tagger_fitting import fit_tagger
from nutsbolts.physics.text.tagging import fold_of

TAGS = [("red",), ("green",), ("blue",)]


def context(*words, hint=None):
    return Context(
        TAGS,
        None,
        {f"{word} {n}": 1.0 for word in words for n in range(8)},
        {("named", hint)} if hint else set(),
    )


def tagged(tagger, place, fold=None, link=softmax):
    return dict(zip(TAGS, link(tagger.scores(place, fold)), strict=True))


def fitted(examples, exclusive=True, folds=None, seed=0):
    labelled = [(place, frozenset((tag,) for tag in true.split())) for place, true in examples]
    return fit_tagger(labelled, folds or [i % 2 for i in range(len(examples))], 2, exclusive, 0.2, seed)


def test_it_learns_planted_odds():
    rng = np.random.default_rng(0)
    tagger = fitted([(context("leaf"), "green" if rng.random() < 0.8 else "red") for _ in range(600)])
    assert tagged(tagger, context("leaf"))["green",] == pytest.approx(0.8, abs=0.08)


def test_a_hint_serves_a_tag_that_was_never_true():
    tagger = fitted([(context("x", hint=tag), tag) for tag in ("red", "red", "green", "green") * 30])
    assert tagged(tagger, context(hint="blue"))["blue",] > 0.7


def test_tags_that_are_not_exclusive_may_hold_together():
    tagger = fitted([(context("plum"), "red blue")] * 60 + [(context("leaf"), "green")] * 60, exclusive=False)
    assert [tag for (tag,), p in tagged(tagger, context("plum"), link=expit).items() if p > 0.8] == [
        "red",
        "blue",
    ]


def test_a_fold_knows_nothing_of_its_own_examples():
    tagger = fitted(
        [(context("sky"), "blue")] * 40 + [(context("leaf"), "green")] * 40, folds=[0] * 40 + [1] * 40
    )
    assert tagged(tagger, context("sky"), fold=0)["blue",] == pytest.approx(1 / 3)
    assert tagged(tagger, context("sky"), fold=1)["blue",] > 0.9


def test_it_is_seeded_and_survives_storage():
    examples = [(context("sky", "day", hint="blue"), "blue"), (context("leaf", "day"), "green")] * 3
    first, again = (fitted(examples * 7, folds=[0, 0, 1] * 14) for _ in range(2))
    stored = Tagger.from_arrays(again.arrays())
    assert tagged(stored, examples[0][0]) == tagged(first, examples[0][0])


def test_two_wordings_of_one_problem_share_a_fold():
    wordings = "A {}-kg cart goes 12.0 m. How fast?", "Over 12 m, how fast is a cart of mass {} kg?"
    folds = [{fold_of(Passage(Problem(text.format(mass)))) for text in wordings} for mass in range(1, 30)]
    assert all(len(own) == 1 for own in folds) and len(set().union(*folds)) > 1
