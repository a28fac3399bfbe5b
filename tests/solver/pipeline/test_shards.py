"""Learning gives the same model wherever its shards are, and fits a bounded sample of their rows."""

import copy
import pickle

import numpy as np
import pytest

from nutsbolts import Pipeline
from nutsbolts.solver.pipeline import calibration, learners
from nutsbolts.solver.pipeline.evidence import gather
from nutsbolts.solver.pipeline.labels import Complete
from nutsbolts.solver.pipeline.learners import fit_learners
from nutsbolts.solver.pipeline.learning import learn, mode_named
from nutsbolts.solver.pipeline.polling import poll_item
from nutsbolts.solver.pipeline.shards import GraphShard
from nutsbolts.solver.pipeline.storage import model_version

THINGS = 30


def loudness(item):
    """Every fourth thing is true, and tends to be louder."""
    return np.random.default_rng(item).normal(size=THINGS) + 2 * (np.arange(THINGS) % 4 == 0)


def everything(item):
    return range(THINGS)


def loud(item, thing):
    return loudness(item)[thing] > 1


def measured(item, thing):
    return {"loudness": loudness(item)[thing]}


@pytest.fixture
def pipeline():
    pipeline = Pipeline()
    thing = pipeline.stage("thing")
    thing.proposer(everything)
    thing.judge(loud)
    thing.learner(measured)
    return pipeline


def evidence(pipeline):
    """Three shards of 8 items, the last without labels."""
    labels = {"thing": Complete(range(0, THINGS, 4))}
    return [
        gather(
            pipeline,
            {str(i): poll_item(pipeline, i, fitting=True) for i in items},
            {str(i): labels for i in items if i < 16},
        )
        for items in (range(8), range(8, 16), range(16, 24))
    ]


class Afar:
    """Shards that share nothing with learning, and keep only what `Shards` promises."""

    def __init__(self, shards):
        self.shards = shards

    def map(self, step, among=None):
        for number in range(len(self.shards)) if among is None else among:
            shard = self.shards[number]
            yield copy.deepcopy(pickle.loads(pickle.dumps(step))(shard))
            getattr(shard, "memo", {}).clear()


@pytest.mark.parametrize("mode", ["default", "paper"])
def test_shards_elsewhere_give_the_model_of_those_in_memory(pipeline, mode):
    near, far, ground = evidence(pipeline), evidence(pipeline), mode_named(mode).ground
    near_learners, far_learners = fit_learners(pipeline, near, 0), fit_learners(pipeline, Afar(far), 0)
    here = learn(pipeline, [ground(pipeline, shard) for shard in near], near_learners, mode)
    there = learn(pipeline, Afar([GraphShard(ground(pipeline, shard)) for shard in far]), far_learners, mode)
    assert here.learners and here.calibration
    assert model_version(pipeline, here) == model_version(pipeline, there)


def test_a_learner_is_fitted_to_a_bounded_sample_and_votes_on_all(pipeline, monkeypatch):
    sizes, boost = [], learners.boost
    monkeypatch.setattr(learners, "MOST_ROWS", 10 * THINGS)
    monkeypatch.setattr(learners, "boost", lambda rows, *rest: sizes.append(len(rows)) or boost(rows, *rest))
    shards = evidence(pipeline)
    fit_learners(pipeline, shards, 0)
    assert sizes == [8 * THINGS] * learners.FOLDS
    votes = np.concatenate([shard.votes["thing"]["measured"] for shard in shards]).reshape(-1, THINGS)
    assert votes[:, ::4].mean() > votes[:, 1::4].mean() + 0.3


def test_calibration_is_fitted_to_a_seeded_sample(pipeline, monkeypatch):
    sizes, fit = [], calibration._fit
    monkeypatch.setattr(calibration, "MOST_ROWS", 200)
    monkeypatch.setattr(calibration, "_fit", lambda rows, *rest: sizes.append(len(rows)) or fit(rows, *rest))
    graphs = [mode_named("default").ground(pipeline, shard) for shard in evidence(pipeline)]
    first, again, other = (learn(pipeline, graphs, {}, "default", seed=s).calibration for s in (0, 0, 1))
    assert first == again != other
    assert sizes == pytest.approx([200] * 3, rel=0.2)
