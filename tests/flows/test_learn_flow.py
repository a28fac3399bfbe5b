"""The learning flow, on recipes in which amounts are to be found."""

import json
import weakref
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from nutsbolts import Pipeline, Score
from nutsbolts.flows.learn import learn_flow
from nutsbolts.solver.pipeline.default_mode import ROUNDS
from nutsbolts.tasks.shard import SHARD_SIZE
from nutsbolts.tasks.workspace import Workspace

RULE = "Amount(A) & Counts(A, N) -> Number(N)"


class Amount(NamedTuple):
    number: str
    unit: str


class Recipe:
    def __init__(self, path):
        self.path, self.words = path, path.read_text(encoding="utf-8").split()
        self.digest = " ".join(self.words)


def note(recipe):
    with (recipe.path.parent / ".asked").open("a") as record:
        print(recipe.path.name, file=record)


def recipes(load=Recipe, **options):
    pipeline = Pipeline(load, name="recipes", **options)
    number = pipeline.stage("number")
    amount = pipeline.stage("amount", after=[number], value_type=Amount)
    number.proposer(lambda recipe: recipe.words, name="value")
    number.judge(lambda _, word: word.isdigit(), name="digits")
    number.judge(lambda _, word: len(word) < 3, name="short (<3)")
    number.learner(lambda _, word: {"first": ord(word[0]), "last": ord(word[-1])}, name="trees")

    @amount.proposer
    def neighbours(recipe, number):
        note(recipe)
        return [Amount(a, b) for a, b in zip(recipe.words, recipe.words[1:], strict=False) if a in number]

    @amount.judge
    def unit(recipe, amount):
        if "burnt" in recipe.words:
            note(recipe)
            raise RuntimeError("too hot")
        return amount.unit in ("g", "ml")

    pipeline.relation(amount, number, name="counts")(lambda amount, word: amount.number == word)
    pipeline.rule(RULE)
    return pipeline


def write(folder, count, seed=0):
    """Every fourth recipe is unlabelled. The rest have a number, `dozen`, that nothing proposes."""
    rng, labels = np.random.default_rng(seed), {}
    folder.mkdir(parents=True)
    for i in range(count):
        a, b, step = map(str, rng.choice(300, 3, replace=False))
        path = folder / f"{i:02}.txt"
        path.write_text(f"step {step} mix {a} g of flour in {b} ml")
        if i % 4 != 3:
            labels[path] = {"number": [a, b, "dozen"], "amount": [Amount(a, "g"), Amount(b, "ml")]}
            path.with_suffix(".json").write_text(json.dumps(labels[path]))
    return labels


def artifact(workspace, run, name):
    return workspace / "artifacts" / run.info.run_id / "artifacts" / name


def table(workspace, run, name):
    return pd.DataFrame(**json.loads(artifact(workspace, run, f"{name}.json").read_text()))


def asked(folder):
    record = folder / ".asked"
    names = record.read_text().split()
    record.write_text("")
    return names


@pytest.fixture(scope="module")
def first(tmp_path_factory, new_workspace):
    data, workspace = tmp_path_factory.mktemp("data"), new_workspace()
    labels = write(data / "train", 20)
    write(data / "dev", 4, seed=1)
    (data / "dev" / "00.md").write_bytes(b"\xff")
    (data / "dev" / "burnt.txt").write_text("burnt toast")
    (data / "train" / "copy.txt").write_text((data / "dev" / "01.txt").read_text() + "\n")
    (data / "train" / "garbled.txt").write_bytes(b"\xff\xfe")
    for name, label in {"cut": "{", "stray": '{"colour": 1}', "mistyped": '{"amount": 3}'}.items():
        (data / "train" / f"{name}.txt").write_text(name)
        (data / "train" / f"{name}.json").write_text(label)
    (workspace / "factors" / "shard-007").mkdir(parents=True)
    pipeline = recipes(suffixes=[".txt"], draw=lambda recipe, _: Image.new("L", (len(recipe.words), 1)))
    return data, workspace, labels, learn_flow(pipeline, data, workspace, seed=3)


def fit(folder, labels, **options):
    by_stage = {stage: {path: given[stage] for path, given in labels.items()} for stage in recipes().stages}
    return recipes().fit(sorted(folder.glob("[0-9]*.txt")), by_stage, **options)


def test_it_learns_what_fit_learns_from_the_readable_train_items(first):
    data, workspace, labels, outcome = first
    model = fit(data / "train", labels, seed=3)
    assert model.trust.votes["number", "trees"] > 0
    pd.testing.assert_frame_equal(outcome.model.trust, model.trust, atol=1e-3)
    assert outcome.model.weights == pytest.approx(model.weights, abs=0.02)
    assert recipes().load_model(workspace / "model").trust.equals(outcome.model.trust)


def test_the_papers_mode_does_too(tmp_path, workspace):
    labels = write(tmp_path / "data", SHARD_SIZE + 2)
    outcome = learn_flow(recipes(), tmp_path / "data", workspace, "paper")
    model = fit(tmp_path / "data", labels, mode="paper")
    pd.testing.assert_frame_equal(outcome.model.trust, model.trust, atol=5e-3)


def test_factor_tables_hold_this_runs_train_items_only(first):
    shards = sorted((first[1] / "factors").iterdir())
    assert [shard.name for shard in shards] == ["shard-000", "shard-001"]
    items = pd.concat(pd.read_parquet(shard / "atoms.parquet") for shard in shards)["item"]
    assert set(items) == {f"train/{i:02}.txt" for i in range(20)}


