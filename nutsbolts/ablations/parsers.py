"""Our diagram parser beside those that the paper compares with, and the answers that each leads to."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from nutsbolts.ablations import systems
from nutsbolts.ablations.baselines.combiners import weighted_average
from nutsbolts.ablations.baselines.dsdp import dsdp_net
from nutsbolts.ablations.baselines.edge_boxes import edge_boxes_pipeline
from nutsbolts.ablations.baselines.g_aligner import g_aligner_pipeline
from nutsbolts.ablations.baselines.stagewise import stagewise
from nutsbolts.ablations.bench import Bench, System
from nutsbolts.ablations.experiments import OURS, generated_jobs
from nutsbolts.ablations.plan import ANSWERS, Plan, Variant
from nutsbolts.ablations.study import Items, Study, by_labels
from nutsbolts.datasets.corpus import Case
from nutsbolts.datasets.folder import Entry, file_digest
from nutsbolts.physics.answering.decisions import given_answers
from nutsbolts.physics.answering.exercise import Exercise
from nutsbolts.physics.answering.solver import ProblemSolver
from nutsbolts.physics.answering.supervision import answer_scores
from nutsbolts.physics.diagram.parse import Parse
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.prediction import Prediction
from nutsbolts.solver.pipeline.scores import Score


def parsers(study: Study) -> Plan:
    by_rules = partial(stagewise, weighted_average)
    ways: dict[str, tuple[Blueprint, System]] = {
        "EdgeBoxes + rules": (edge_boxes_pipeline(), by_rules),
        "G-ALIGNER + rules": (g_aligner_pipeline(), by_rules),
        "DSDP-Net + rules": (study.pipeline, partial(stagewise, dsdp_net)),
        OURS: (study.pipeline, systems.default),
    }
    cases, labelled, variants = study.cases, study.items.labelled, []
    figures = {_name(path): path for case in cases for path in case.problem.figures}
    shown = {name: Entry(name, path, None, "test", file_digest(path), None) for name, path in figures.items()}
    items = Items({**labelled.entries, **shown}, labelled.labels)
    for name, (pipeline, system) in ways.items():
        setting = study.setting(pipeline, items)
        job = setting.job(system, scorers=[by_labels, partial(_by_answers, cases)])
        variants.append(Variant(name, [job, *generated_jobs(study, setting, system)], OURS))
    note = (
        f"`{ANSWERS}` is accuracy on the keyed parts of problems that have a figure, by the bundled solver. "
        "On train it is not cross-validated: the solver and the detector have seen those problems."
    )
    return Plan(variants, ratios=("f1", "jaccard"), notes=[note] * bool(cases))


def _by_answers(
    cases: Sequence[Case], bench: Bench, found: Mapping[str, Prediction]
) -> Iterator[tuple[str, str, str, Score]]:
    """Only the trial that is fitted to all of train predicts the problems' figures."""

    def parse(figure: Path) -> Parse:
        return Parse(bench.item(_name(figure)), found[_name(figure)])

    if not cases or _name(cases[0].problem.figures[0]) not in found:
        return
    model = ProblemSolver().model
    for case in cases:
        exercise = Exercise(case.problem, parse)
        scores = answer_scores(exercise, case.truth.answers, given_answers(model.predict(exercise)))
        total = sum((scores.get(form, Score()) for form in ("numeric", "choice")), Score())
        yield case.split, case.id, ANSWERS, Score(total.right, total.gold, total.gold)


def _name(figure: Path) -> str:
    return f"figure {figure}"
