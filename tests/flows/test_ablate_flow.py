"""The ablation flow, on a pipeline of one's own and on generated data."""

import json
import shutil

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from PIL import Image

from nutsbolts import Pipeline
from nutsbolts.ablations import FOR_ANY_PIPELINE, NAMES, study
from nutsbolts.ablations.vote_sets import generated_set
from nutsbolts.cli.main import main
from nutsbolts.flows.ablate import ablate_flow

ODD_NAME = "short | <b>$x^$</b>"


def numbers(fit=None):
    pipeline = Pipeline(lambda path: path.read_text().split(), name="numbers", suffixes=[".txt"])
    number = pipeline.stage("number")
    number.proposer(lambda words: words, name="words")
    number.judge(lambda _, word: word.isdigit(), name="digits")
    number.judge(lambda _, word: len(word) < 3, name=ODD_NAME)
    if fit:
        number.judge(lambda _, word, state: word in state, name="seen", fit=fit)
    return pipeline


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("numbers"), np.random.default_rng(0)
    for n in range(24):
        a, b, step = map(str, rng.choice(300, 3, replace=False))
        path = folder / f"{'dev' if n >= 20 else 'train'}-{n}.txt"
        path.write_text(f"item{n} step {step} mix {a} g in {b} ml")
        if n >= 2:
            path.with_suffix(".json").write_text(json.dumps({"number": [a, b]}))
    return folder


def scores(done, name):
    return pd.read_parquet(done.folders[name] / "scores.parquet")


def test_every_experiment_for_any_pipeline_writes_tables_and_a_plot(data, workspace):
    done = ablate_flow("all", data, workspace, numbers(), quick=True)
    assert list(done.folders) == list(FOR_ANY_PIPELINE)
    for name, folder in done.folders.items():
        table = scores(done, name)
        assert set(table.split) == {"train", "dev"} and (table.f1_low <= table.f1_high).all()
        assert Image.open(folder / "plot.png").width > 400
        assert pq.read_schema(folder / "counts.parquet").metadata[b"nutsbolts.ablations.version"] == b"1"
    joint = scores(done, "joint").query("split == 'dev' and measure == 'number'").set_index("variant").f1
    assert joint["gradient boosting"] == joint["weighted average"] > 0.6
    assert r"short \| \<b\>" in (done.folders["approximators"] / "report.md").read_text("utf-8")


def test_a_run_has_a_child_for_each_variant_and_seed(data, workspace, logged):
    done = ablate_flow("unlabelled", data, workspace, numbers(), seed=4, repeats=2)
    client, latest = logged(workspace)
    children = client.search_runs([latest.info.experiment_id], f"tags.mlflow.parentRunId = '{done.run_id}'")
    variants = set(scores(done, "unlabelled").variant)
    assert len(variants) == 4
    assert {(run.data.params["variant"], run.data.params["seed"]) for run in children} == {
        (variant, seed) for variant in variants for seed in "45"
    }
    assert all(run.data.metrics["dev/number/f1"] > 0.6 for run in children)


def test_a_stopped_run_resumes_and_gives_the_same_numbers(data, new_workspace, monkeypatch):
    whole, workspace, fits = ablate_flow("unlabelled", data, new_workspace(), numbers()), new_workspace(), []
    run_job = study.Setting.task

    def counting(setting, *given):
        job = run_job(setting, *given)

        def run(seed):
            fits.append(job.digest)
            if len(fits) == 3:
                raise RuntimeError("stopped")
            return job.run(seed)

        return study.Job(run, job.digest)

    monkeypatch.setattr(study.Setting, "task", counting)
    with pytest.raises(RuntimeError, match="stopped"):
        ablate_flow("unlabelled", data, workspace, numbers())
    (workspace / "cache" / "ablations.jobs" / f"{fits[0]}-0.parquet").write_bytes(b"PAR1")
    resumed = ablate_flow("unlabelled", data, workspace, numbers())
    assert fits[3:] == [fits[0], fits[2], fits[-1]]
    pd.testing.assert_frame_equal(scores(resumed, "unlabelled"), scores(whole, "unlabelled"))


