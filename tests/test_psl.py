"""`nutsbolts.psl`, as its users call it."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from nutsbolts.psl import InfeasibleError, Program, RuleError, TooLargeError

LEARNERS = ["map-loss", "pseudolikelihood", "perceptron", "large-margin"]
SMOKING = ["3: Friends(A, B) & Smokes(A) -> Smokes(B) ^2", "1: !Smokes(A) ^2"]


def frame(*rows):
    return pd.DataFrame(list(rows))


def valued(values):
    return pd.DataFrame({"id": range(len(values)), "value": np.asarray(values, float)})


@pytest.fixture
def friends():
    observed = {"Friends": frame(("Ann", "Bob"), ("Bob", "Cy")), "Smokes": frame(("Ann", 1.0))}
    return observed, {"Smokes": pd.DataFrame({"who": ["Cy", "Bob"]}, index=[7, 3])}


@pytest.mark.parametrize("method", ["descent", "admm", "cvxpy"])
def test_targets_come_back_as_given_with_their_values(friends, method):
    result = Program(SMOKING).infer(*friends, method=method)
    expected = friends[1]["Smokes"].assign(value=[9 / 19, 12 / 19])  # Where both slopes are 0.
    pd.testing.assert_frame_equal(result["SMOKES"], expected, atol=1e-3)
    assert result.converged and result.duality_gap < 1e-4 and result.max_violation == 0
    assert result.rules["ground_terms"].tolist() == [2, 2]
    assert result.rules["cost"].sum() == pytest.approx(result.objective) == pytest.approx(7 / 19, abs=1e-4)


def test_a_warm_start_may_have_other_rules_and_atoms(friends):
    observed, targets = friends
    earlier = Program(SMOKING[1:]).infer(observed, {"Smokes": frame(["Bob"], ["Di"])})
    for warm in (earlier, Program(SMOKING).infer(*friends)):
        values = Program(SMOKING).infer(observed, targets, warm=warm)["Smokes"]["value"]
        assert values.tolist() == pytest.approx([9 / 19, 12 / 19], abs=1e-3)


def test_explain_lists_the_ground_rules_whose_pulls_balance(friends):
    pulls = Program(SMOKING).infer(*friends).explain("Smokes(Bob)")
    assert pulls["ground_rule"].tolist() == [
        "Friends('Ann', 'Bob') & Smokes('Ann') -> Smokes('Bob')",
        "!Smokes('Bob')",
        "Friends('Bob', 'Cy') & Smokes('Bob') -> Smokes('Cy')",
    ]
    assert pulls["satisfaction"].tolist() == pytest.approx([12 / 19, 7 / 19, 16 / 19], abs=1e-3)
    assert pulls["pull"][0] > 0 and pulls["pull"].sum() == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize(("atom", "cause"), [("Smokes(Ann)", "is observed"), ("Smokes(Zed)", "no atom")])
def test_only_a_target_is_explained(friends, atom, cause):
    with pytest.raises(ValueError, match=cause):
        Program(SMOKING).infer(*friends).explain(atom)


def test_a_coefficient_can_make_a_bound_on_one_atom_matter():
    result = Program("2 * Y(X) <= 1 .\n1: Y(X) >= 1").infer({}, {"Y": frame(["a"])})
    assert result["Y"]["value"].tolist() == pytest.approx([0.5], abs=1e-4)


@pytest.mark.parametrize("method", ["descent", "admm", "cvxpy"])
def test_infeasible_hard_rules_are_named_and_no_others(method):
    rules = ["Seen(X) -> A(X) .", "B(X) + C(X) <= 1.5 .", "A(X) -> B(X) .", "A(X) + B(X) <= 1 .", "1: !C(X)"]
    with pytest.raises(InfeasibleError, match=r"Seen\('b'\) -> A\('b'\)") as raised:
        observed, ids = {"Seen": frame(("a", 0.4), ("b", 0.9))}, frame(["a"], ["b"])
        Program(rules).infer(observed, dict.fromkeys("ABC", ids), method=method)
    assert raised.value.rules == [rules[0], rules[2], rules[3]]


def test_a_grounding_too_large_to_build_is_estimated_and_refused():
    ids = pd.DataFrame({"id": range(20_000)})
    program = Program(["1: !A(X)", "1: A(X) & A(Y) & A(Z) & (X != Y) -> B(X)"])
    sizes = program.estimate({}, {"A": ids, "B": ids})["ground_terms"]
    assert sizes.tolist() == pytest.approx([2e4, 8e12], rel=0.01)
    with pytest.raises(TooLargeError, match=r"in the rule `1: A\(X\) & .*the limit is 30,000,000"):
        program.infer({}, {"A": ids, "B": ids})


def test_the_limit_is_the_users_to_set(friends):
    assert Program(SMOKING, max_ground_rules=4).infer(*friends).ground_terms == 4
    with pytest.raises(TooLargeError):
        Program(SMOKING, max_ground_rules=3).infer(*friends)


def test_an_estimate_of_a_skewed_join_is_close():
    rng = np.random.default_rng(0)
    edges = pd.DataFrame(rng.zipf(1.3, (6000, 2)) % 3000).drop_duplicates()
    program, data = Program("1: E(X, Y) & E(Y, Z) & (X != Z) -> !E(X, Y)"), ({}, {"E": edges})
    count = program.infer(*data).ground_terms
    assert count > 100_000 and program.estimate(*data)["ground_terms"][0] == pytest.approx(count, rel=0.02)


def planted(seed, size=300):
    """A hidden class, a tool that mostly sees it, and one that doesn't."""
    rng = np.random.default_rng(seed)
    truth = rng.random(size) < 0.5
    observed = {"Good": valued(truth ^ (rng.random(size) < 0.1)), "Bad": valued(rng.random(size) < 0.5)}
    return observed, pd.DataFrame({"id": range(size)}), valued(truth)


