import random

import pytest
from PIL import Image

from nutsbolts import Score
from nutsbolts.tasks.review import MOST_DRAWN, Gallery, Ranked, by_doubt, by_error, neediest


class Beliefs(dict):
    def candidates(self, stage):
        return dict(enumerate(self[stage]))


def test_error_pools_the_stages_and_names_the_worst():
    scores = {"line": Score(4, 4, 5), "arrow": Score(0, 2, 1), "kind/rope": Score(0, 50, 0)}
    assert by_error("a", scores) == (pytest.approx(1 / 3), "a", "arrow")
    assert neediest([by_error("empty", {"line": Score()}), by_error("right", {"line": Score(2, 2, 2)})]) == []


def test_doubt_is_not_swamped_by_a_stage_of_many_sure_candidates():
    torn = by_doubt("torn", Beliefs(line=[1.0] * 100, arrow=[0.5, 0.5], label=[]))
    busy = by_doubt("busy", Beliefs(line=[0.9] * 100, arrow=[1.0, 0.0], label=[]))
    assert neediest([busy, torn]) == [(pytest.approx(1 / 3), "torn", "arrow"), busy]


def test_a_gallery_has_the_neediest_of_all_shards_and_draws_few_others(tmp_path):
    rng, drawn = random.Random(0), []
    items = [Ranked(rng.random(), str(number), "line") for number in range(1, 801)]

    def draw(item):
        drawn.append(item)
        return Image.new("L", (int(item), 1))

    for start in range(0, len(items), 16):
        Gallery(tmp_path).offer(items[start : start + 16], draw)
    first = sorted(items, reverse=True)[:MOST_DRAWN]
    assert [Gallery(tmp_path).picture(each).width for each in first] == [int(each.item) for each in first]
    assert len(drawn) < len(items) / 10
