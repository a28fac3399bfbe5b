"""Which models become the champion. Their scores and trust are made up here, so nothing is fitted."""

import shutil
from types import SimpleNamespace
from uuid import uuid4

import pandas as pd
import pytest

from nutsbolts import Pipeline, Score
from nutsbolts.tasks.champion import Contender, register, scoring_digest
from nutsbolts.tasks.evaluate import Evaluation, Failure
from nutsbolts.tasks.registry import Registry
from nutsbolts.tasks.tracking import tracked
from nutsbolts.tasks.workspace import Workspace


def phase(right, dev=1, trust=0.9, failures=(), part="", yardstick=""):
    """It has `right` of ten values right on the dev set numbered `dev`."""
    index = pd.MultiIndex.from_tuples([("word", "ocr")])
    model = SimpleNamespace(version=uuid4().hex, trust=pd.DataFrame({"trust": [trust]}, index))
    evaluations = {"train": Evaluation("train", 1, 1, {}, {}, failures, None)}
    if right is not None:
        evaluations["dev"] = Evaluation(
            "dev", 1, 1, {"word": Score(right, 10, 10)}, {}, [], None, fingerprint=dev
        )
    return Contender(part, model, evaluations, yardstick)


def unloadable(part, folder):
    raise ValueError(f"{folder} was fitted with another pipeline")


def scoring(right):
    return lambda part, folder: {"word": Score(right, 10, 10)}


@pytest.fixture
def contest(workspace, tmp_path):
    space = Workspace(workspace)
    (model := tmp_path / "model").mkdir()
    (model / "model.json").touch()
    registry = Registry(space, "words")

    def enter(*phases, rescore=unloadable):
        with tracked(space, "words") as tracker:
            for each in phases:
                trust = {f"trust/{name}": x for name, x in each.trust().items() if pd.notna(x)}
                (tracker.within(each.part) if each.part else tracker).metrics({"items/train": 1, **trust})
            tracker.folder(model)
        verdict = register.fn(registry, tracker, list(phases), rescore)
        champion = registry.aliased("champion")
        assert verdict.is_champion == bool(champion and int(champion.version) == verdict.version)
        return verdict

    return enter


def test_it_needs_a_dev_score_no_worse_than_the_champions_and_no_approximator_down(contest):
    assert "no dev score" in contest(phase(None)).reason
    assert contest(phase(7, failures=[Failure("incomplete", "a.txt", "no candidate")])).is_champion
    assert not contest(phase(6)).is_champion
    down = contest(phase(9, failures=[Failure("word/ocr", "b.txt", "OSError: refused")]))
    assert not down.is_champion and "`word/ocr` was down" in down.reason and "b.txt" in down.reason
    silent = contest(phase(9, trust=float("nan")))
    assert not silent.is_champion and "cast no votes" in silent.reason
    assert contest(tie := phase(7)).is_champion
    assert contest(tie).version == 6


def test_the_champion_is_scored_with_todays_code_and_items(contest):
    contest(phase(9))
    assert contest(phase(6), rescore=scoring(4)).is_champion
    assert not contest(phase(8, dev=2), rescore=scoring(9)).is_champion


def test_a_champion_that_cant_run_keeps_its_score_only_for_the_same_items_and_scoring(contest):
    contest(phase(5))
    contest(phase(1, dev=2), rescore=scoring(9))
    assert "version 1 has 0.9000" in contest(phase(7, dev=2)).reason
    for changed in (phase(10, dev=3), phase(10, yardstick="laxer")):
        stuck = contest(changed)
        assert not stuck.is_champion and "it was fitted with another pipeline" in stuck.reason


def test_a_champion_whose_files_were_deleted_can_be_replaced(contest, workspace):
    contest(phase(5))
    shutil.rmtree(workspace / "artifacts")
    assert contest(phase(5), rescore=scoring(9)).is_champion


def test_the_scoring_changes_with_what_counts_as_the_same_and_not_with_the_approximators():
    def digest(same, proposer):
        pipeline = Pipeline()
        pipeline.stage("word", same=same).proposer(proposer, name="words")
        return scoring_digest(pipeline)

    assert digest(None, lambda text: [text]) == digest(None, lambda text: text.split())
    assert digest(None, lambda text: [text]) != digest(lambda a, b: a[0] == b[0], lambda text: [text])


def test_every_phase_must_hold_its_ground_and_a_fall_in_trust_is_flagged(contest):
    contest(phase(5), phase(5, part="problem"))
    assert not contest(phase(9), phase(4, part="problem")).is_champion
    assert "problems too" in contest(phase(9)).reason
    verdict = contest(phase(5, trust=0.85), phase(6, trust=0.6, part="problem"))
    assert verdict.is_champion
    assert verdict.flags == ("Trust in `word/ocr` fell sharply, from 0.90 in version 1 to 0.60.",)
