"""Boosted trees as plain arrays, which can be stored and run without scikit-learn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from nutsbolts.solver.psl.compiled import Floats

_BOOSTING = {
    "max_iter": 120,
    "learning_rate": 0.07,
    "max_leaf_nodes": 16,
    "max_depth": 7,
    "min_samples_leaf": 8,
    "max_features": 0.3,
    "l2_regularization": 2.0,
    "max_bins": 63,
    "early_stopping": False,
}
_ROWS_AT_ONCE = 2048


@dataclass(frozen=True)
class Forest:
    """Trees whose leaves add up to log odds. Arrays are by node, and a leaf is its own child.

    `children[n]` is the left and the right child. A row goes left where its feature is at most `threshold`,
    or is missing and `missing_left`.
    """

    roots: NDArray[np.int32]
    feature: NDArray[np.int32]
    threshold: Floats
    missing_left: NDArray[np.bool_]
    children: NDArray[np.int32]
    leaf: Floats

    def probability(self, rows: Floats) -> Floats:
        blocks = np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1)
        return np.asarray(expit(np.concatenate([self._log_odds(block) for block in blocks])))

    def _log_odds(self, rows: Floats) -> Floats:
        node = np.tile(self.roots, (len(rows), 1))
        for _ in range(int(_BOOSTING["max_depth"])):
            value = np.take_along_axis(rows, self.feature[node], axis=1)
            left = np.where(np.isnan(value), self.missing_left[node], value <= self.threshold[node])
            node = self.children[node, 1 - left]
        return np.asarray(self.leaf[node].sum(axis=1))


def boost(rows: Floats, right: NDArray[np.bool_], seed: int) -> Any:
    """scikit-learn's fitted classifier. A feature that is always missing is read as 0."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    rows = np.where(np.isnan(rows).all(axis=0), 0.0, rows)
    return HistGradientBoostingClassifier(random_state=seed, **_BOOSTING).fit(rows, right)


def averaged(classifiers: Sequence[Any]) -> Forest:
    """One forest whose log odds are the mean of some classifiers' from `boost`."""
    trees = []
    for classifier in classifiers:
        own = [tree.nodes.copy() for (tree,) in classifier._predictors]
        own[0]["value"] += classifier._baseline_prediction.item()
        trees += own
    sizes = [len(tree) for tree in trees]
    roots, nodes = np.cumsum([0, *sizes[:-1]]), np.concatenate(trees)
    children = np.column_stack([nodes["left"], nodes["right"]]) + np.repeat(roots, sizes)[:, None]
    return Forest(
        roots=roots.astype(np.int32),
        feature=nodes["feature_idx"].astype(np.int32),
        threshold=nodes["num_threshold"].copy(),
        missing_left=nodes["missing_go_to_left"].astype(bool),
        children=np.where(nodes["is_leaf"][:, None], np.arange(len(nodes))[:, None], children).astype(
            np.int32
        ),
        leaf=nodes["value"] / len(classifiers),
    )
