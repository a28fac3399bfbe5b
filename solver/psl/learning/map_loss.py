"""Minimise the squared error of the MAP solution itself.

Let x be the MAP state, and x′ that of the energy less ε times the error's tangent at x. Then
(costs(x) − costs(x′)) / ε tends to the error's gradient in the weights as ε → 0, so two solves stand in for
implicit differentiation. A finite ε also smooths the steps that linear hinges make of the error. The nudge
is away from the truth: one toward it would favour weights that leave ties for it to break. Only on a
plateau, where that nudge moves nothing, does a strong pull toward the truth show the way.
"""

import numpy as np

from nutsbolts.solver.psl.compiled import Floats
from nutsbolts.solver.psl.learning.lesson import Lesson

STEPS = 25
_NUDGE = 0.01  # ε, as a share of the weight that bears on an average variable.
_PULL = -1.0  # ε on a plateau.
_STILL = 1e-3  # A nudge that moves no value further than this has met one.
_FIRST_STRIDE = 1.0  # In the logarithm of a weight.
_SLOPE_MEMORY, _SIZE_MEMORY = 0.7, 0.9
_FAINT = 0.03  # A weight whose slope is under this share of the steepest moves slowly.
_LEAST_WEIGHT = 1e-4  # Of the largest.


def learn(lesson: Lesson) -> Floats:
    """Adam on the logarithms of the weights, which keeps the best that it meets."""
    bearing = lesson.sizes / len(lesson.truth)
    weights = best = lesson.stated
    mean, square, least = np.zeros(len(weights)), np.zeros(len(weights)), (np.inf, np.inf)
    for step in range(1, STEPS + 1):
        predicted = lesson.predicted(weights)
        if (fault := lesson.fault(predicted)) < least:
            best, least = weights, fault
        load = float(weights @ bearing)
        for nudge in (_NUDGE, _PULL):
            moved = lesson.pushed(weights, 2 * lesson.error(predicted) * nudge * load)
            if abs(moved - predicted).max() > _STILL:
                break
        slope = (lesson.costs(predicted) - lesson.costs(moved)) / nudge
        slope = (slope - bearing * (weights @ slope) / load) * weights / load  # ε grows with the weights.
        mean += (1 - _SLOPE_MEMORY) * (slope - mean)
        square += (1 - _SIZE_MEMORY) * (slope**2 - square)
        if not square.any():
            break
        size = np.sqrt(square / (1 - _SIZE_MEMORY**step))
        direction = mean / (1 - _SLOPE_MEMORY**step) / (size + _FAINT * size.max())
        weights = weights * np.exp(-_FIRST_STRIDE * (1 - step / (STEPS + 1)) * direction)
        weights = np.where(bearing > 0, weights.clip(_LEAST_WEIGHT * weights.max()), 0)
    return best
