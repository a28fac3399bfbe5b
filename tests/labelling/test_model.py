"""`LabelModel` on votes, as its users call it."""

import json

import numpy as np
import pandas as pd
import pytest
from safetensors import numpy as safetensors
from scipy.sparse import coo_matrix, csr_array, csr_matrix
from sklearn.metrics import f1_score

from nutsbolts import LabelModel, apply_functions

MODES = ["default", "paper"]


def planted(accuracies, classes=2, coverage=0.7, rows=2000, seed=0):
    rng = np.random.default_rng(seed)
    truth, shape = rng.integers(classes, size=rows), (rows, len(accuracies))
    wrong = (truth[:, None] + rng.integers(1, classes, shape)) % classes
    votes = np.where(rng.random(shape) < accuracies, truth[:, None], wrong)
    return np.where(rng.random(shape) < coverage, votes, -1), truth


def majority(L, classes):
    return (L[..., None] == np.arange(classes)).sum(axis=1).argmax(axis=1)


@pytest.mark.parametrize("classes", [2, 5])
def test_trust_is_recovered_without_labels(classes):
    accuracies = [0.95, 0.85, 0.75, 0.65, 0.55, 0.55, 0.55]
    L, truth = planted(accuracies, classes)
    model = LabelModel(classes).fit(L)
    assert model.trust["trust"].tolist() == pytest.approx(accuracies, abs=0.13)
    assert model.trust["trust"][:5].is_monotonic_decreasing
    assert (model.predict(L) == truth).mean() > (majority(L, classes) == truth).mean() + 0.02


def test_a_crowd_of_sparse_voters_with_spammers_beats_its_majority():
    L, truth = planted([0.85] * 80 + [0.25] * 70, classes=4, coverage=0.04)
    assert (LabelModel(4).fit(L).predict(L) == truth).mean() > (majority(L, 4) == truth).mean() + 0.07


def test_a_narrow_rule_outweighs_a_broad_one():
    L = np.array([[1, -1]] * 10 + [[-1, 0]] * 80 + [[1, 0]] * 10)
    assert LabelModel().fit(L).predict([[1, 0]]).tolist() == [1]


def test_gold_labels_overrule_a_majority_that_copies_one_mistake():
    L, truth = planted([0.95, 0.55], coverage=1)
    L = L[:, [0, 1, 1, 1]]
    model = LabelModel().fit(L, np.where(np.arange(len(L)) < 150, truth, -1))
    assert (model.predict(L) == truth).mean() > 0.93
    assert model.trust[["correct", "incorrect"]].sum(axis=1).tolist() == [150] * 4


def test_gold_labels_teach_what_a_vote_really_means():
    L, truth = planted([0.97], classes=4, coverage=1)
    assert (LabelModel(4).fit((L + 1) % 4, truth).predict((L + 1) % 4) == truth).mean() > 0.95


@pytest.mark.parametrize("classes", [2, 3])
def test_f1_finds_a_rare_class_that_accuracy_gives_up(classes):
    rng = np.random.default_rng(0)
    truth = (rng.random(4000) < 0.06) * rng.integers(1, classes, 4000)
    L = np.stack(
        [np.where(rng.random(4000) < np.where(truth == k, 0.8, 0.08), k, -1) for k in range(1, classes)], 1
    )
    by_accuracy, by_f1 = (
        LabelModel(classes, metric).fit(L, truth).predict(L) for metric in ("accuracy", "f1")
    )
    assert f1_score(truth, by_f1, average="macro") > f1_score(truth, by_accuracy, average="macro") + 0.1


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        lambda L: L.astype(np.int8),
        lambda L: np.where(L < 0, np.nan, L),
        lambda L: np.where(L < 0, None, L),
        pd.DataFrame,
        lambda L: pd.DataFrame(L, index=np.arange(len(L))[::-1]).astype("Int64").replace(-1, pd.NA),
        csr_matrix,
        coo_matrix,
        lambda L: (L[..., None] == np.arange(3)).astype(float),
    ],
)
def test_every_form_of_a_matrix_gives_the_same_beliefs(form):
    L, truth = planted([0.9, 0.7, 0.6], classes=3, rows=200)
    y = np.where(np.arange(200) < 30, truth, -1)
    expected = LabelModel(3).fit(L, y).predict_proba(L)
    assert LabelModel(3).fit(form(L), pd.Series(y).where(y >= 0)).predict_proba(form(L)) == pytest.approx(
        expected
    )


def test_a_sparse_matrix_may_leave_abstentions_out():
    L, _ = planted([0.9, 0.7, 0.6], rows=200)
    shifted = csr_array(L + 1)
    assert LabelModel(abstain=0).fit(shifted).predict_proba(shifted) == pytest.approx(
        LabelModel().fit(L).predict_proba(L)
    )
    for ambiguous in (shifted, coo_matrix((L[L >= 0], np.nonzero(L >= 0)))):
        with pytest.raises(ValueError, match="pass abstain=0"):
            LabelModel().fit(ambiguous)


