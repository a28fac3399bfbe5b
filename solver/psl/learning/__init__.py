"""Learning the weights of rules from true values."""

from dataclasses import replace
from importlib import import_module
from typing import Literal, get_args

import numpy as np

from nutsbolts.solver.psl.compiled import Floats
from nutsbolts.solver.psl.learning.lesson import Lesson

Learner = Literal["map-loss", "pseudolikelihood", "perceptron", "large-margin"]

_LEAST_START = 1e-3  # Of the largest weight: multiplying would never raise a weight of 0.


def learn_weights(lesson: Lesson, method: Learner) -> Floats:
    """New weights, whose largest is that of the stated ones. Only their ratios matter to a MAP state."""
    if method not in get_args(Learner):
        raise ValueError(
            f"there is no learning method {method!r}: choose from {', '.join(get_args(Learner))}"
        )
    if not len(lesson.labelled):
        raise ValueError("there is nothing to learn from: no target has a true value")
    used = lesson.sizes > 0
    if not used.any():
        raise ValueError("there is nothing to learn: no weighted rule has a grounding with a target")
    unit = float(lesson.stated[used].max()) or 1.0
    start = np.where(used, (lesson.stated / unit).clip(_LEAST_START), 0)
    # Each method is a module, imported late because two of them need scipy's optimisers.
    learned = import_module(f"{__name__}.{method.replace('-', '_')}").learn(replace(lesson, stated=start))
    if not learned.any():
        raise ValueError(f"{method} learning gave every rule the weight 0: the truth goes against them all")
    return np.where(used, learned / learned.max() * unit, lesson.stated)
