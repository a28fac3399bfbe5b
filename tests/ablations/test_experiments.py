"""The experiments find what was planted."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import balanced_accuracy_score

from nutsbolts.ablations import experiments
from nutsbolts.ablations.approximators import approximators
from nutsbolts.ablations.relations import relations
from nutsbolts.ablations.vote_sets import generated_set

STAGEWISE = ["best predictor", "majority vote", "weighted average", "AdaBoost", "gradient boosting"]


def counted(plan):
    return {variant.name: pd.concat(job.run(0) for job in variant.jobs) for variant in plan.variants}


@pytest.fixture(scope="module")
def joint(study):
    return counted(experiments.joint(study))


@pytest.mark.parametrize("name", STAGEWISE)
def test_a_stagewise_pipeline_learns_its_stage_and_carries_its_misses_on(joint, f1, name):
    right = joint[name].pivot(index="item", columns="measure", values="right")
    assert f1(joint[name], "part") > 0.75
    assert (right.whole <= right.part).all()
    assert f1(joint[name], "whole") < f1(joint["ours"], "whole") - 0.03


def test_every_variant_is_scored_on_the_same_items(joint):
    assert (
        len({tuple(map(tuple, counts[["item", "measure", "gold"]].to_numpy())) for counts in joint.values()})
        == 1
    )


def test_the_paper_s_variants_learn(joint, f1):
    assert min(f1(joint[name]) for name in ("paper mode", "trust = 1", "no learning")) > 0.7


def test_the_formalisms_gain_from_labels(study, f1):
    found = {name: f1(counts) for name, counts in counted(experiments.formalisms(study)).items()}
    assert len(found) == 9
    for name in ("bi-lattice", "grammar", "ours"):
        assert found[f"{name}, supervised"] > max(0.85, found[f"{name}, inference only"])
        assert found[f"{name}, semi-supervised"] > 0.85


def test_curves_are_placed_by_what_a_fit_really_has(study):
    assert [(v.name, v.x) for v in experiments.unlabelled(study).variants] == [
        ("4 labelled, 0 unlabelled", 0),
        ("4 labelled, all unlabelled", 20),
        ("all labelled, 0 unlabelled", 0),
        ("all labelled, all unlabelled", 12),
    ]
    starved = experiments.supervision(study).variants
    assert [(v.panel, v.x, v.series) for v in starved[:3]] == [
        ("part", 4, "joint"),
        ("part", 4, "independent"),
        ("part", 12, "joint"),
    ]
    assert starved[2].jobs[0].digest == starved[6].jobs[0].digest != starved[0].jobs[0].digest


def test_approximators_are_ranked_by_their_planted_accuracy(study, f1):
    plan, names = approximators(study), ["poor", "fair", "good", "best"]
    found = {name: f1(counts) for name, counts in counted(plan).items()}
    assert np.argsort([found[f"part: {name} alone"] for name in names]).tolist() == [0, 1, 2, 3]
    assert found["part: best left out"] < found["part: all"] - 0.02
    assert "part: all left out" not in found

    table = plan.extras["trust"][0].run(0).query("stage == 'part' and split == 'train'")
    evidence = study.withholding.bench.polled({}, 0)[1]
    train = evidence.atoms.query("stage == 'part' and item.astype('int') < 24")
    expected = [balanced_accuracy_score(train.truth, evidence.votes["part"][n][train.index]) for n in names]
    assert table.set_index("approximator").accuracy[names].tolist() == pytest.approx(expected)
    assert table.correlation.iloc[0] == pytest.approx(spearmanr(table.trust, table.accuracy).statistic)
    assert table.correlation.iloc[0] > 0.8
    assert len(plan.extras["cost"][0].run(0)) == 7


def test_label_models_beat_majority_vote_where_functions_differ(f1):
    found = {name: f1(counts, "generated") for name, counts in counted(relations([generated_set(0)])).items()}
    assert min(found["Snorkel"], found["ours"]) > found["majority vote"] > 0.5
    assert min(found["Snorkel, with an end model"], found["ours, with an end model"]) > 0.6
