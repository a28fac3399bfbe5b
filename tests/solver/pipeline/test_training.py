"""Approximators with a `fit` of their own."""

import hashlib
from collections import Counter

import numpy as np
import pytest

from nutsbolts import Partial, Pipeline
from nutsbolts.solver.pipeline.state import State

TEXTS = [
    f"{animal} eats {food} {i}" for i in range(3) for animal in ("cat", "dog") for food in ("ham", "egg")
]
LABELS = {"animal": [text.split()[0] for text in TEXTS]}


def true_words(examples):
    return {word for example in examples for word in example.true}


def animals(fit=true_words):
    pipeline = Pipeline()
    animal = pipeline.stage("animal")
    animal.proposer(lambda text: text.split(), name="words")
    animal.judge(lambda text, word, state: word in state, name="seen", fit=fit)
    return pipeline


def test_a_judge_learns_and_its_state_is_saved_with_the_model(tmp_path):
    model = animals().fit(TEXTS, LABELS)
    model.save(tmp_path)
    loaded = animals(fit=lambda examples: 1 / 0).load_model(tmp_path)
    assert loaded.predict("big dog barks")["animal"] == ["dog"]
    assert loaded.predict("a cat").table().equals(model.predict("a cat").table())
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".safetensors"}
    assert hashlib.sha256((tmp_path / "model.json").read_bytes()).hexdigest().startswith(loaded.version)


@pytest.mark.parametrize("role", ["proposer", "judge"])
def test_remembering_its_own_items_earns_no_trust_but_is_used_later(role):
    pipeline = Pipeline()
    word = pipeline.stage("word")
    word.proposer(lambda text: text.split(), name="words")
    recall = {
        "proposer": lambda text, state: state.intersection(text.split()),
        "judge": lambda text, word, state: word in state,
    }
    getattr(word, role)(recall[role], name="memory", fit=true_words)
    model = pipeline.fit([f"a{i} b{i}" for i in range(8)], [{"word": f"a{i}"} for i in range(8)])
    assert model.trust.yes["word", "memory"] == 0
    for prediction in model.predict_all([f"a{i}" for i in range(8)]):
        (value,) = prediction.candidates("word")
        assert {reason.source: reason.vote for reason in prediction.explain(value).reasons}["memory"] == 1


def test_later_stages_learn_from_out_of_fold_support_and_nothing_is_asked_twice():
    pipeline, asked, shown = Pipeline(), [], []
    first = pipeline.stage("first")
    first.proposer(lambda text: asked.append(text) or text.split(), name="words")
    first.judge(lambda text, word, state: word in state, name="memory", fit=true_words)
    second = pipeline.stage("second", after=first)
    second.proposer(lambda text, first, state: first, name="same", fit=lambda e: shown.extend(e) or 0)
    texts = [f"a{i} b{i}" for i in range(4)]
    pipeline.fit(texts, [{"first": f"a{i}", "second": f"a{i}"} for i in range(3)] + [None])
    assert sorted(asked) == texts
    assert {example.earlier["first"].support(example.true[0]) for example in shown} == {0.5}


def test_a_judges_examples_are_its_candidates_as_the_labels_sort_them():
    calls = []
    labels = [["a", "unproposed"], Partial(true=["a"], false=["b"]), "c", None]
    animals(lambda examples: calls.append(examples) or ()).fit(["a b c"] * 4, {"animal": labels})
    assert [(e.true, e.false, e.complete) for e in calls[-1]] == [
        (["a"], ["b", "c"], True),
        (["a"], ["b"], False),
        (["c"], ["a", "b"], True),
    ]


@pytest.mark.parametrize("labels", [None, {"animal": {0: "cat"}}])
def test_with_too_few_labels_it_abstains_and_says_so(labels, tmp_path):
    with pytest.warns(UserWarning, match="animal/seen abstains"):
        animals().fit(TEXTS, labels).save(tmp_path)
    model = animals().load_model(tmp_path)
    assert model.trust.votes["animal", "seen"] == 0 and not model.predict("cat").failures


def test_a_state_comes_back_as_it_was():
    plain = {("a", 1): [None, 1.5, -np.inf, "θ"], 2: {frozenset("ab")}, "n": Counter("aab"), "json": {}}
    grid = np.arange(6, dtype=np.float32).reshape(2, 3).T
    back, array, scalar = State.read(State.of((plain, grid, np.int64(3))).content).value
    assert back == plain and back["n"]["z"] == 0 and scalar == 3
    assert array.dtype == grid.dtype and np.array_equal(array, grid)


@pytest.mark.parametrize(
    ("fit", "cause"),
    [
        (lambda examples: object(), "object can't be saved without pickle"),
        (lambda examples: np.array(["a"]), "tolist"),
        (lambda examples: None, "returned None"),
        (lambda examples: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_fit_that_fails_is_named(fit, cause):
    with pytest.raises(ValueError, match=f"`fit` of animal/seen failed.*{cause}"):
        animals(fit).fit(TEXTS, LABELS)


def test_slips_in_declaring_and_loading_are_named(tmp_path):
    animals().fit(TEXTS, LABELS).save(tmp_path)
    animal = (pipeline := animals()).stages["animal"]
    with pytest.raises(ValueError, match="must take `state`"):
        animal.judge(lambda text, word: 1, name="other", fit=true_words)
    with pytest.raises(ValueError, match="for a proposer or a judge"):
        animal.learner(lambda text, word, state: {}, name="other", fit=true_words)
    animal.remove("seen")
    animal.judge(lambda text, word: 1, name="seen")
    with pytest.raises(ValueError, match="`fit` of animal/seen is gone"):
        pipeline.load_model(tmp_path)