@pytest.mark.parametrize("latent", [False, True])
@pytest.mark.parametrize("power", ["^1", "^2"])
@pytest.mark.parametrize("method", LEARNERS)
def test_learning_finds_the_tool_to_trust(method, power, latent):
    fed = "Hidden" if latent else "Class"
    rules = [f"1: Good(X) = {fed}(X) {power}", f"2: Bad(X) = {fed}(X) {power}"]
    program = Program(rules + ["2.5: Hidden(X) = Class(X) ^2"] * latent)
    (observed, ids, truth), (unseen, _, answers) = planted(0), planted(1)
    targets = dict.fromkeys({fed, "Class"}, ids)
    learned = program.learn(observed, targets, {"Class": truth}, method=method)
    before, after = (each.infer(unseen, targets).evaluate("Class", answers) for each in (program, learned))
    assert before["accuracy"] < 0.6 and after["accuracy"] > 0.85
    assert Program(str(learned)).rules.equals(learned.rules)


def test_learning_leaves_hard_and_idle_rules_as_they_are():
    observed, ids, truth = planted(0)
    rules = [
        "1: Good(X) = Class(X) ^2",
        "2: Bad(X) = Class(X) ^2",
        "7: Good(X) -> Bad(X)",
        "Class(X) <= 0.9 .",
    ]
    learned = Program(rules).learn(observed, {"Class": ids}, {"Class": truth})
    assert learned.rules["rule"].tolist()[2:] == rules[2:]


@pytest.fixture
def scored():
    """A result whose values are 0.9, 0.6, 0.6, 0.2 and 0.4, 0.1."""
    keys = pd.DataFrame(product("abc", "xy"))
    observed = {"Seen": keys.assign(value=[0.9, 0.6, 0.6, 0.2, 0.4, 0.1])}
    return Program("1: Seen(I, C) = Is(I, C) ^2").infer(observed, {"Is": keys}, tolerance=1e-9), keys


@pytest.mark.parametrize(
    ("evaluator", "expected"),
    [
        ("discrete", {"f1": 1 / 3, "accuracy": 1 / 3, "positive_precision": 1 / 3, "negative_recall": 1 / 3}),
        ("categorical", {"accuracy": 2 / 3}),
        ("continuous", {"mae": 2.8 / 6, "mse": 1.74 / 6}),
    ],
)
def test_evaluators(scored, evaluator, expected):
    result, keys = scored
    metrics = result.evaluate("Is", keys.assign(value=[1, 0, 0, 1, 1, 0]), evaluator)
    assert {name: metrics[name] for name in expected} == pytest.approx(expected, abs=1e-4)


def test_areas_equal_scikit_learns_with_ties():
    from sklearn.metrics import average_precision_score, roc_auc_score

    rng = np.random.default_rng(0)
    seen = rng.integers(5, size=200) / 4
    truth, ids = rng.random(200) < seen * 0.8 + 0.1, pd.DataFrame({"id": range(200)})
    result = Program("1: Seen(X) = Is(X) ^2").infer({"Seen": valued(seen)}, {"Is": ids})
    assert result.evaluate("Is", valued(truth), "auc") == pytest.approx(
        {
            "auroc": roc_auc_score(truth, seen),
            "positive_auprc": average_precision_score(truth, seen),
            "negative_auprc": average_precision_score(~truth, -seen),
        }
    )


