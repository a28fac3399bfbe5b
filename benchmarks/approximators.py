"""What each approximator of the diagram pipeline costs, and what its stage loses without it.

python benchmarks/approximators.py FOLDER

The loss is in the F1 of the stage's learned judge, out of fold, when it is refitted without the
approximator's votes and the candidates that only it proposed. Work that several approximators share is
charged to the first that asks for it.
"""

import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from nutsbolts.physics import diagram_pipeline
from nutsbolts.physics.diagram.figure import SUFFIXES
from nutsbolts.physics.diagram.stages import LEARNED
from nutsbolts.physics.diagram.supervision import load_labels
from nutsbolts.solver.pipeline.approximator import Role
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.evidence import Evidence, gather
from nutsbolts.solver.pipeline.labels import as_labels
from nutsbolts.solver.pipeline.learners import fit_learners
from nutsbolts.solver.pipeline.polling import poll_item
from nutsbolts.solver.pipeline.scores import Score

THRESHOLD = 0.4
TIME_EVERY = 6
ABLATED = ("text", "object", "high_level", "label")


def time_approximators(pipeline: Blueprint) -> Counter:
    """Make each approximator add its wall seconds to the result, by stage and name."""
    seconds: Counter = Counter()

    def timed(function, key):
        def call(*arguments, **stages):
            start = time.perf_counter()
            result = function(*arguments, **stages)
            seconds[key] += time.perf_counter() - start
            return result

        return call

    for stage, voter in pipeline.voters():
        timed_voter = replace(voter, function=timed(voter.function, (stage, voter.name)))
        pipeline.stages[stage].approximators[voter.name] = timed_voter
    return seconds


def judged_f1(pipeline: Blueprint, evidence: Evidence, stage: str, without: str | None = None) -> float:
    reduced = pipeline.copy()
    reduced.relations = {}
    for other in pipeline.stages.keys() - {stage}:
        reduced.stages[other].remove(LEARNED)
    if without:
        reduced.stages[stage].remove(without)
    proposers = [voter.name for voter in reduced.stages[stage].with_role(Role.PROPOSER)]
    votes = evidence.votes[stage][(evidence.votes[stage][proposers] > 0).any(axis="columns")].copy()
    kept = replace(
        evidence,
        atoms=evidence.atoms.assign(support=0.0),
        votes={stage: votes},
        features={(stage, LEARNED): evidence.features[stage, LEARNED].loc[votes.index]},
    )
    fit_learners(reduced, [kept], seed=0)
    accepted = evidence.atoms.truth[votes.index[votes[LEARNED] > THRESHOLD]]
    return Score(int(accepted.sum()), evidence.gold[stage], len(accepted)).f1


def main(folder: Path) -> None:
    pipeline, default = diagram_pipeline("full"), diagram_pipeline()
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES)
    timed, sample, polls, labels = pipeline.copy(), paths[::TIME_EVERY], {}, {}
    seconds = time_approximators(timed)
    poll_item(pipeline, pipeline.load(paths[0]), fitting=False)  # Loads the networks.
    for path in sample:
        poll_item(timed, pipeline.load(path), fitting=False)
    for path in paths:
        figure = pipeline.load(path)
        polls[path.name] = poll_item(pipeline, figure, fitting=True)
        labels[path.name] = as_labels(pipeline, load_labels(path.with_suffix(".json"), figure))
    evidence = gather(pipeline, polls, labels)
    whole = {stage: judged_f1(pipeline, evidence, stage) for stage in ABLATED}
    print("| Stage | Approximator | Profile | ms a figure | F1 lost without it |\n|---|---|---|---|---|")
    for stage, voter in pipeline.voters():
        lost = ""
        if stage in ABLATED and voter.name not in (LEARNED, "proximity"):
            lost = f"{whole[stage] - judged_f1(pipeline, evidence, stage, voter.name):+.3f}"
        profile = "" if voter.name in default.stages[stage].approximators else "full"
        cost = 1000 * seconds[stage, voter.name] / len(sample)
        print(f"| {stage} | `{voter.name}` | {profile} | {cost:.0f} | {lost} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
