"""From beliefs to the classes that serve a metric best."""

from typing import Literal, NamedTuple

import numpy as np

from nutsbolts.solver.labelling.votes import Floats, Ints

Metric = Literal["accuracy", "f1"]


class Decision(NamedTuple):
    """A row gets the class for which `gain` × (belief − `threshold`) is largest."""

    threshold: Floats
    gain: Floats

    @classmethod
    def serving(cls, metric: Metric, beliefs: Floats, least: Floats) -> "Decision":
        """F1 is that of class 1 among two, and else the mean. No threshold is below `least`.

        One more row changes a class's F1 by 2(belief − F1/2) over its true and its predicted rows together.
        These are estimated at the best threshold, by taking the beliefs at their word.
        """
        classes = beliefs.shape[1]
        if metric == "accuracy":
            return cls(np.zeros(classes), np.ones(classes))
        found = (-np.sort(-beliefs, axis=0)).cumsum(axis=0)
        sizes = np.arange(1, len(found) + 1)[:, None] + found[-1]
        best = (found / sizes).argmax(axis=0), np.arange(classes)
        counted = np.arange(classes) >= (classes == 2)
        return cls(np.maximum(found[best] / sizes[best], least), counted / sizes[best])

    def labels(self, beliefs: Floats) -> Ints:
        return np.asarray((self.gain * (beliefs - self.threshold)).argmax(axis=1))
