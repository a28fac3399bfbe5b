"""Stages decide together: words are read off a noisy page, and phrases are built from them."""

import numpy as np
import pytest

from nutsbolts import Partial, Pipeline


def reader(rules=True):
    """An item is a dict of each stage's proposals."""
    pipeline = Pipeline()
    word = pipeline.stage("word")
    phrase = pipeline.stage("phrase", after=[word])
    word.proposer(lambda item: item["word"], name="ocr")

    @phrase.proposer
    def dictionary(item, word):
        return {pair: vote for pair, vote in item["phrase"].items() if set(pair) <= set(word)}

    @pipeline.relation(phrase, word)
    def contains(phrase, word):
        return word in phrase

    if rules:
        pipeline.rule("5: Phrase(P) & Contains(P, W) -> Word(W) ^2")
    return pipeline


PAGE = {
    "word": {"new": 0.9, "york": 0.4, "yolk": 0.4},
    "phrase": {("new", "york"): 0.95, ("new", "yolk"): 0.1},
}


@pytest.mark.parametrize("mode", ["default", "paper"])
def test_a_later_stage_rescues_a_candidate_that_its_own_stage_rejects(mode):
    assert reader(rules=False).fit([PAGE], mode=mode).predict(PAGE)["word"] == ["new"]
    assert reader().fit([PAGE], mode=mode).predict(PAGE)["word"] == ["new", "york"]


@pytest.mark.parametrize("mode", ["default", "paper"])
def test_the_explanation_names_the_rule_that_rescued_it(mode):
    explanation = reader().fit([PAGE], mode=mode).predict(PAGE).explain("york")
    reasons = {reason.source: reason for reason in explanation.reasons}
    rule = reasons["Phrase(P) & Contains(P, W) -> Word(W)"]
    assert explanation.accepted and rule.push > 0 and rule.others == (("new", "york"),)
    assert reasons["ocr"].vote == 0.4
    assert "ocr voted 0.40" in str(explanation)


def test_a_weak_earlier_candidate_pulls_down_what_is_built_on_it():
    page = {"word": {"new": 0.9, "yolk": 0.05}, "phrase": {("new", "yolk"): 0.6, ("new", "new"): 0.1}}
    assert reader(rules=False).fit([page]).predict(page)["phrase"] == [("new", "yolk")]
    assert reader().fit([page]).predict(page)["phrase"] == []


def noisy_pages(seed, count):
    """The OCR is little better than chance, and the dictionary is good."""
    rng = np.random.default_rng(seed)
    pages, truths = [], []
    for true in rng.random((count, 6)) < 0.4:
        pairs = [(f"a{i}", f"b{i}") for i in range(6)]
        words = {w: rng.uniform(0, 0.8) + 0.2 * t for pair, t in zip(pairs, true, strict=True) for w in pair}
        phrases = {pair: rng.uniform(0, 0.45) + 0.55 * t for pair, t in zip(pairs, true, strict=True)}
        pages.append({"word": words, "phrase": phrases})
        truths.append([pair for pair, t in zip(pairs, true, strict=True) if t])
    return pages, truths


def test_labels_teach_how_much_a_rule_is_worth():
    pipeline = reader(rules=False)
    pipeline.rule("Phrase(P) & Contains(P, W) -> Word(W)\nWord(W) & Contains(P, W) -> !Phrase(P)")
    pages, truths = noisy_pages(0, 60)
    words = [[word for pair in truth for word in pair] for truth in truths]
    sound, perverse = pipeline.fit(pages, {"phrase": truths, "word": words}).weights.values()
    assert sound > 2 and perverse < 0.2


def test_labels_at_a_later_stage_alone_reveal_an_earlier_stages_trust():
    pipeline = reader(rules=False)
    pipeline.rule("Phrase(P) & Contains(P, W) -> Word(W) .\nWord(W) <= Phrase(+P) {P: Contains(P, W)} .")
    pages, truths = noisy_pages(1, 60)
    model = pipeline.fit(pages, {"phrase": dict(enumerate(truths[:40]))})
    assert model.trust.trust["word", "ocr"] == pytest.approx(0.6, abs=0.04)
    pages, truths = noisy_pages(2, 10)
    for prediction, truth in zip(model.predict_all(pages), truths, strict=True):
        assert set(prediction["word"]) == {word for pair in truth for word in pair}


def test_partial_labels_leave_other_candidates_open():
    pipeline = Pipeline()
    pipeline.stage("word").proposer(lambda item: {"a": 0.9, "b": 0.8, "c": 0.1}, name="ocr")
    complete = pipeline.fit([0], {"word": [["a"]]}).trust.no.item()
    partial = pipeline.fit([0], {"word": [Partial(true=["a"], false=["c"])]}).trust.no.item()
    assert complete == pytest.approx(0.55) and partial > 0.7


@pytest.mark.parametrize(
    ("option", "accepted"),
    [
        ({"at_most_one": lambda value: value[0]}, {"t2"}),
        ({"exactly_one": lambda value: value[0]}, {"t2", "d2"}),
        ({"exactly_one": True}, {"t2"}),
        ({}, {"t1", "t2"}),
    ],
)
def test_one_of_many(option, accepted):
    pipeline = Pipeline()
    pipeline.stage("field", **option).proposer(
        lambda _: {"t1": 0.8, "t2": 0.9, "d1": 0.1, "d2": 0.2}, name="ocr"
    )
    assert set(pipeline.fit([0]).predict(0)["field"]) == accepted


def test_a_label_that_no_candidate_matches_does_not_break_exactly_one():
    pipeline = Pipeline()
    pipeline.stage("total", exactly_one=True).proposer(lambda _: {"1": 0.9, "2": 0.2}, name="ocr")
    assert pipeline.fit(range(3), {"total": ["1", "1", "7"]}).predict(0)["total"] == ["1"]


def test_hard_rules_that_cannot_hold_are_named():
    pipeline = Pipeline()
    pipeline.stage("word").proposer(lambda _: ["a"], name="ocr")
    pipeline.rule("Word(+W) >= 2 .")
    prediction = pipeline.fit([0]).predict(0)
    assert (prediction.status, prediction["word"]) == ("infeasible", [])
    assert "Word(+W) >= 2" in prediction.reason


@pytest.mark.parametrize(
    "judges",
    [
        {"veto": lambda _, word: None if word.isdigit() else 0},
        {"veto": lambda _, word: None if word.isdigit() else 0, "weak": lambda _, word: 0.4 + len(word) / 20},
        {"unsure": lambda _, word: None if word.isdigit() else len(word) / 20},
    ],
)
def test_judges_that_abstain_decide_without_labels(judges):
    pipeline = Pipeline()
    number = pipeline.stage("number")
    number.proposer(lambda text: text.split(), name="words")
    for name, judge in judges.items():
        number.judge(judge, name=name)
    assert pipeline.fit(["6 eggs", "flour 500 g"]).predict("buy 4000 pears")["number"] == ["4000"]
