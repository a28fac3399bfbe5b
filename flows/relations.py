"""The learning flow for relation extraction."""

from collections.abc import Sequence
from pathlib import Path

from prefect import flow

from nutsbolts.flows.learn import learning_run
from nutsbolts.flows.phase import Outcome, Phase
from nutsbolts.flows.progress import waiting
from nutsbolts.relations.declaration import RelationType
from nutsbolts.relations.pipeline import NAME
from nutsbolts.tasks.evaluate import write_predictions
from nutsbolts.tasks.learning import clear_factors
from nutsbolts.tasks.records import record_skipped
from nutsbolts.tasks.relations import ingest_documents, memorise_documents, write_documents
from nutsbolts.tasks.workers import workers_at


@flow(name="learn-relations", validate_parameters=False)
def relations_flow(
    relation: RelationType,
    data: str | Path | Sequence[str | Path],
    workspace: str | Path,
    mentions: str | Path | None = None,
    mode: str = "default",
    seed: int = 0,
    *,
    dask: str | None = None,
) -> Outcome:
    """Fit a relation to the train documents of some files and folders, and score it on each split.

    `mentions` is a file of another tagger's mentions, for all the documents. `dask` is as in `learn_flow`.
    """
    sources = [Path(data)] if isinstance(data, str | Path) else list(map(Path, data))
    if not sources:
        raise ValueError("give at least one file or folder of documents")
    tagged = None if mentions is None else Path(mentions)
    parameters = {"relation": relation.name, "sources": ", ".join(map(str, sources)), "mentions": str(tagged)}
    with (
        learning_run(NAME, sources[0], Path(workspace), mode, seed, parameters) as run,
        workers_at(dask, run.draft.root) as workers,
    ):
        space, draft, tracker, progress = run
        with waiting(progress, "Ingest"):
            corpus = ingest_documents(sources, relation, tagged)
            items = write_documents(corpus, draft.root / "documents")
        with waiting(progress, f"{NAME}: lexicon and wording"):
            pipeline = memorise_documents(corpus, relation, seed, draft.model)
        clear_factors(space.factors)
        phase = Phase(pipeline, items, space.cache, space.factors, tracker, progress, workers)
        outcome = phase.run(mode, seed, draft.model)
        write_predictions({draft.model: outcome.evaluations}, draft.predictions)
        record_skipped(tracker, outcome.skipped)
    return outcome
