import csv
import json
from pathlib import Path

import pytest

from nutsbolts.cli.main import main

CASES = Path(__file__).parents[3] / "shared/psl"
RULES = ["3: Friends(A, B) & Smokes(A) -> Smokes(B) ^2", "1: !Smokes(A) ^2"]
SMOKES = {"observations": [["Ann"]], "targets": ["targets.txt"], "truth": [["Bob", 1], ["Cy", 0]]}
EXPECTED = {("Bob",): 12 / 19, ("Cy",): 9 / 19}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NUTSBOLTS_TRACEBACK", raising=False)
    Path("case").mkdir()
    Path("case/friends.txt").write_text("Ann\tBob\t1.0\nBob\tCy\n")
    Path("case/targets.txt").write_text("Bob\nCy\n")


def model(smokes=None, **changes):
    predicates = {"Friends/2": {"observations": ["friends.txt"]}, "Smokes/1": SMOKES | (smokes or {})}
    return {"rules": RULES, "predicates": predicates} | changes


def run(document, *flags):
    Path("case/model.json").write_text(document if isinstance(document, str) else json.dumps(document))
    return main(["psl", "case/model.json", "--out", "out", *flags])


def values(name="SMOKES"):
    rows = (line.split("\t") for line in Path(f"out/{name}.txt").read_text(encoding="utf-8").splitlines())
    return pytest.approx({tuple(row[:-1]): float(row[-1]) for row in rows}, abs=1e-3)


def report():
    written = json.loads(Path("out/report.json").read_text())
    assert written["format_version"] == 1
    return written


def test_values_a_report_and_evaluations_are_written(capsys):
    evaluators = ["DiscreteEvaluator", {"evaluator": "org.linqs.psl.evaluation.statistics.AUCEvaluator"}]
    assert run(model({"evaluations": evaluators})) == 0
    assert values() == EXPECTED
    found = report()
    assert (found["objective"], found["max_violation"], found["ground_terms"]) == (
        pytest.approx(7 / 19, 1e-4),
        0,
        4,
    )
    assert [each["evaluator"] for each in found["evaluations"]] == ["discrete", "auc"]
    assert "SMOKES, discrete: f1 1.0000" in capsys.readouterr().out


@pytest.mark.parametrize(
    "saved",
    [
        b"Ann\tBob\t1.0\r\nBob\tCy\r\n",
        b"\xef\xbb\xbfAnn\tBob\nBob\tCy",
        b"\n\nAnn\tBob\t1\n \t\n\r\nBob\tCy\t\n\n",
        b"Ann \t Bob\t 1e0\rBob\tCy\r",
    ],
)
def test_data_load_as_editors_save_them(saved):
    Path("case/friends.txt").write_bytes(saved)
    assert run(model()) == 0
    assert values() == EXPECTED


def test_a_model_may_have_comments_a_mark_and_its_rules_in_a_file():
    Path("case/rules.psl").write_text("\ufeff" + "\r\n".join(RULES), encoding="utf-8")
    assert run(f"\ufeff# Why\n{json.dumps(model(rules='rules.psl'))[:-1]}, /* the end */ }}") == 0
    assert values() == EXPECTED


@pytest.mark.parametrize(
    "name", ["O'Brien", '"quoted', "x'); DROP TABLE t; --", "a\\b", "NULL", "007", "Zoë # 1"]
)
def test_constants_stay_text(name):
    Path("case/friends.txt").write_text(f"Ann\t{name}\n", encoding="utf-8")
    Path("case/targets.txt").write_text(f"{name}\n", encoding="utf-8")
    assert run(model()) == 0
    assert values() == {(name,): 0.75}


