"""Shards on disk: what steps leave in them, and how many are in memory."""

import gc
import weakref

import pytest

from nutsbolts import Pipeline
from nutsbolts.solver.pipeline.evidence import gather
from nutsbolts.solver.pipeline.graph import Graph
from nutsbolts.solver.pipeline.labels import Complete
from nutsbolts.solver.pipeline.learning import learn, mode_named
from nutsbolts.solver.pipeline.packing import packed
from nutsbolts.solver.pipeline.polling import poll_item
from nutsbolts.solver.pipeline.storage import model_version
from nutsbolts.solver.psl import tables
from nutsbolts.tasks.stored_shards import _IN_MEMORY, StoredShards
from nutsbolts.tasks.workers import HERE

PIPELINE = Pipeline()
NUMBER = PIPELINE.stage("number", at_most_one=lambda n: n // 2)
NUMBER.proposer(lambda item: range(item), name="below")
NUMBER.judge(lambda item, n: n % 2, name="odd")
NUMBER.judge(lambda item, n: n / item, name="high")


def graph(item, mode="default"):
    polls = {str(item): poll_item(PIPELINE, item, fitting=True)}
    labels = {str(item): {"number": Complete([1, 3, 4])}}
    return mode_named(mode).ground(PIPELINE, gather(PIPELINE, polls, labels))


def stored(graphs, folder, workers):
    files = [folder / f"graph-{number}" for number in range(len(graphs))]
    for file, each in zip(files, graphs, strict=True):
        file.write_bytes(packed(each))
    return StoredShards(files, folder, workers)


class Dying:
    """Every job's first result is lost."""

    def map(self, job, arguments, brief):
        for argument in arguments:
            job(argument)
            yield job(argument)


@pytest.mark.parametrize("mode", ["default", "paper"])
def test_steps_that_are_repeated_give_the_model_of_shards_in_memory(tmp_path, mode):
    graphs = [graph(item, mode) for item in (0, 6, 9)]
    here, there = (learn(PIPELINE, own, {}, mode) for own in (graphs, stored(graphs, tmp_path, Dying())))
    assert model_version(PIPELINE, here) == model_version(PIPELINE, there)
    assert len(list(tmp_path.iterdir())) == 2 * len(graphs)


def test_few_of_many_shards_are_in_memory(tmp_path):
    shards = stored([graph(6)] * 5 * _IN_MEMORY, tmp_path, HERE)
    seen = list(shards.map(lambda shard: weakref.ref(shard.graph)))
    gc.collect()
    assert sum(each() is not None for each in seen) == _IN_MEMORY


@pytest.mark.parametrize("name", ["atoms", "votes", "rules", "factors"])
def test_a_truncated_table_is_named(tmp_path, name):
    graph(6).save(tmp_path)
    (file := tmp_path / f"{name}.parquet").write_bytes(file.read_bytes()[:100])
    with pytest.raises(ValueError, match=f"{name}.parquet is truncated"):
        Graph.load(tmp_path, PIPELINE)


def test_tables_of_a_newer_format_are_refused_by_name(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(tables, "FORMAT_VERSION", 99)
        graph(6).save(tmp_path)
    with pytest.raises(ValueError, match="factors.parquet has format 99.*upgrade"):
        Graph.load(tmp_path, PIPELINE)
