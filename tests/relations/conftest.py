import runpy
from pathlib import Path

import pytest

from nutsbolts.datasets.relations import read_documents
from nutsbolts.relations import RelationExtractor, RelationType

EXAMPLE = Path(__file__).parents[2] / "examples/relations"


@pytest.fixture(scope="session")
def employment():
    return RelationType.load(EXAMPLE / "employment.toml")


@pytest.fixture(scope="session")
def news(tmp_path_factory, employment):
    """Labelled documents, by split."""
    folder, sizes = tmp_path_factory.mktemp("news"), {"train": 30, "test": 10}
    runpy.run_path(str(EXAMPLE / "write_news.py"))["write_news"](folder, sizes)
    return {split: read_documents(folder / f"{split}.jsonl", employment) for split in sizes}


@pytest.fixture(scope="session")
def extractor(employment, news):
    return RelationExtractor.fit(employment, news["train"])