def test_options_are_used_or_named(capsys):
    options = {
        "runtime.inference.method": "ADMMInference",
        "inference.normalize": False,
        "admmreasoner.stepsize": 2,
    }
    assert run(model({"evaluations": ["RankingEvaluator"]}, options=options)) == 0
    found, said = report(), capsys.readouterr().err
    assert found["method"] == "admm" and found["objective"] == pytest.approx(21 / 19, 1e-4)
    assert found["unsupported"] == ["admmreasoner.stepsize=2", "Smokes.evaluator=RankingEvaluator"]
    assert all(name in said for name in found["unsupported"])


def test_an_estimate_writes_nothing(capsys):
    assert run(model(), "--estimate") == 0
    assert "about 4 ground rules" in capsys.readouterr().out and not Path("out").exists()


def test_an_atom_is_explained(capsys):
    assert run(model(), "--explain", "Smokes('Cy')") == 0
    printed = capsys.readouterr().out
    assert (
        "Smokes('Cy') = 0.47" in printed and "Friends('Bob', 'Cy') & Smokes('Bob') -> Smokes('Cy')" in printed
    )


def two_splits():
    def pairs(*items):
        return [[item, kind] for item in items for kind in "xy"]

    seen = {"learn": [["a", "x"], ["b", "y"]], "infer": [["c", "y"]]}
    truth = {"learn": [[*pair, int(pair in seen["learn"])] for pair in pairs("a", "b")]}
    predicates = {
        "Seen/2": {"observations": seen},
        "Is/2": {"targets": {"learn": pairs("a", "b"), "infer": pairs("c")}, "truth": truth},
    }
    rules = ["1: Seen(I, C) -> Is(I, C) ^2", "5: !Is(I, C) ^2", "Is(I, +C) = 1 ."]
    return {"rules": rules, "predicates": predicates}


@pytest.mark.parametrize("learner", ["map-loss", "pseudolikelihood", "perceptron", "large-margin"])
def test_a_sum_survives_learning_on_other_constants(learner):
    assert run(two_splits(), "--learner", learner) == 0
    found = values("IS").expected
    assert sum(found.values()) == pytest.approx(1, abs=1e-4) and found["c", "y"] > 0.6
    assert Path("out/learned.psl").read_text().splitlines() == [each["rule"] for each in report()["rules"]]


@pytest.mark.parametrize(
    ("changes", "flags", "learns", "warns"),
    [
        ({}, [], False, True),
        ({}, ["--no-learn"], False, False),
        ({"options": {"runtime.learn": False}}, [], False, False),
        ({"learn": {"options": {"runtime.learn": True}}}, [], True, False),
    ],
)
def test_a_learn_split_is_never_passed_over_in_silence(capsys, changes, flags, learns, warns):
    assert run(two_splits() | changes, *flags) == 0
    assert (bool(report()["learner"]), "give --learn" in capsys.readouterr().err) == (learns, warns)


def test_a_model_may_only_learn_and_then_needs_no_folder():
    options = {"runtime.learn": True, "runtime.learn.output.model.path": "learned.psl"}
    document = two_splits() | {"options": options}
    del document["predicates"]["Is/2"]["targets"]["infer"]
    Path("case/model.json").write_text(json.dumps(document))
    assert main(["psl", "case/model.json"]) == 0
    assert Path("learned.psl").read_text().startswith("5: Seen(I, C) -> Is(I, C) ^2")


def test_without_a_folder_the_values_are_printed(capsys):
    Path("case/model.json").write_text(json.dumps(model()))
    assert main(["psl", "case/model.json"]) == 0
    assert "SMOKES('Cy') = 0.47" in capsys.readouterr().out


def test_learned_rules_never_overwrite_the_stated_ones(capsys):
    Path("out").mkdir()
    Path("out/learned.psl").write_text(stated := "\n".join(two_splits()["rules"]))
    document = two_splits() | {"rules": "../out/learned.psl"}
    assert run(document, "--learn") == 1 and "is an input" in capsys.readouterr().err
    assert run(document) == 0 and Path("out/learned.psl").read_text() == stated


