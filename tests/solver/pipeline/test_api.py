import json

import numpy as np
import pandas as pd
import pytest

from nutsbolts import ApproximatorWarning, Partial, Pipeline
from nutsbolts.solver.pipeline.forest import averaged, boost
from nutsbolts.solver.pipeline.polling import poll_item


def numbers(**options):
    pipeline = Pipeline()
    return pipeline, pipeline.stage("number", **options)


def polled(pipeline, fitting=False):
    poll = poll_item(pipeline, None, fitting=fitting)["number"]
    return dict(zip(poll.values, poll.votes, strict=True))


def test_proposals_merge_and_a_miss_in_scope_is_a_no():
    pipeline, number = numbers(same=lambda a, b: abs(a - b) < 1, kind=lambda n: "big" if n > 50 else "small")
    number.proposer(lambda _: [10, 70], name="first")
    number.proposer(lambda _: {10.5: 0.6, 10.2: 0.7, 30: 0.2}, name="second", scope="small")
    number.proposer(lambda _: None, name="absent")
    number.judge(lambda _, n: None if n == 30 else n < 20, name="low")
    assert polled(pipeline) == {
        10: {"first": 1, "second": 0.7, "low": 1},
        70: {"first": 1, "low": 0},
        30: {"first": 0, "second": 0.2},
    }


def test_merge_makes_the_value_of_a_group():
    pipeline, number = numbers(same=lambda a, b: abs(a - b) < 3, merge=lambda group: sum(group) / len(group))
    number.proposer(lambda _: [10, 12, 20], name="only")
    assert list(polled(pipeline)) == [11, 20]


def test_later_stages_see_plausible_candidates_with_their_support():
    pipeline, number = numbers(plausible=0.2)
    number.proposer(lambda _: {1: 0.1, 2: 0.3, 3: 0.9}, name="only")
    pipeline.stage("double", after=[number]).proposer(
        lambda _, number: {2 * n: number.support(n) for n in number}, name="twice"
    )
    assert poll_item(pipeline, None, fitting=False)["double"].votes == [{"twice": 0.9}, {"twice": 0.3}]


def test_held_out_votes_stand_in_only_while_fitting():
    pipeline, number = numbers()
    number.proposer(lambda _: [1], name="network", held_out=lambda _: [2])
    assert (list(polled(pipeline)), list(polled(pipeline, fitting=True))) == ([1], [2])


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (lambda _: 1 / 0, "ZeroDivisionError"),
        (lambda _: {1: 7}, "in \\[0, 1\\]"),
        (lambda _: "12", "list or a dict"),
    ],
)
def test_a_failure_casts_no_votes_and_is_reported(broken, cause):
    pipeline, number = numbers()
    number.proposer(lambda _: [1], name="sound")
    number.proposer(broken, name="broken")
    with pytest.warns(ApproximatorWarning, match=f"number/broken.*{cause}"):
        model = pipeline.fit([0])
        prediction = model.predict(0)
    assert prediction["number"] == [1] and list(prediction.failures) == ["number/broken"]
    assert model.trust.votes["number", "broken"] == 0


@pytest.mark.filterwarnings("ignore:none of the")
@pytest.mark.parametrize("mode", ["default", "paper"])
def test_items_without_candidates_give_empty_predictions(mode):
    pipeline, number = numbers(kind=str)
    number.proposer(lambda item: item, name="only")
    number.learner(lambda _, n: {"n": n}, name="trees")
    pipeline.rule("0.1: !Number(N)")
    assert pipeline.fit([[1], []], {"number": [[1], [4]]}, mode=mode).predict([]) == {"number": []}
    assert pipeline.fit([[]], {"number": [[4]]}, mode=mode).predict([5]) == {"number": [5]}


def parity():
    pipeline, number = numbers()
    number.proposer(lambda item: item, name="all")
    number.learner(lambda _, n: {"rest": n % 2, "size": n}, name="trees")
    return pipeline


def test_a_learner_is_fitted_to_the_labels_and_survives_saving(tmp_path):
    items = [list(range(start, start + 12)) for start in range(10)]
    model = parity().fit(items, {"number": {i: [n for n in items[i] if n % 2] for i in range(8)}})
    model.save(tmp_path)
    loaded = parity().load_model(tmp_path)
    assert sorted(loaded.predict([3, 4, 41])["number"]) == [3, 41]
    assert loaded.predict([3, 4]).table().equals(model.predict([3, 4]).table())
    assert loaded.trust.equals(model.trust)


