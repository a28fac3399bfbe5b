import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pytest

from nutsbolts import ApproximatorWarning, Pipeline
from nutsbolts.solver.pipeline.cache import PollCache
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


def test_a_failure_and_what_is_built_on_it_are_never_kept(tmp_path):
    with pytest.warns(ApproximatorWarning):
        assert list(polled(chain(), tmp_path, Item(broken=True))["first"].failures) == ["fragile"]
    polled(chain(), tmp_path, item := Item())
    assert item.asked == ["first", "second"]


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:30], lambda b: b[:20] + b"\xff" + b[21:]])
def test_a_damaged_file_is_computed_again(tmp_path, damage):
    sound = polled(chain(), tmp_path, Item())
    (path,) = (tmp_path / "first").iterdir()
    path.write_bytes(damage(path.read_bytes()))
    item = Item()
    assert polled(chain(), tmp_path, item) == polled(chain(), tmp_path, item) == sound
    assert item.asked == ["first"]