def test_unreadable_files_and_copies_are_named_with_the_cause(first, logged):
    _, workspace, _, outcome = first
    reasons = {each.path.name: each.reason for each in outcome.skipped}
    causes = {
        "copy.txt": "dev/01.txt",
        "garbled.txt": "decode",
        "cut.json": "line 1",
        "stray.json": "colour",
        "mistyped.json": "'amount'",
    }
    assert reasons.keys() == causes.keys() and all(causes[name] in reasons[name] for name in causes)
    assert {Path(path).name for path in table(workspace, logged(workspace)[1], "skipped").path} == set(causes)


def test_predictions_agree_with_the_model_and_with_the_scores(first):
    data, workspace, _, outcome = first
    rows = pd.read_parquet(workspace / "predictions.parquet")
    assert list(rows) == [
        "item",
        "split",
        "stage",
        "value",
        "confidence",
        "status",
        "reason",
        "model_version",
    ]
    right = predicted = 0
    for name in ("00", "01", "02"):
        own = rows.query(f"item == 'dev/{name}.txt' and split == 'dev' and stage == 'amount'")
        found = [Amount(*json.loads(value)) for value in own.value]
        assert found == outcome.model.predict(data / "dev" / f"{name}.txt")["amount"]
        gold = json.loads((data / "dev" / f"{name}.json").read_text())["amount"]
        right, predicted = right + sum(list(amount) in gold for amount in found), predicted + len(found)
    assert outcome.evaluations["dev"].scores["amount"] == Score(right, 6, predicted) and right


def test_mlflow_holds_the_run(first, logged):
    _, workspace, _, outcome = first
    client, run = logged(workspace)
    metrics, trust = run.data.metrics, outcome.model.trust
    assert run.info.status == "FINISHED"
    assert run.data.params["seed"] == "3" and len(run.data.params["data_fingerprint"]) == 64
    assert metrics["dev/number/candidate_recall"] == pytest.approx(2 / 3)
    assert metrics["train/amount/jaccard"] == outcome.evaluations["train"].scores["amount"].jaccard
    assert (metrics["failures/amount/unit"], metrics["failures/number/digits"]) == (1, 0)
    assert metrics["trust_no/number/digits"] == trust.no["number", "digits"]
    assert sum(name.startswith("trust/") for name in metrics) == len(trust)
    history = client.get_metric_history(run.info.run_id, "trust/number/digits")
    assert sorted(point.step for point in history) == list(range(1, ROUNDS + 1))
    weight = outcome.model.weights[RULE]
    assert [value for name, value in metrics.items() if name.startswith("weight/")] == [weight]
    assert table(workspace, run, "weights").set_index("name").weight[RULE] == pytest.approx(weight)
    assert recipes().load_model(artifact(workspace, run, "model")).trust.equals(trust)
    overlays = artifact(workspace, run, "overlays")
    assert {split.name: len(list(split.iterdir())) for split in overlays.iterdir()} == {"train": 12, "dev": 5}


def test_a_second_run_polls_only_what_changed_or_failed(tmp_path, workspace):
    data = tmp_path / "data"
    write(data, 3)
    (data / "burnt.txt").write_text("burnt toast")
    learn_flow(recipes(), data, workspace)
    assert len(set(asked(data))) == 4
    (data / "01.txt").write_text("add 5 g")
    learn_flow(recipes(), data, workspace)
    assert asked(data) == ["01.txt", "burnt.txt"]


def test_a_pipelines_own_readers_are_used_and_items_are_let_go(tmp_path, workspace, logged):
    data, alive, most = tmp_path / "data", weakref.WeakSet(), []
    for name in ("a", "b", "c"):
        write(data / name, 8, seed=ord(name))

    def load(path):
        alive.add(recipe := Recipe(path))
        most.append(len(alive))
        return recipe

    pipeline = recipes(
        load,
        load_labels=lambda path, recipe: None if path.stem == "00" else {"number": recipe.words[3]},
        score=lambda path, recipe, found: {"kind/salt": Score(1, 2, len(json.loads(path.read_text())))},
        draw=lambda recipe, found: Image.new("L", (1, 1)),
    )
    train = learn_flow(pipeline, data, workspace).evaluations["train"]
    run = logged(workspace)[1]
    assert (train.items, train.labelled, train.scores) == (24, 15, {"kind/salt": Score(15, 30, 30)})
    assert run.data.metrics["train/kind/salt/f1"] == 0.5
    assert len(list(artifact(workspace, run, "overlays/train").iterdir())) == 12
    assert max(most) <= SHARD_SIZE + 1


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"test-a.txt": b"5 g"}, "no readable train items"),
        ({"a.txt": b"\xff"}, "no usable files.*a.txt.*decode"),
        ({"a.txt": b"5 g", "a.json": b"[]"}, "no train item could be read.*a.json.*keys are stages"),
    ],
)
def test_nothing_to_fit_is_an_error_and_a_failed_run(tmp_path, workspace, logged, files, cause):
    (data := tmp_path / "data").mkdir()
    for name, content in files.items():
        (data / name).write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        learn_flow(recipes(), data, workspace)
    assert logged(workspace)[1].info.status == "FAILED"


def test_the_users_own_mlflow_store_is_used(tmp_path, new_workspace, logged, monkeypatch):
    write(tmp_path / "data", 1)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", Workspace(theirs := new_workspace()).tracking_uri)
    outcome = learn_flow(recipes(), tmp_path / "data", tmp_path / "workspace")
    assert logged(theirs)[1].info.run_id == outcome.run_id
    assert (tmp_path / "workspace" / "mlflow.db").stat().st_size == 0