def test_a_filter_may_be_a_disjunction():
    predicates = {
        "A/1": {"observations": [["a"]]},
        "B/1": {"observations": [["b"]]},
        "Y/1": {"targets": [["a"], ["b"], ["c"]]},
    }
    assert run({"rules": ["Y(+X) <= 1 . {X: A(X) || B(X)}", "1: Y(X) = 1 ^2"], "predicates": predicates}) == 0
    assert values("Y") == {("a",): 0.5, ("b",): 0.5, ("c",): 1}


def test_hard_rules_that_conflict_are_an_error_unless_relaxed(capsys):
    rules = ["Smokes(A) >= 0.8 .", "Smokes(A) <= 0.2 ."]
    assert run(model(rules=rules)) == 1
    assert f"infeasible hard rules: `{rules[0]}`, `{rules[1]}`" in capsys.readouterr().err
    assert not Path("out/SMOKES.txt").exists()
    assert run(model(rules=rules, options={"inference.relax": True})) == 0
    assert values() == {("Bob",): 0.5, ("Cy",): 0.5}


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"Ann\tBob\n\nBob Cy\n", "row 3 of case/friends.txt: expected 2 columns"),
        (b"Ann\tBob\t0,5\n", "row 1 of case/friends.txt: column 3 is '0,5', not a number"),
        (b"Ann\tBob\tNaN\n", "not a number"),
        (b"\nAnn\tBob\t2\n", "row 2 of case/friends.txt: Friends('Ann', 'Bob') has a value outside [0, 1]"),
        (b"Ann\tBob\nAnn\tBob\n", "is listed twice: see row 1 of case/friends.txt"),
        (b"\tBob\n", "column 1 is '', not a constant"),
        (b"Ann\tDi\n", "Smokes('Di') is neither observed nor a target"),
        ("Ann\tBob\n".encode("utf-16"), "case/friends.txt is not UTF-8"),
    ],
)
def test_bad_data_are_named_by_file_and_row(capsys, saved, cause):
    Path("case/friends.txt").write_bytes(saved)
    assert run(model()) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("document", "flags", "cause"),
    [
        ('{"rules": [', "", "can't be read as JSON"),
        ("[]", "", "expected an object"),
        (model(rule=[]), "", "unknown key 'rule'"),
        (model(rules=[]), "", "has no rules"),
        (
            model(rules=["1: !Smokes(A)", "1: Smokes(A) ->"]),
            "",
            "rules[1] in case/model.json, line 1, column 16",
        ),
        (model(rules=["1: !Drinks(A)"]), "", "no table for Drinks"),
        (model({"targets": ["absent.txt"]}), "", "there is no file case/absent.txt"),
        (model({"targets": []}), "", "lists no targets"),
        (model({"types": ["UniqueIntID"]}), "", "'Ann', not an integer"),
        (model({"function": "my.Class"}), "", "not supported"),
        (model(options={"runtime.learn": "maybe"}), "", "must be true or false"),
        (model({"truth": []}), "--learn", "nothing to learn from"),
        (model(), "--max-ground-rules 3", "the limit is 3"),
        (model(), "--tolerance 0", "tolerance must lie"),
    ],
)
def test_a_bad_model_is_told_in_one_line(capsys, document, flags, cause):
    assert run(document, *flags.split()) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


def references():
    path = CASES / "reference.csv"
    return list(csv.DictReader(path.read_text().splitlines())) if path.exists() else []


@pytest.mark.parametrize("case", references(), ids=lambda case: case["case"])
def test_real_cases_reach_their_optimum(case):
    assert main(["psl", str(CASES / case["case"] / "model.json"), "--out", "out"]) == 0
    found = report()
    assert (found["variables"], found["ground_terms"]) == (int(case["variables"]), int(case["ground_terms"]))
    assert found["objective"] == pytest.approx(float(case["optimum"]), rel=1e-4)
    assert found["max_violation"] <= 1e-4
