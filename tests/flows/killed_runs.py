"""Run the market's flow once for each step, and kill it there: python killed_runs.py DATA WORKSPACE STEP...

The runs are forks, which share the cost of the imports. Each prints its exit code and the model that it left.
"""

import os
import signal
import sys
from pathlib import Path

import sklearn.ensemble  # noqa: F401
from market import pipeline

from nutsbolts.flows import learn, phase
from nutsbolts.solver.pipeline.storage import stored_version


def die(*arguments):
    os.kill(os.getpid(), signal.SIGKILL)


def run_until(step, data, workspace):
    def counting(progress, description, total):
        done = []

        def advance(amount):
            done.append(amount)
            if description == f"market: {step}" and sum(done) > total / 4:
                die()

        return advance

    phase.counting = counting
    if hasattr(learn, step):
        setattr(learn, step, die)
    learn.learn_flow(pipeline, data, workspace)


if __name__ == "__main__":
    data, workspace, *steps = sys.argv[1:]
    for step in steps:
        if not (child := os.fork()):
            try:
                run_until(step, data, workspace)
            finally:
                os._exit(1)
        print(
            os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]),
            stored_version(Path(workspace, "model")),
            flush=True,
        )
