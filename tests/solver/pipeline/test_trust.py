"""Planted trust is recovered, on a pipeline with no physics in it."""

import numpy as np
import pytest

from nutsbolts import Pipeline

THINGS = 100
PLANTED = {  # The chance of proposing a true thing, and of leaving out a false one.
    "sharp": (0.9, 0.97),
    "shy": (0.6, 0.99),
    "eager": (0.95, 0.8),
    "poor": (0.65, 0.85),
    "silent": (0.0, 1.0),
    "flood": (1.0, 0.0),
}


def world(seed, items=120, planted=PLANTED):
    """Items that record which things are true (5%), and which each tool proposes."""
    rng = np.random.default_rng(seed)
    made = []
    for true in rng.random((items, THINGS)) < 0.05:
        odds = {name: np.where(true, yes, 1 - no) for name, (yes, no) in planted.items()}
        found = {name: np.flatnonzero(rng.random(THINGS) < p).tolist() for name, p in odds.items()}
        made.append(found | {"truth": np.flatnonzero(true).tolist()})
    return made


def tools(names, copies_of_poor=0):
    pipeline = Pipeline()
    thing = pipeline.stage("thing")
    for name in names:
        thing.proposer(lambda item, name=name: item[name], name=name)
    for copy in range(copies_of_poor):
        thing.proposer(lambda item: item["poor"], name=f"copy{copy}")
    return pipeline


def f1(model, items):
    pairs = [(set(p["thing"]), set(i["truth"])) for p, i in zip(model.predict_all(items), items, strict=True)]
    return 2 * sum(len(found & true) for found, true in pairs) / sum(len(f) + len(t) for f, t in pairs)


@pytest.mark.parametrize(("seed", "copies"), [(0, 1), (1, 1), (2, 4)])
def test_planted_trust_is_recovered_without_labels(seed, copies):
    model = tools(PLANTED, copies).fit(world(seed))
    trust = model.trust.loc["thing"]
    for name, planted in (PLANTED | {"copy0": PLANTED["poor"]}).items():
        assert tuple(trust.loc[name, ["yes", "no"]]) == pytest.approx(planted, abs=0.06), name
    assert trust.trust[["silent", "flood"]].tolist() == pytest.approx([0.5, 0.5])
    assert trust.trust.idxmax() == "sharp"
    assert f1(model, world(99, 40)) > 0.85


def test_trust_in_yes_is_recovered_when_most_false_things_are_never_proposed():
    planted = {"a": (0.9, 0.97), "b": (0.7, 0.95), "c": (0.8, 0.9), "d": (0.75, 0.96)}
    model = tools(planted).fit(world(3, planted=planted))
    assert model.trust.loc["thing"].yes.tolist() == pytest.approx([0.9, 0.7, 0.8, 0.75], abs=0.06)


def test_a_lone_graded_proposer_is_believed_as_far_as_it_says():
    pipeline = Pipeline()
    pipeline.stage("thing").proposer(lambda item: {"sure": 1.0, "doubtful": 0.1}, name="lone")
    trust = pipeline.fit([1, 2]).trust.loc["thing", "lone"]
    assert (trust.yes, trust.no) == pytest.approx(((1 + 0.1 * 0.1) / 1.1, 0.9), abs=0.01)


def test_with_every_label_trust_is_the_observed_rate():
    items = world(4, 20)
    trust = tools(PLANTED).fit(items, {"thing": [item["truth"] for item in items]}).trust
    found = sum(len(set(item["shy"]) & set(item["truth"])) for item in items)
    assert trust.yes["thing", "shy"] == pytest.approx(found / sum(len(item["truth"]) for item in items))


def test_the_papers_trust_is_agreement_so_it_rewards_silence():
    items = world(5, 30)
    model = tools(PLANTED).fit(items, {"thing": [item["truth"] for item in items]}, mode="paper")
    trust = model.trust.trust["thing"]
    assert trust["silent"] > trust["eager"] > trust["flood"]
    assert f1(model, world(99, 20)) > 0.7


def test_the_papers_mode_ranks_tools_without_labels():
    planted = {"good": (0.95, 0.95), "fair": (0.8, 0.8), "also": (0.85, 0.85), "coin": (0.5, 0.5)}
    trust = tools(planted).fit(world(6, 30, planted), mode="paper").trust.trust["thing"]
    assert trust["good"] > trust["fair"] > trust["coin"]