@pytest.mark.parametrize(
    ("smokes", "cause"),
    [
        (frame(("Ann", 1.5)), r"row 1 of observed\['Smokes'\].*outside \[0, 1\]"),
        (frame(("Ann", 1), ("Di", "yes")), "row 2 of .*'yes', not a number"),
        (frame(("Ann", 1), ("Di", np.nan)), "row 2 of .*the value is nan, not a number"),
        (frame((["Ann"], 1)), "observed.*must hold constants"),
        (frame(("Ann", 1), (None, 1)), "row 2 of .*is empty"),
        (frame(("Ann", "x", 1)), "must have 1 columns of arguments"),
        (
            frame(["Ann"], ["Bob"]),
            r"row 2 of targets\['Smokes'\].*both observed and a target: see row 2 of obs",
        ),
    ],
)
def test_bad_data_are_named_by_table_and_row(friends, smokes, cause):
    with pytest.raises(ValueError, match=cause):
        Program(SMOKING).infer(friends[0] | {"Smokes": smokes}, friends[1])


def test_a_bad_rule_is_named_by_its_place_in_the_list():
    with pytest.raises(RuleError, match=r"rules\[1\]:1:11: the rule ends too soon"):
        Program(["1: !A(X)", "1: A(X) ->"])


def test_bad_arguments_list_the_good_ones(friends):
    with pytest.raises(ValueError, match="descent, admm, cvxpy"):
        Program(SMOKING).infer(*friends, method="sgd")
    with pytest.raises(ValueError, match="map-loss, pseudolikelihood"):
        Program(SMOKING).learn(*friends, {"Smokes": frame(["Bob"])}, method="grid")
    with pytest.raises(ValueError, match="no target has a true value"):
        Program(SMOKING).learn(*friends, {"Smokes": frame(["Zed"])})


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("1: S(A) -> Y(A)", "5: S(A) -> Y(A)"),
        ("1: S(A) -> Y(A)", "1: !y(A) -> !s(A)"),
        ("1: Y(A) >= S(A) ^2", "5: y(A) >= S(A) ^2"),
    ],
)
def test_a_rule_that_repeats_another_is_skipped_whatever_its_weight(first, second):
    with pytest.warns(UserWarning, match="is skipped: it repeats"):
        assert Program([first, second]).rules["rule"].tolist() == [first]


def test_an_exponent_or_a_period_makes_another_rule():
    assert len(Program(["1: S(A) -> Y(A)", "1: S(A) -> Y(A) ^2", "S(A) -> Y(A) ."]).rules) == 3


def test_a_long_chain_of_hard_rules_is_solved():
    from sklearn.isotonic import isotonic_regression

    seen = np.random.default_rng(0).random(1000)
    observed = {"Seen": valued(seen), "Next": pd.DataFrame({"a": range(999), "b": range(1, 1000)})}
    program = Program(["Next(A, B) & Y(A) -> Y(B) .", "1: Y(A) = Seen(A) ^2"])
    result = program.infer(observed, {"Y": observed["Seen"]})
    assert result.converged
    assert result["Y"]["value"].to_numpy() == pytest.approx(isotonic_regression(seen), abs=1e-4)


def test_a_long_chain_of_linear_hinges_is_solved():
    observed = {
        "Y": frame((0, 1.0), (1000, 0.2)),
        "Next": frame(*zip(range(1000), range(1, 1001), strict=True)),
    }
    program = Program(["1: Next(A, B) & Y(A) -> Y(B)", "0.0001: !Y(A)"])
    result = program.infer(observed, {"Y": pd.DataFrame({"id": range(1, 1000)})})
    assert result.converged and result.objective == pytest.approx(0.8 + 999 * 0.2e-4, rel=1e-5)


@pytest.mark.parametrize(
    ("ids", "same"),
    [
        (pd.Series([0.1, 2], dtype="float32"), ["0.1", "2"]),
        (pd.Series([np.float32(1), np.int8(2)], dtype=object), [1, 2]),
        (pd.Series([1, 2], dtype="Int64"), [1.0, 2.0]),
        (pd.Categorical(["a", "b"], ["z", "b", "a"]), [b"a", b"b"]),
    ],
)
def test_a_constant_is_the_same_in_any_dtype(ids, same):
    result = Program("S(A) -> Y(A) .").infer(
        {"S": pd.DataFrame({"id": ids})}, {"Y": pd.DataFrame({"id": same})}
    )
    assert result["Y"]["value"].tolist() == pytest.approx([1, 1], abs=1e-4)
