"""The structured perceptron: raise a rule's weight while the MAP state breaks it more than the truth does."""

import numpy as np

from nutsbolts.solver.psl.compiled import Floats
from nutsbolts.solver.psl.learning.lesson import Lesson

STEPS = 25
_RATE = 1.0


def learn(lesson: Lesson) -> Floats:
    """Exponentiated gradient steps. Where no weights give the truth they circle a tie, so the best is kept.

    Left alone, the perceptron's loss is least when the rules that the truth keeps are all that count, and
    every prediction ties. So the weights' geometric mean is held fixed, which makes each one dear to lose.
    """
    used, weights = lesson.sizes > 0, lesson.stated
    best, least = weights, (np.inf, np.inf)
    for step in range(1, STEPS + 1):
        predicted = lesson.predicted(weights)
        if (fault := lesson.fault(predicted)) < least:
            best, least = weights, fault
        slope = weights * (lesson.costs(lesson.completed(weights)) - lesson.costs(predicted))
        slope = np.where(used, slope - slope[used].mean(), 0)
        if not slope.any():
            break
        weights = weights * np.exp(-_RATE / np.sqrt(step) * slope / abs(slope).max())
    return best
