"""Run a solver on the independent components of a problem, in threads."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np

from nutsbolts.solver.psl.compiled import Floats
from nutsbolts.solver.psl.inference.duality import Stop
from nutsbolts.solver.psl.inference.problem import Problem

BATCH_ROWS = 1 << 15

Solver = Callable[[Problem, int, int, Floats, Floats, Stop], bool]


def solve_components(
    solver: Solver, problem: Problem, x: Floats, dual: Floats, stop: Stop, threads: int | None
) -> bool:
    """Whether all converged. Components share nothing, so the result is the same for any `threads`."""
    components = len(problem.first_row) - 1
    if len(dual) <= BATCH_ROWS:
        return solver(problem, 0, components, x, dual, stop)
    cuts = np.searchsorted(problem.first_row, np.arange(0, len(dual), BATCH_ROWS))
    batches = pairwise(sorted({*cuts.tolist(), components}))
    with ThreadPoolExecutor(threads or os.cpu_count()) as pool:
        try:
            jobs = [pool.submit(solver, problem, first, last, x, dual, stop) for first, last in batches]
            converged = [job.result() for job in jobs]
        finally:
            stop.now[0] = True  # A compiled loop can't hear Ctrl-C.
    return all(converged)