@pytest.mark.parametrize("mode", MODES)
def test_a_soft_vote_counts_by_how_sure_it_is(mode):
    model = LabelModel(mode=mode).fit(planted([0.8, 0.8, 0.8])[0])
    beliefs = model.predict_proba([[share, -1, np.nan] for share in (0, 0.3, 0.5, 0.9, 1)])[:, 1]
    assert (np.diff(beliefs) > 0).all() and beliefs[2] == pytest.approx(0.5, abs=0.02)


def test_the_table_counts_as_snorkels_does():
    L = pd.DataFrame({"a": [1, 1, 0, -1], "b": [1, 0, -1, -1], "silent": -1})
    trust = LabelModel().fit(L, [1, 1, -1, 0]).trust
    assert trust.drop(columns="trust").to_dict("list") == {
        "coverage": [0.75, 0.5, 0],
        "overlap": [0.5, 0.5, 0],
        "conflict": [0.25, 0.25, 0],
        "correct": [2, 1, 0],
        "incorrect": [0, 1, 0],
    }
    assert trust.loc["silent", "trust"] == 0.5


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("metric", ["accuracy", "f1"])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("L", [[[-1, -1]] * 3, [[1, 1], [1, -1], [-1, -1]], [[0, -1]], [[0, 1]] * 5000])
def test_degenerate_votes_never_give_nan(L, classes, metric, mode):
    for y in (None, [1] * len(L), [0] + [-1] * (len(L) - 1)):
        model = LabelModel(classes, metric, mode=mode).fit(L, y)
        assert model.predict_proba([*L[:3], [-1, -1], [1, 0]]).sum(axis=1) == pytest.approx(1)
        assert model.trust.notna().all(axis=None) and model.explain([-1, -1]).notna().all(axis=None)
        assert model.predict(np.empty((0, 2), int)).shape == (0,)


@pytest.mark.parametrize("metric", ["accuracy", "f1"])
@pytest.mark.parametrize("vote", [0, 1])
def test_votes_for_one_class_alone_give_that_class(vote, metric):
    L = [[vote, -1], [vote, vote], [-1, vote]] * 100
    assert set(LabelModel(2, metric).fit(L).predict(L)) == {vote}


def test_votes_against_a_very_rare_class_are_not_taken_for_it():
    L = np.array([[1, -1]] * 2 + [[-1, 0]] * 20_000 + [[-1, -1]] * 500)
    for mode in MODES:
        assert LabelModel(2, "f1", mode=mode).fit(L).predict([[1, -1], [-1, 0], [-1, -1]]).tolist() == [
            1,
            0,
            0,
        ]


def test_a_thousand_classes_fit():
    L, truth = planted([0.9] * 5, classes=1000, coverage=1, rows=1500)
    assert (
        LabelModel(1000).fit(L, np.where(np.arange(1500) < 100, truth, -1)).predict(L) == truth
    ).mean() > 0.99


def test_a_matrix_too_large_to_learn_from_whole_is_still_counted_and_checked_whole(monkeypatch):
    monkeypatch.setattr("nutsbolts.labelling.fitting.MOST_VOTES", 1000)
    monkeypatch.setattr("nutsbolts.solver.labelling.matrix._CHUNK_CELLS", 999)
    L, _ = planted([0.9, 0.7, 0.6], rows=5000)
    assert LabelModel().fit(L).trust["coverage"].tolist() == pytest.approx((L >= 0).mean(axis=0))
    L[4321, 1] = 7
    with pytest.raises(ValueError, match="row 4321, column 1: the vote 7"):
        LabelModel().fit(L)


@pytest.mark.parametrize("mode", MODES)
def test_an_explanation_adds_up_to_the_beliefs(mode):
    L, truth = planted([0.9, 0.7, 0.6], classes=3, rows=200)
    frame = pd.DataFrame(L, columns=list("abc"))
    model, row = LabelModel(3, mode=mode).fit(frame, truth), int(np.flatnonzero((L >= 0).sum(axis=1) == 2)[0])
    table = model.explain(row)
    assert table["vote"][:-1].to_dict() == frame.iloc[row][L[row] >= 0].to_dict()
    odds = np.exp(table[[0, 1, 2]].sum().to_numpy())
    assert odds / odds.sum() == pytest.approx(model.predict_proba(frame)[row])
    for given in (L[row], frame.iloc[row][::-1], frame.iloc[[row]], csr_array(L)[[row]]):
        pd.testing.assert_frame_equal(model.explain(given), table)


