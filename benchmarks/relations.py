"""Score chemical-disease extraction on the CDR corpus, beside co-occurrence and stages that decide alone.

python benchmarks/relations.py FOLDER [--splits dev test] [--ablate]

FOLDER holds the corpus's three PubTator files and taggerone_mentions.tsv. Only the training set is fitted.
Times are of the CPU.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

from nutsbolts.datasets.relations import read_documents
from nutsbolts.relations import LabelledDocument, RelationType
from nutsbolts.relations.memory import Memories, memorise
from nutsbolts.relations.pipeline import relation_pipeline
from nutsbolts.relations.supervision import LINKED_RELATION, scores, stage_labels, true_layout
from nutsbolts.solver.pipeline.scores import summed

CID = RelationType.load("chemical-disease")
FILES = {"train": "TrainingSet", "dev": "DevelopmentSet", "test": "TestSet"}
TAGGER = "taggerone_mentions.tsv"
STAGES = ("mention", "pair", "relation")
COLUMNS = (
    "Mentions | Method | Split | P | R | F1 | F1, names too | Mention F1 | Pair F1 | "
    "Candidate recall: mention, pair, relation, linked | Unsupported | Fit, s | ms a document"
)


def co_occurrence(document):
    """Every chemical and disease that the tagger found in one sentence."""
    layout = true_layout(CID, LabelledDocument(document))
    pairs = list(layout.meetings)
    return {
        "mention": list(layout.belief),
        "pair": pairs,
        "relation": list({pair.relation for pair in pairs}),
    }


def pipelines(memories, ablate):
    yield "Joint", relation_pipeline(CID, memories)
    stagewise = relation_pipeline(CID, memories)
    stagewise.rules.clear()
    yield "Stagewise", stagewise
    if ablate:
        whole, *folds = (replace(memory, tallies={}) for memory in (memories.whole, *memories.folds))
        yield "Joint, no remembered relations", relation_pipeline(CID, Memories(whole, folds))
        yield (
            "Joint, no cues",
            relation_pipeline(CID.model_copy(update={"supports": {}, "opposes": {}}), memories),
        )


def unsupported(found):
    """How many accepted relations lack an accepted mention, and accepted pairs their relation."""
    named, relations = {concept for m in found["mention"] for concept in m.concepts}, set(found["relation"])
    return sum(not named.issuperset(r) for r in relations) + sum(
        p.relation not in relations for p in found["pair"]
    )


def print_row(heading, labelled, found, candidates, fitting, predicting):
    total, ceiling = (
        summed(scores(CID, *both) for both in zip(labelled, each, strict=True))
        for each in (found, candidates)
    )
    linked = total[LINKED_RELATION]
    ratios = (
        linked.precision,
        linked.recall,
        linked.f1,
        *(total[s].f1 for s in ("relation", "mention", "pair")),
    )
    recall = ", ".join(f"{100 * ceiling[stage].recall:.1f}" for stage in (*STAGES, LINKED_RELATION))
    costs = sum(map(unsupported, found)), round(fitting), round(1000 * predicting / len(found))
    cells = *heading, *(f"{100 * x:.1f}" for x in ratios), recall, *map(str, costs)
    print(f"| {' | '.join(cells)} |", flush=True)


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def compare(folder, tagger, splits, ablate):
    source = "TaggerOne" if tagger else "Our own"
    corpus = {
        s: read_documents(folder / f"CDR_{FILES[s]}.PubTator.txt", CID, tagger) for s in ("train", *splits)
    }
    documents = {split: [each.document for each in own] for split, own in corpus.items()}
    for split in splits if tagger else ():
        found, seconds = timed(list, map(co_occurrence, documents[split]))
        print_row((source, "Co-occurrence", split), corpus[split], found, found, 0, seconds)
    memories, memorising = timed(memorise, CID, corpus["train"], 0)
    labels = [stage_labels(CID, each) for each in corpus["train"]]
    for name, pipeline in pipelines(memories, ablate):
        model, fitting = timed(pipeline.fit, documents["train"], labels)
        for split in splits:
            found, seconds = timed(model.predict_all, documents[split])
            candidates = [{stage: list(each.candidates(stage)) for stage in STAGES} for each in found]
            print_row((source, name, split), corpus[split], found, candidates, memorising + fitting, seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--splits", nargs="+", choices=["dev", "test"], default=["dev"])
    parser.add_argument(
        "--ablate", action="store_true", help="with TaggerOne, also leave out cues and tallies"
    )
    options = parser.parse_args()
    print(f"| {COLUMNS} |\n" + "|---" * (COLUMNS.count("|") + 1) + "|")
    compare(options.folder, options.folder / TAGGER, options.splits, options.ablate)
    compare(options.folder, None, options.splits, ablate=False)
