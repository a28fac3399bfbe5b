"""Cross-validate the joint model, in both modes, beside deciding each stage by its learned judge alone.

python benchmarks/joint.py FOLDER

Networks and learned judges vote out of fold, and weights are fitted without the figures that are scored.
"""

import sys
from pathlib import Path

import numpy as np

from nutsbolts.physics import diagram_pipeline
from nutsbolts.physics.diagram.figure import SUFFIXES
from nutsbolts.physics.diagram.stages import LEARNED
from nutsbolts.physics.diagram.supervision import load_labels, score
from nutsbolts.solver.pipeline.evidence import gather
from nutsbolts.solver.pipeline.labels import as_labels
from nutsbolts.solver.pipeline.learners import fit_learners
from nutsbolts.solver.pipeline.learning import MODES, learn
from nutsbolts.solver.pipeline.model import predict_graph
from nutsbolts.solver.pipeline.polling import poll_item
from nutsbolts.solver.pipeline.prediction import Prediction
from nutsbolts.solver.pipeline.scores import summed
from nutsbolts.solver.psl.rounding import HardRows

FOLDS = 3
THRESHOLD = 0.4
BINS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)
STAGES = ("high_level", "object", "object_kind", "text_found", "text_read", "label", "parse")


def by_judges(polls, shard):
    """The learned judges' votes, rounded under the hard rules."""
    votes = np.zeros(len(shard.atoms))
    for cast in shard.votes.values():
        votes[cast.index] = cast[LEARNED].fillna(0)
    for item, polled in polls.items():
        own = np.flatnonzero(shard.atoms["item"] == item)
        accepted = HardRows(shard.knowledge, own).best(votes[own] - THRESHOLD)
        yield item, Prediction(polled, None, None, own, votes[own], accepted)


def jointly(pipeline, polls, shards, mode):
    graphs, predictions = [MODES[mode].ground(pipeline, shard) for shard in shards], {}
    for fold, graph in enumerate(graphs):
        fitted = learn(pipeline, graphs[:fold] + graphs[fold + 1 :], {}, mode)
        predictions |= predict_graph(pipeline, fitted, polls[fold], graph)
    return predictions


def print_calibration(predictions, shards):
    sure = np.concatenate([prediction.table().confidence for prediction in predictions.values()])
    truth = np.concatenate([shard.atoms.truth.where(shard.atoms.stage == "literal") for shard in shards])
    print("\n| Literals' confidence | Candidates | Mean | Right |\n|---|---|---|---|")
    for low, high in zip(BINS, BINS[1:], strict=False):
        own = (sure > low) & (sure <= high) & ~np.isnan(truth)
        print(f"| {low} to {high} | {own.sum()} | {sure[own].mean():.2f} | {truth[own].mean():.2f} |")


def main(folder: Path) -> None:
    pipeline = diagram_pipeline()
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES)
    polls, labels = [{} for _ in range(FOLDS)], [{} for _ in range(FOLDS)]
    for number, path in enumerate(paths):
        figure, fold = pipeline.load(path), number % FOLDS
        polls[fold][str(path)] = poll_item(pipeline, figure, fitting=True)
        labels[fold][str(path)] = as_labels(pipeline, load_labels(path.with_suffix(".json"), figure))
    shards = [gather(pipeline, *fold) for fold in zip(polls, labels, strict=True)]
    fit_learners(pipeline, shards, seed=0)
    ways = {f"{mode} mode": jointly(pipeline, polls, shards, mode) for mode in MODES}
    ways["judges alone"] = dict(pair for fold in zip(polls, shards, strict=True) for pair in by_judges(*fold))
    print("| F1 | " + " | ".join(STAGES) + " |\n" + "|---" * (len(STAGES) + 1) + "|")
    for name, found in ways.items():
        scores = summed(score(p.with_suffix(".json"), pipeline.load(p), found[str(p)]) for p in paths)
        print(f"| {name} | " + " | ".join(f"{scores[stage].f1:.3f}" for stage in STAGES) + " |")
    print_calibration(ways["default mode"], shards)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
