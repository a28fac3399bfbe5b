import math
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pytest

from nutsbolts import ApproximatorWarning, Pipeline
from nutsbolts.solver.pipeline.cache import PollCache
from nutsbolts.solver.pipeline.codec import Codec
from nutsbolts.solver.pipeline.polling import poll_item


class Span(NamedTuple):
    start: int
    end: int


@dataclass(frozen=True)
class Mention:
    parts: tuple[Span | str, ...]

    @cached_property
    def size(self):
        return len(self.parts)


class Item:
    """Offers its values, and records who asked."""

    def __init__(self, values=("a",), broken=False):
        self.values, self.broken, self.asked = values, broken, []


def chain(value_type=Any):
    pipeline = Pipeline()
    first = pipeline.stage("first", value_type=value_type)
    second = pipeline.stage("second", after=[first])

    @first.proposer
    def offered(item):
        item.asked.append("first")
        return dict.fromkeys(item.values, 0.1 + 0.2)

    @first.proposer
    def fragile(item):
        return [] if not item.broken else 1 / 0

    first.learner(lambda item, value: {"third": 1 / 3, "tiny": 5e-324}, name="trees")

    @second.proposer
    def counted(item, first):
        item.asked.append("second")
        return [len(first)]

    return pipeline


def polled(pipeline, folder, item, digest="digest", fitting=True):
    cache, polls = PollCache(pipeline, folder), {}
    for name, stage in pipeline.stages.items():
        polls[name] = cache.poll(stage, item, digest, polls, fitting=fitting)
    return polls


@pytest.mark.parametrize(
    ("value_type", "values"),
    [
        (
            Any,
            [
                "θ",
                "",
                2**70,
                0.1,
                -math.inf,
                True,
                None,
                (),
                ("a", (1, 2.0)),
                np.int64(7),
                (np.float32(0.1),),
            ],
        ),
        (Span, [Span(1, 2)]),
        (Mention, [Mention((Span(1, 2), "x"))]),
        (frozenset[str], [frozenset("ab")]),
    ],
)
def test_a_poll_comes_back_exactly_without_being_asked_again(tmp_path, value_type, values):
    pipeline, again = chain(value_type), Item(values)
    direct = poll_item(pipeline, Item(values), fitting=True)
    first, second = polled(pipeline, tmp_path, Item(values)), polled(pipeline, tmp_path, again)
    assert first == second == direct and repr(first) == repr(second)
    assert again.asked == []


@pytest.mark.parametrize(
    ("value_type", "value"),
    [(Any, Span(1, 2)), (Any, Mention(())), (Any, math.nan), (int, "7"), (tuple, ((1,),))],
)
def test_a_value_that_would_change_asks_for_a_type(tmp_path, value_type, value):
    with pytest.raises(ValueError, match="of stage 'first'.*value_type"):
        polled(chain(value_type), tmp_path, Item([value]))


def test_a_type_that_has_no_json_is_refused_at_once(tmp_path):
    with pytest.raises(ValueError, match="`value_type` of stage 'first'"):
        PollCache(chain(Item), tmp_path)


@pytest.mark.parametrize("change", [{"digest": "other"}, {"fitting": False}])
def test_other_content_or_another_role_is_polled_anew(tmp_path, change):
    polled(chain(), tmp_path, Item())
    polled(chain(), tmp_path, item := Item(), **change)
    assert item.asked == ["first", "second"]


def test_a_failure_is_never_kept(tmp_path):
    with pytest.warns(ApproximatorWarning):
        assert list(polled(chain(), tmp_path, Item(broken=True))["first"].failures) == ["fragile"]
    assert polled(chain(), tmp_path, item := Item()) == poll_item(chain(), Item(), fitting=True)
    assert item.asked == ["second"]


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:30], lambda b: b[:20] + b"\xff" + b[21:]])
def test_a_damaged_file_is_computed_again(tmp_path, damage):
    sound = polled(chain(), tmp_path, Item())
    for path in (tmp_path / "first").iterdir():
        path.write_bytes(damage(path.read_bytes()))
    item = Item()
    assert polled(chain(), tmp_path, item) == polled(chain(), tmp_path, item) == sound
    assert item.asked == ["first"]


def test_a_cache_that_cant_be_written_is_no_failure_of_an_approximator(tmp_path):
    (tmp_path / "first").touch()
    with pytest.raises(OSError):
        polled(chain(), tmp_path, Item())


REPLIES = {
    "short": ["a", "b"],
    "long": ["a", "ccc"],
    "each": 1.0,
    "all": None,
    "trees": None,
    "built_on": [1],
    "apart": [2],
}


def recording(name, reply):
    def approximator(item, *candidate):
        item.asked.append(name)
        return reply

    return approximator


def panel(**changed):
    pipeline, replies = Pipeline(), REPLIES | changed
    word = pipeline.stage("word")
    later = pipeline.stage("later", after=word)
    adders = word.proposer, word.proposer, word.judge, word.judge, word.learner
    for add, name in zip(adders, REPLIES, strict=False):
        version = replies.get(f"{name}_version", "")
        add(recording(name, replies[name]), name=name, version=version, batch=name in ("all", "trees"))
    built_on = recording("built_on", replies["built_on"])
    later.proposer(lambda item, word: built_on(item), name="built_on")
    later.proposer(recording("apart", replies["apart"]), name="apart")
    return pipeline


@pytest.mark.parametrize(
    ("change", "asked"),
    [
        ({}, set()),
        ({"long_version": "2"}, {"long"}),
        ({"trees_version": "2"}, {"trees"}),
        ({"apart": [3]}, {"apart"}),
        ({"each": 0.5}, {"each", "trees", "built_on"}),
        ({"long": {"a": 0.5, "ccc": 1}}, {"long", "all", "trees", "built_on"}),
        ({"long": ["dd"]}, {"long", "each", "all", "trees", "built_on"}),
    ],
)
def test_a_change_asks_its_approximator_and_those_that_are_shown_something_new(tmp_path, change, asked):
    polled(panel(), tmp_path, Item())
    assert polled(panel(**change), tmp_path, item := Item()) == poll_item(
        panel(**change), Item(), fitting=True
    )
    assert set(item.asked) == asked


def test_a_proposal_that_has_no_json_may_still_be_merged_into_one_that_has(tmp_path):
    pipeline = Pipeline()
    pipeline.stage("span", merge=lambda spans: tuple(spans[0])).proposer(lambda _: [Span(1, 2)], name="one")
    assert polled(pipeline, tmp_path, Item())["span"].values == [(1, 2)]


def test_a_set_has_one_digest_in_every_process():
    script = (
        "from nutsbolts import Pipeline; from nutsbolts.solver.pipeline.codec import Codec;"
        "print(Codec(Pipeline().stage('s', value_type=frozenset[str])).digest([frozenset('abcdefgh')]))"
    )
    there = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": "1"})
    codec = Codec(Pipeline().stage("s", value_type=frozenset[str]))
    assert there.decode().strip() == codec.digest([frozenset("abcdefgh")]) != codec.digest([frozenset("a")])