def test_a_changed_label_is_not_answered_from_an_earlier_run(data, workspace, tmp_path):
    own = shutil.copytree(data, tmp_path / "data")
    before = scores(ablate_flow("unlabelled", own, workspace, numbers(), quick=True), "unlabelled")
    (own / "dev-20.json").write_text('{"number": ["none"]}')
    after = scores(ablate_flow("unlabelled", own, workspace, numbers(), quick=True), "unlabelled")
    assert (after.f1 < before.f1)[after.split == "dev"].all()


def test_an_approximator_s_own_fit_sees_no_withheld_label(data, workspace):
    def fit(examples):
        if len(examples) > 12:
            raise ValueError("it was shown the labels of a fold that is scored")
        return [word for example in examples for word in example.true]

    assert len(scores(ablate_flow("unlabelled", data, workspace, numbers(fit)), "unlabelled"))


def test_results_with_a_failed_approximator_are_told_and_not_kept(data, workspace):
    pipeline = numbers()
    pipeline.stages["number"].judge(lambda _, word: 1 / 0, name="broken")
    with pytest.warns(UserWarning, match="number/broken failed on"):
        ablate_flow("unlabelled", data, workspace, pipeline, quick=True)
    assert not (workspace / "cache" / "ablations.jobs").exists()


@pytest.mark.filterwarnings("ignore")
def test_all_the_paper_s_experiments_run_quickly_on_generated_data(workspace):
    done = ablate_flow("all", None, workspace, quick=True)
    assert list(done.folders) == list(NAMES)
    assert all(
        "generated data" in (folder / "report.md").read_text("utf-8") for folder in done.folders.values()
    )
    parsers = scores(done, "parsers").query("measure == 'parse'").set_index("variant").f1
    assert len(parsers) == 4 and parsers["ours"] > 0.6 and parsers.min() > 0.2


def test_vote_sets_are_read_from_a_folder(workspace, tmp_path):
    made = generated_set(1)
    (tmp_path / "pairs").mkdir()
    for split in ("train", "valid", "test"):
        getattr(made, split).drop(columns="text").to_parquet(tmp_path / "pairs" / f"{split}.parquet")
    table = scores(ablate_flow("relations", tmp_path, workspace), "relations")
    assert list(table.variant) == ["majority vote", "Snorkel", "ours"] and set(table.measure) == {"pairs"}
    made.test.drop(columns="gold").to_parquet(tmp_path / "pairs" / "test.parquet")
    with pytest.raises(ValueError, match="a column gold"):
        ablate_flow("relations", tmp_path, workspace)


def test_too_few_labels_are_refused_and_a_mistyped_stage_is_named(workspace, tmp_path):
    (tmp_path / "data").mkdir()
    for number, (name, stage) in enumerate({"a": "number", "b": "numbr", "dev": "number"}.items()):
        (tmp_path / "data" / f"{name}.txt").write_text(f"take {number}")
        (tmp_path / "data" / f"{name}.json").write_text(json.dumps({stage: [str(number)]}))
    with (
        pytest.warns(UserWarning, match="numbr"),
        pytest.raises(ValueError, match=r"needs 2 labelled train items, and .* has 1"),
    ):
        ablate_flow("joint", tmp_path / "data", workspace, numbers())


def test_the_command_lists_the_experiments(capsys):
    assert main(["ablate", "--list"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(NAMES)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["tabel4"], "no experiment 'tabel4'"),
        (["parsers", ".", "--pipeline", "a:b"], "takes no pipeline"),
        (["joint", "--pipeline", "a:b"], "needs a folder"),
    ],
)
def test_a_mistake_is_told_in_one_line(capsys, words, message):
    assert main(["ablate", *words]) == 2
    assert message in capsys.readouterr().err
