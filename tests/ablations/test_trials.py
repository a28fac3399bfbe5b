"""No fit sees what it is scored on, or more labels than its budget."""

import numpy as np
import pandas as pd
import pytest

from nutsbolts.ablations.subsets import of_items
from nutsbolts.ablations.trials import EVERY, Budget, trials
from nutsbolts.solver.pipeline.evidence import gather

BUDGETS = [None, Budget(), Budget(0), Budget(5, 7), Budget(5, EVERY), Budget(3, stage="part")]


def tried(study, budget, seed=0):
    bench = study.withholding.bench
    return list(trials(bench.splits, bench.labels, budget, 3, seed))


@pytest.mark.parametrize("budget", BUDGETS)
def test_each_labelled_train_item_is_scored_once_and_never_by_a_fit_that_saw_it(study, budget):
    found, dev = tried(study, budget), {str(n) for n in range(36, 48)}
    assert sorted(int(item) for trial in found for item in trial.scored if item not in dev) == list(range(24))
    assert all(trial.shown.keys().isdisjoint({*trial.scored, *dev}) for trial in found)
    assert all(dev.isdisjoint(trial.judged) for trial in found)
    assert dev <= set(found[-1].scored)


@pytest.mark.parametrize("budget", BUDGETS)
def test_the_material_holds_only_the_labels_shown(study, budget):
    trial = tried(study, budget)[0]
    evidence = study.withholding.bench.material(trial, 0).evidence
    known = evidence.atoms.dropna(subset=["truth", "clamp"], how="all")
    shown = {(item, stage) for item, stages in trial.shown.items() for stage in stages}
    assert set(zip(known["item"], known.stage, strict=True)) == shown
    assert sum(evidence.gold.values()) == known.truth.sum()
    assert set(evidence.atoms["item"]) == {*trial.shown, *trial.scored}


def test_budgets_count_items_and_nest(study):
    small, large, stage = (
        tried(study, b)[0] for b in (Budget(5, 7), Budget(5, EVERY), Budget(3, stage="part"))
    )
    assert sorted(map(len, small.shown.values())) == [0] * 7 + [2] * 5
    assert small.shown.items() < large.shown.items() and len(large.shown) == 16 + 12
    assert sorted(stage.shown.values()) == [("part", "whole")] * 3 + [("whole",)] * 13
    assert small.judged == small.shown


def test_a_seed_settles_the_draws(study):
    assert tried(study, Budget(5)) == tried(study, Budget(5)) != tried(study, Budget(5), seed=1)


def test_a_subset_of_evidence_is_what_grounding_those_items_gives(study):
    bench, items = study.labelled.bench, ["3", "7", "40"]
    polls, whole = bench.polled({}, 0)
    cut = of_items(whole, items)
    anew = gather(bench.pipeline, {i: polls[i] for i in items}, {i: bench.labels[i] for i in items})
    pd.testing.assert_frame_equal(cut.atoms, anew.atoms)
    pd.testing.assert_frame_equal(cut.votes["whole"], anew.votes["whole"])
    assert np.array_equal(cut.links["has"], anew.links["has"])
    assert sorted(map(tuple, cut.knowledge.matrix.toarray())) == sorted(
        map(tuple, anew.knowledge.matrix.toarray())
    )