def test_columns_are_matched_by_name():
    frame = pd.DataFrame(planted([0.9, 0.6, 0.6])[0], columns=list("abc"))
    model = LabelModel().fit(frame)
    assert (model.predict(frame[["c", "a", "b"]]) == model.predict(frame)).all()
    with pytest.raises(ValueError, match="'c' is missing, 'd' is new"):
        model.predict(frame.rename(columns={"c": "d"}))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[0, 1], [3, 0]],), "row 1, column 0: the vote 3 is not a class from 0 to 2"),
        (([[0, -2]],), "row 0, column 1: the vote -2"),
        (([[0, 0.5]],), "row 0, column 1: the vote 0.5"),
        (([[0, np.inf]],), "row 0, column 1: the vote inf"),
        ((pd.DataFrame({"a": [0, 1], "b": [0, "spam"]}),), "row 1, column 'b': 'spam' is not a number"),
        (([[[0.9, 0.9, 0]]],), "row 0, column 0: the shares"),
        (([0, 1],), r"shape \(rows, functions\)"),
        ((np.empty((0, 2)),), "no rows"),
        (([[0], [1]], [0]), "for each of 2 rows"),
        (([[0], [1]], [0, 3]), "row 1 of y: '3' is not a class"),
        (([[0], [1]], None, ["one"]), "1 texts for 2 rows"),
        (([[0], [1]], None, ["one", 2]), "row 1: a text must be a string"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        LabelModel(3).fit(*arguments)


def test_bad_settings_and_an_unfitted_model_are_named():
    for settings, cause in [
        ({"cardinality": 1}, "2 to"),
        ({"metric": "auc"}, "'f1'"),
        ({"mode": "x"}, "'paper'"),
    ]:
        with pytest.raises(ValueError, match=cause):
            LabelModel(**settings)
    with pytest.raises(ValueError, match="call fit first"):
        LabelModel().predict([[0]])


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
def test_a_saved_model_is_the_same_model(tmp_path, form, mode):
    L, truth = planted([0.9, 0.7, 0.6], classes=3, rows=200)
    model = LabelModel(np.int64(3), "f1", mode=mode).fit(form(L), truth)
    model.save(tmp_path / "new" / "model")
    loaded = LabelModel.load(tmp_path / "new" / "model")
    assert (loaded.predict_proba(form(L)) == model.predict_proba(L)).all()
    assert (loaded.predict(L) == model.predict(L)).all() and repr(loaded) == repr(model)
    pd.testing.assert_frame_equal(loaded.trust, model.trust)


def test_a_newer_or_damaged_model_is_refused_by_name(tmp_path):
    with pytest.raises(ValueError, match="is not a label model"):
        LabelModel.load(tmp_path)
    file = tmp_path / "label-model.safetensors"
    safetensors.save_file({"about": np.frombuffer(json.dumps({"format": 2}).encode(), np.uint8)}, file)
    with pytest.raises(ValueError, match="has format 2"):
        LabelModel.load(tmp_path)
    file.write_bytes(file.read_bytes()[:-3])
    with pytest.raises(ValueError, match="is damaged"):
        LabelModel.load(tmp_path)


def test_functions_are_applied_to_rows_and_one_that_fails_abstains():
    class Named:  # As Snorkel's are: an object with a name, called on a row.
        name = "long"

        def __call__(self, row):
            return len(row.text) > 3

    def inverse(row):
        return None if row["n"] == 1 else int(1 / row["n"])

    data = pd.DataFrame({"text": ["hi", "hello", "hey"], "n": [0, 1, 2]}, index=[7, 8, 9])
    with pytest.warns(UserWarning, match="inverse failed, and so abstained, on 1 rows; first on row 0: Zero"):
        votes = apply_functions([Named(), inverse], data)
    assert votes.to_dict() == {"long": {7: 0, 8: 1, 9: 0}, "inverse": {7: -1, 8: -1, 9: 0}}


def test_functions_and_data_in_the_wrong_order_are_refused():
    assert apply_functions(iter([len]), ["a"]).to_dict("list") == {"len": [1]}
    for functions, data in ((["a"], [len]), ([len], "a text")):
        with pytest.raises(ValueError, match="takes a list of functions"):
            apply_functions(functions, data)


def test_a_masked_vote_abstains():
    votes = np.ma.array([[1, 0], [0, 0]], mask=[[False, True], [False, True]])
    assert LabelModel().fit(votes).trust["coverage"].tolist() == [1, 0]


def test_a_row_to_explain_may_be_a_mapping():
    model = LabelModel().fit(pd.DataFrame({"a": [1, 0], "b": [0, 0]}, index=["x", "y"]))
    assert model.explain({"b": 0, "a": 1}).equals(model.explain(0))
    with pytest.raises(ValueError, match="its number from 0, not 'x'"):
        model.explain("x")
