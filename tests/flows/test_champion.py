"""Which models become the champion. Their scores and trust are made up here, so nothing is fitted."""

from types import SimpleNamespace
from uuid import uuid4

import pandas as pd
import pytest

from nutsbolts import Score
from nutsbolts.tasks.champion import Contender, register
from nutsbolts.tasks.evaluate import Evaluation, Failure
from nutsbolts.tasks.registry import Registry
from nutsbolts.tasks.tracking import tracked
from nutsbolts.tasks.workspace import Workspace


def phase(right, dev=1, trust=0.9, failures=(), part=""):
    """It has `right` of ten values right on the dev set numbered `dev`."""
    index = pd.MultiIndex.from_tuples([("word", "ocr")])
    model = SimpleNamespace(version=uuid4().hex, trust=pd.DataFrame({"trust": [trust]}, index))
    evaluations = {"train": Evaluation("train", 1, 1, {}, {}, failures, None)}
    if right is not None:
        evaluations["dev"] = Evaluation(
            "dev", 1, 1, {"word": Score(right, 10, 10)}, {}, [], None, fingerprint=dev
        )
    return Contender(part, model, evaluations)


def never(part, folder):
    pytest.fail("the champion was scored again on items that it has a score for")


@pytest.fixture
def contest(workspace):
    space = Workspace(workspace)
    registry = Registry(space, "words")

    def enter(*phases, rescore=never):
        with tracked(space, "words") as tracker:
            for each in phases:
                trust = {f"trust/{name}": x for name, x in each.trust().items() if pd.notna(x)}
                (tracker.within(each.part) if each.part else tracker).metrics({"items/train": 1, **trust})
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


def test_when_dev_changes_the_champion_is_scored_on_the_new_items_once(contest):
    def unloadable(part, folder):
        raise ValueError(f"{folder} was fitted with another pipeline")

    contest(phase(5))
    assert not contest(phase(8, dev=2), rescore=lambda *_: {"word": Score(9, 10, 10)}).is_champion
    assert "version 1 has 0.9000" in contest(phase(7, dev=2)).reason
    stuck = contest(phase(10, dev=3), rescore=unloadable)
    assert not stuck.is_champion and "it was fitted with another pipeline" in stuck.reason
    assert contest(phase(3, dev=4), rescore=lambda *_: {"word": Score(2, 10, 10)}).is_champion


def test_every_phase_must_hold_its_ground_and_a_fall_in_trust_is_flagged(contest):
    contest(phase(5), phase(5, part="problem"))
    assert not contest(phase(9), phase(4, part="problem")).is_champion
    assert "problems too" in contest(phase(9)).reason
    verdict = contest(phase(5, trust=0.85), phase(6, trust=0.6, part="problem"))
    assert verdict.is_champion
    assert verdict.flags == ("Trust in `word/ocr` fell sharply, from 0.90 in version 1 to 0.60.",)