def test_a_learner_cannot_earn_trust_by_memorising_its_items():
    rng = np.random.default_rng(0)
    items = [list(range(20 * i, 20 * i + 20)) for i in range(20)]
    labels = [item if rng.random() < 0.5 else [] for item in items]
    assert parity().fit(items, {"number": labels}).trust.trust["number", "trees"] < 0.7


def test_exported_trees_equal_scikit_learns():
    rng = np.random.default_rng(0)
    rows = np.where(rng.random((400, 4)) < 0.1, np.nan, rng.normal(size=(400, 4)))
    classifier = boost(rows, (rows[:, 0] * rows[:, 1] > 0) | np.isnan(rows[:, 2]), 0)
    assert averaged([classifier]).probability(rows) == pytest.approx(classifier.predict_proba(rows)[:, 1])


def test_a_model_is_refused_beside_another_pipeline_or_from_a_later_release(tmp_path):
    parity().fit([[1]]).save(tmp_path)
    changed = parity()
    changed.stages["number"].remove("all")
    changed.stages["number"].proposer(lambda item: item, name="all", version="2")
    changed.rule("Number(+N) <= 3 .")
    with pytest.raises(ValueError, match="is new.*number/all was version '', not '2'"):
        changed.load_model(tmp_path)
    stored = json.loads((tmp_path / "model.json").read_text())
    (tmp_path / "learners.safetensors").write_bytes(b"")
    with pytest.raises(ValueError, match="learners.safetensors is missing, damaged"):
        parity().load_model(tmp_path)
    (tmp_path / "model.json").write_text(json.dumps(stored | {"format": 99}))
    with pytest.raises(ValueError, match="format 99"):
        parity().load_model(tmp_path)


def test_labels_that_match_nothing_are_warned_of():
    with pytest.warns(UserWarning, match="none of the 1 labels of 'number' matches"):
        parity().fit([[1, 2]], {"number": [(1, 2)]})


def test_a_dict_of_items_is_predicted_by_its_values():
    assert parity().fit([[1]]).predict_all({"x": [7]}) == [{"number": [7]}]


def test_a_batch_judge_may_abstain_on_all():
    pipeline, number = numbers()
    number.proposer(lambda _: [1], name="only")
    number.judge(lambda _, all_of_them: None, name="shy", batch=True)
    assert not poll_item(pipeline, None, fitting=False)["number"].failures


def test_a_copy_changes_apart_from_its_original():
    original = parity()
    original.copy().stages["number"].remove("trees")
    assert list(original.stages["number"].approximators) == ["all", "trees"]


def test_labels_may_be_keyed_by_position_by_item_or_by_id():
    pipeline, number = numbers()
    number.proposer(lambda text: {text: 0.8, "0": 0.3}, name="only")
    ways = [
        (["7", "8"], {1: "8"}),
        (["7", "8"], {"8": "8"}),
        (["7", "8"], [None, {"8"}]),
        (["7", "8"], [np.nan, np.array(["8"])]),
        ({"x": "7", "y": "8"}, {"y": "8"}),
    ]
    first, *rest = (pipeline.fit(items, {"number": labels}).trust for items, labels in ways)
    assert all(first.equals(other) for other in rest) and not first.equals(pipeline.fit(["7", "8"]).trust)


def test_labels_may_be_a_table_and_a_partial_label_one_value():
    pipeline, number = numbers()
    number.proposer(lambda n: {n: 0.8, 0: 0.3}, name="only")
    ways = [
        {"number": [None, 8]},
        pd.DataFrame({"number": [None, 8]}),
        {"number": {1: Partial(true=8, false=0)}},
    ]
    first, *rest = (pipeline.fit([7, 8], labels).trust for labels in ways)
    assert all(first.equals(other) for other in rest) and not first.equals(pipeline.fit([7, 8]).trust)


