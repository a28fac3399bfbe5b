"""A fitted pipeline."""

from collections import Counter
from collections.abc import Mapping
from itertools import islice
from os import PathLike, fspath
from pathlib import Path

import numpy as np
import pandas as pd

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.calibration import Calibration, signals
from nutsbolts.solver.pipeline.evidence import gather
from nutsbolts.solver.pipeline.graph import Graph
from nutsbolts.solver.pipeline.items import Items, keyed
from nutsbolts.solver.pipeline.knowledge import Source
from nutsbolts.solver.pipeline.learners import cast_votes
from nutsbolts.solver.pipeline.learning import Fitted, mode_named
from nutsbolts.solver.pipeline.polling import Overruns, Polls, poll_item, ready_votes
from nutsbolts.solver.pipeline.prediction import Prediction
from nutsbolts.solver.pipeline.storage import model_version, write_model
from nutsbolts.solver.psl.rounding import HardRows

_ITEMS_AT_ONCE = 32


class Model:
    """Made by `Pipeline.fit` or `Pipeline.load_model`. Later changes to the pipeline don't reach it.

    `version` is a short digest of all that it holds. Saving and loading keep it.
    """

    def __init__(self, pipeline: Blueprint, fitted: Fitted, version: str | None = None) -> None:
        self._pipeline, self._fitted = pipeline.copy(), fitted
        self.version = version or model_version(pipeline, fitted)

    @property
    def trust(self) -> pd.DataFrame:
        """By stage and approximator: `trust`, `yes`, `no`, `agreement`, and how many `votes` it cast.

        `yes` is the mean vote on true candidates, `no` is 1 less the mean vote on false ones, and `trust` is
        their mean, so ½ is chance. In the paper's mode, `trust` is the paper's trust variable. `agreement`
        is the share of its votes that were right: the measure for a judge that only ever says one thing.
        """
        trust = self._fitted.parameters.trust
        index = pd.MultiIndex.from_tuples(list(trust), names=["stage", "approximator"])
        table = pd.DataFrame(
            list(map(tuple, trust.values())), index, ["trust", "yes", "no", "agreement", "votes"], float
        )
        return table.astype({"votes": int})

    @property
    def weights(self) -> dict[str, float]:
        """The learned weight of each of the pipeline's weighted rules, by its text."""
        return {
            w.name: value for w, value in self._fitted.parameters.weights.items() if w.source is Source.RULE
        }

    def predict(self, item: object) -> Prediction:
        """Decide all the stages of an item together."""
        return self.predict_all([item])[0]

    def predict_all(self, items: Items) -> list[Prediction]:
        """As `predict` on each item, or on each value of a dict, but faster."""
        pipeline, predictions = self._pipeline, list[Prediction]()
        numbered, has_ids = enumerate(keyed(items)), isinstance(items, Mapping)
        overruns: Overruns = Counter()
        while batch := list(islice(numbered, _ITEMS_AT_ONCE)):
            polls = {}
            for i, (key, source) in batch:
                states = {**self._fitted.states, **ready_votes(pipeline, key if has_ids else None, source)}
                item = pipeline.load(source)
                polls[str(i)] = poll_item(pipeline, item, fitting=False, states=states, overruns=overruns)
            found = predict_polls(pipeline, self._fitted, polls).values()
            for prediction, (_, (key, source)) in zip(found, batch, strict=True):
                prediction.item = fspath(source) if isinstance(source, PathLike) and not has_ids else key
                prediction.model_version = self.version
            predictions += found
        return predictions

    def save(self, folder: str | Path) -> None:
        """Write the model as JSON and safetensors. It holds no code, and is loaded beside its pipeline."""
        write_model(Path(folder), self._pipeline, self._fitted)


def predict_polls(pipeline: Blueprint, fitted: Fitted, polls: Mapping[str, Polls]) -> dict[str, Prediction]:
    return predict_graph(pipeline, fitted, polls, ground_polls(pipeline, fitted, polls))


def ground_polls(pipeline: Blueprint, fitted: Fitted, polls: Mapping[str, Polls]) -> Graph:
    evidence = gather(pipeline, polls, {})
    cast_votes(pipeline, fitted.learners, evidence)
    return mode_named(fitted.mode).ground(pipeline, evidence)


def predict_graph(
    pipeline: Blueprint, fitted: Fitted, polls: Mapping[str, Polls], graph: Graph
) -> dict[str, Prediction]:
    """Solve a shard's MAP problem, and round each item to the best choice that keeps the hard rules."""
    solution = mode_named(fitted.mode).infer(pipeline, graph, fitted.parameters)
    signal = signals(graph, solution)
    confidence, bar = np.zeros((2, len(graph.atoms)))
    for stage, votes in graph.votes.items():
        calibration, own = fitted.calibration.get(stage, Calibration()), votes.index.to_numpy(np.int64)
        confidence[own], bar[own] = calibration.confidence(signal[own]), calibration.threshold
    predictions = {}
    for item, polled in polls.items():
        own = np.flatnonzero(graph.atoms["item"] == item)
        hard = HardRows(graph.factors, own)
        accepted = hard.best(confidence[own] - bar[own])
        reason = None
        if accepted is None:
            rules = sorted({graph.weights[rule].name for rule in hard.rule})
            accepted, reason = np.zeros(len(own), bool), f"no choice keeps all of: {'; '.join(rules)}"
        missing = [n for n, s in pipeline.stages.items() if s.exactly_one is True and not polled[n].values]
        predictions[item] = Prediction(
            polled, graph, solution, own, confidence[own], accepted, reason, missing, item
        )
    return predictions
