"""How often the diagram parser's candidate literals are right, by their confidence.

python benchmarks/calibration.py FOLDER

Networks and learned judges vote out of fold, and weights are fitted without the figures that are scored.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from nutsbolts.physics import diagram_pipeline
from nutsbolts.physics.diagram.figure import SUFFIXES
from nutsbolts.physics.diagram.supervision import load_labels
from nutsbolts.solver.pipeline import default_mode
from nutsbolts.solver.pipeline.evidence import gather
from nutsbolts.solver.pipeline.labels import as_labels
from nutsbolts.solver.pipeline.learners import fit_learners
from nutsbolts.solver.pipeline.learning import learn
from nutsbolts.solver.pipeline.model import predict_graph
from nutsbolts.solver.pipeline.polling import poll_item

FOLDS = 3
BINS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)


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
    graphs, sure = [default_mode.ground(pipeline, shard) for shard in shards], []
    for fold, graph in enumerate(graphs):
        fitted = learn(pipeline, graphs[:fold] + graphs[fold + 1 :], {}, "default")
        predictions = predict_graph(pipeline, fitted, polls[fold], graph).values()
        sure += [prediction.table().confidence for prediction in predictions]
    atoms = pd.concat([shard.atoms for shard in shards]).assign(confidence=np.concatenate(sure))
    literals = atoms[atoms.stage == "literal"]
    print(literals.truth.groupby(pd.cut(literals.confidence, BINS)).agg(["count", "mean"]).round(2))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