def test_one_earlier_stage_needs_no_list():
    pipeline, number = numbers()
    assert pipeline.stage("a", after=number).after == pipeline.stage("b", after="number").after == ("number",)


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda p: p.stage("Number"), "is taken"),
        (lambda p: p.stage("a b"), "can't name a predicate"),
        (lambda p: p.stage("later", after=["nope"]), "'nope' is not a stage"),
        (lambda p: p.stages["number"].proposer(lambda _: [], name="all"), "already has"),
        (
            lambda p: p.stages["number"].proposer(lambda _, line: [], name="x"),
            "'line' is not an earlier stage",
        ),
        (lambda p: p.stages["number"].judge(lambda _: 1, name="x"), "must take the item and the candidate"),
        (lambda p: (p.rule("Numbr(N) -> Number(N)"), p.fit([[1]])), "'numbr' is no stage or relation"),
        (lambda p: (p.rule("1: !Number(N, M)"), p.fit([[1]])), "takes 1, not 2"),
        (lambda p: (p.stage("empty"), p.fit([[1]])), "no proposer"),
        (lambda p: (p.rule("!Number('0') ."), p.check()), "can't name the value '0'"),
        (
            lambda p: (p.stage("b").proposer(lambda _: [], name="x"), p.rule("B(X) -> Number(X)"), p.check()),
            "both 'b' and",
        ),
        (lambda p: p.stages["number"].judge(lambda _, n: 1, name="x", scope="odd"), "has no `kind`"),
        (
            lambda p: (p.relation("number", name="bad")(lambda n: 1 / 0), p.fit([[1]])),
            "'bad' failed on item 0",
        ),
        (lambda p: p.fit([[["unhashable"]]]), "every proposer of 'number' failed"),
        (lambda p: (p.relation("number", name="word")(lambda n: "yes"), p.fit([[1]])), "'word' must be in"),
        (lambda p: p.fit([[1]], [1]), "by the stage's name, such as {'number'"),
        (lambda p: p.fit([[1]], {p.stages["number"]: [1]}), "by the stage's name"),
        (lambda p: p.fit([]), "no items"),
        (lambda p: p.fit([[1]], mode="best"), "unknown mode"),
        (lambda p: p.fit([[1]], {"numbers": [[1]]}), "labels for 'numbers'"),
        (lambda p: p.fit([[1]], {"number": {3: [1]}}), "not among the items"),
        (lambda p: p.fit([[1]], {"number": [1, 2]}), "2 labels for 1 items"),
        (lambda p: p.fit([[1]]).predict([1]).explain(2), "not a candidate"),
    ],
)
@pytest.mark.filterwarnings("ignore::nutsbolts.ApproximatorWarning")
def test_a_slip_is_named(slip, message):
    with pytest.raises(ValueError, match=message):
        slip(parity())


def totals():
    pipeline = Pipeline()
    pipeline.stage("word").proposer(lambda text: text.split(), name="words")
    total = pipeline.stage("total", exactly_one=True)
    total.proposer(lambda text: [word for word in text.split() if "." in word], name="decimals")
    total.judge(lambda text, word: text.endswith(word), name="last")
    return pipeline


def test_labels_may_be_by_item_and_a_number_matches_the_text_that_spells_it():
    items = {"a": "1.00 12.90", "b": "2.00 3.00"}
    ways = [{"total": ["12.90", None]}, [{"total": "12.90"}, None], {"a": {"total": 12.9}, "b": {}}]
    first, *rest = (totals().fit(items, labels).trust for labels in ways)
    assert all(first.equals(other) for other in rest) and not first.equals(totals().fit(items).trust)
    with pytest.raises(ValueError, match="a label per item"):
        totals().fit(items, {"total": "12"})


def test_a_label_that_a_spreadsheet_respelt_is_warned_of():
    with pytest.warns(UserWarning, match="2 of the labels of 'total'.*'12.9' does from '12.90'"):
        totals().fit(["1.00 12.90", "3.50", "4.00", "5.00"], {"total": ["12.9", "3,50 ", "4.00", "6.00"]})


def test_exactly_one_of_no_candidates_is_incomplete_and_other_stages_stand():
    found, lacking = totals().fit(["1.00 2.00"]).predict_all(["tea 2.50", "tea"])
    assert (found.status, found.reason) == ("ok", None)
    assert (lacking.status, lacking["word"]) == ("incomplete", ["tea"]) and "total" in lacking.reason


def test_a_predictions_table_names_its_item_and_model():
    model = totals().fit(["1.00 2.00"])
    table = pd.concat(found.table() for found in model.predict_all({"x": "tea 2.50", ("y", 1): "1.10"}))
    assert table.query("stage == 'total'")[["item", "value"]].values.tolist() == [
        ["x", "2.50"],
        [("y", 1), "1.10"],
    ]
    assert set(table.model_version) == {model.version} != {totals().fit(["3.00 2.00 1.00"]).version}
