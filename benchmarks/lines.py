"""Score the line and corner stages, alone, on generated figures of styles that they were not fitted on.

python benchmarks/lines.py [--fit 150] [--test 100]
"""

import argparse
from collections.abc import Iterable, Sequence
from functools import partial

from nutsbolts.datasets.generator import Problem, generate
from nutsbolts.physics.diagram.figure import WORKING_DIAGONAL, Figure
from nutsbolts.physics.diagram.pipeline import diagram_pipeline
from nutsbolts.physics.diagram.supervision import stage_labels
from nutsbolts.physics.matching import element_cost, pair
from nutsbolts.physics.scene import Element
from nutsbolts.solver.pipeline.blueprint import KIND, predicate
from nutsbolts.solver.pipeline.pipeline import Pipeline
from nutsbolts.solver.pipeline.prediction import Prediction
from nutsbolts.solver.pipeline.scores import Score

STAGES = "line", "corner"
ROWS = {"Straight lines": ("line", "line"), "Arcs": ("line", "arc"), "Corners": ("corner", "corner")}
# Far from the seeds that the networks were trained on.
FIRST_FITTED, FIRST_TESTED = 1_000_000, 2_000_000

Truth = dict[str, list[Element]]


def reduced_pipeline() -> Pipeline:
    """The two stages, with the relations and rules that mention no other."""
    pipeline = diagram_pipeline()
    pipeline.stages = {name: pipeline.stages[name] for name in STAGES}
    pipeline.relations = {name: r for name, r in pipeline.relations.items() if set(r.stages) <= set(STAGES)}
    known = set(map(predicate, (KIND, *STAGES, *pipeline.relations)))
    pipeline.rules = [rule for rule in pipeline.rules if set(map(predicate, rule.predicates)) <= known]
    return pipeline


def truth_of(problem: Problem) -> Truth:
    labels = stage_labels(problem.scene.scaled(Figure(problem.image).scale))
    return {stage: labels[stage] or [] for stage in STAGES}


def score(kind: str, gold: Iterable[Element], found: Iterable[Element]) -> Score:
    gold, found = ([each for each in side if each.kind == kind] for side in (gold, found))
    right = pair(gold, found, partial(element_cost, diagonal=WORKING_DIAGONAL))
    return Score(len(right), len(gold), len(found))


def table(truths: Sequence[Truth], predictions: Sequence[Prediction]) -> str:
    rows = ["| | True | Candidate recall | Precision | Recall | F1 |", "|---|---|---|---|---|---|"]
    for name, (stage, kind) in ROWS.items():
        proposed = accepted = Score()
        for truth, prediction in zip(truths, predictions, strict=True):
            proposed += score(kind, truth[stage], prediction.candidates(stage))
            accepted += score(kind, truth[stage], prediction[stage])
        ratios = proposed.recall, accepted.precision, accepted.recall, accepted.f1
        rows.append(f"| {name} | {accepted.gold} | {' | '.join(f'{ratio:.3f}' for ratio in ratios)} |")
    return "\n".join(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--fit", type=int, default=150, help="figures of the training styles")
    parser.add_argument("--test", type=int, default=100, help="figures of the held-out styles")
    counts = parser.parse_args()
    fitted = [generate(FIRST_FITTED + i) for i in range(counts.fit)]
    tested = [generate(FIRST_TESTED + i, styles="held_out") for i in range(counts.test)]
    truths = list(map(truth_of, fitted))
    labels = {stage: [truth[stage] for truth in truths] for stage in STAGES}
    model = reduced_pipeline().fit([problem.image for problem in fitted], labels)
    print(table(list(map(truth_of, tested)), model.predict_all(problem.image for problem in tested)))


if __name__ == "__main__":
    main()
