"""Reading a corpus of relations, and making of it the items of a phase."""

from collections.abc import Sequence
from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.datasets.folder import LABEL_SUFFIX, Entry, Folder, file_digest
from nutsbolts.datasets.relations.corpus import Corpus, read_corpus, without_copies
from nutsbolts.relations.declaration import RelationType
from nutsbolts.relations.item_files import write_item
from nutsbolts.relations.memory import memorise
from nutsbolts.relations.pipeline import relation_pipeline
from nutsbolts.relations.storage import write_memory
from nutsbolts.solver.pipeline.pipeline import Pipeline

_ITEM_SUFFIX = ".document"


@task(cache_policy=NO_CACHE)
def ingest_documents(sources: Sequence[Path], relation: RelationType, mentions: Path | None) -> Corpus:
    """The documents, less the copies of held-out ones. One at least is to be fitted."""
    if mentions and any(source.is_file() and source.samefile(mentions) for source in sources):
        raise ValueError(f"{mentions} holds the labels, so it can't be the predicted mentions too")
    corpus = without_copies(read_corpus(sources, relation, mentions))
    if not corpus.train:
        raise ValueError("there are no train documents; files with dev or test in their path are only scored")
    tagged = {case.labelled.document.supplied is not None: case.place for case in reversed(corpus.cases)}
    if len(tagged) > 1:
        raise ValueError(f"{tagged[False]}: it lacks the supplied mentions that {tagged[True]} has")
    return corpus


@task(cache_policy=NO_CACHE)
def memorise_documents(corpus: Corpus, relation: RelationType, seed: int, model: Path) -> Pipeline:
    """Learn the lexicon and the linear models from the train split, and write them to the folder `model`."""
    memories = memorise(relation, corpus.train, seed)
    write_memory(model, relation, memories.whole)
    return relation_pipeline(relation, memories)


@task(cache_policy=NO_CACHE)
def write_documents(corpus: Corpus, folder: Path) -> Folder:
    """A file for each document, and another for its labels."""
    folder.mkdir(parents=True)
    entries = []
    for number, case in enumerate(corpus.cases):
        path = folder / f"{number}{_ITEM_SUFFIX}"
        labels = path.with_suffix(LABEL_SUFFIX)
        label, digest = (
            (labels, file_digest(labels)) if write_item(case.labelled, path, labels) else (None, None)
        )
        entries.append(Entry(case.id, path, label, case.split, file_digest(path), digest))
    return Folder(tuple(entries), tuple(corpus.skipped))
