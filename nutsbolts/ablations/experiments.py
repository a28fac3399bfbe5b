"""The variants of the experiments that compare ways to learn one pipeline."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial

from nutsbolts.ablations import systems
from nutsbolts.ablations.baselines import combiners
from nutsbolts.ablations.baselines.bilattice import bilattice
from nutsbolts.ablations.baselines.formalism import parsed_by
from nutsbolts.ablations.baselines.grammar import grammar
from nutsbolts.ablations.baselines.stagewise import stagewise
from nutsbolts.ablations.bench import System
from nutsbolts.ablations.plan import GENERATED, Job, Plan, Variant
from nutsbolts.ablations.study import Scorer, Setting, Study, as_generated
from nutsbolts.ablations.trials import EVERY, Budget

OURS = "ours"

_BOOSTED: System = partial(stagewise, combiners.gradient_boosting)
_WITHHELD = (
    "Each fit leaves out a fold of train, and has its own draw of labels; held-out scores pool those fits."
)


def joint(study: Study) -> Plan:
    ways: Mapping[str, System] = {
        "best predictor": partial(stagewise, combiners.best_predictor),
        "majority vote": partial(stagewise, combiners.majority_vote),
        "weighted average": partial(stagewise, combiners.weighted_average),
        "AdaBoost": partial(stagewise, combiners.adaboost),
        "gradient boosting": _BOOSTED,
        "no learning": systems.unlearned,
        "trust = 1": systems.full_trust,
        "paper mode": systems.paper,
        "ours, without learned judges": systems.without_judges,
        OURS: systems.default,
    }
    note = (
        "The first five decide stage by stage. Of those, only gradient boosting has the learned judges. "
        "The joint models have them too, even that with no learning of weights, unless their name says not."
    )
    return Plan(
        [Variant(name, jobs(study, study.labelled, way), OURS) for name, way in ways.items()], notes=[note]
    )


def unlabelled(study: Study) -> Plan:
    setting, variants = study.withholding, []
    labelled, spare = _pools(study)
    for count in _levels(study.sizes.labelled, labelled):
        series = f"{_words(count)} labelled"
        left = labelled - min(count, labelled) + spare
        for more in _levels(study.sizes.unlabelled, left) if left else [0]:
            job = setting.job(systems.default, Budget(count, more))
            name, against = (f"{series}, {_words(n)} unlabelled" for n in (more, 0))
            variants.append(Variant(name, [job], against, series=series, x=min(more, left)))
    return Plan(variants, axis="unlabelled items", notes=[_WITHHELD])


def supervision(study: Study) -> Plan:
    variants = list[Variant]()
    for stage in study.pipeline.stages:
        if stage in study.stand_ins:
            variants += _starved(study, study.on_generated(study.withholding.pipeline), stage)
        elif study.items.with_labels_of(stage):
            variants += _starved(study, study.withholding, stage)
    note = "Independent stages are decided one by one, by gradient boosting."
    return Plan(variants, axis="items with labels for the stage", notes=[_WITHHELD, note])


def formalisms(study: Study) -> Plan:
    budgets = {"inference only": Budget(0), "supervised": Budget(), "semi-supervised": Budget(EVERY, EVERY)}
    ways: dict[str, System] = {
        "bi-lattice": partial(parsed_by, bilattice),
        "grammar": partial(parsed_by, grammar),
    }
    variants = []
    for regime, budget in budgets.items():
        ours: System = systems.default if budget.labelled else systems.inference_only
        for name, way in {**ways, OURS: ours}.items():
            own = jobs(study, study.withholding, way, budget)
            variants.append(Variant(f"{name}, {regime}", own, f"{OURS}, {regime}"))
    return Plan(variants, notes=[_WITHHELD])


def jobs(study: Study, setting: Setting, system: System, budget: Budget | None = None) -> list[Job]:
    """On the data, and on generated figures for the stages that it has no labels for."""
    return [setting.job(system, budget), *generated_jobs(study, setting, system, budget)]


def generated_jobs(study: Study, like: Setting, system: System, budget: Budget | None = None) -> list[Job]:
    setting = study.on_generated(like.pipeline)
    return [setting.job(system, budget, [_generated(study.stand_ins)])] if setting else []


def _generated(measures: Collection[str]) -> Scorer:
    return partial(as_generated, GENERATED, measures)


def _starved(study: Study, setting: Setting | None, stage: str) -> Iterator[Variant]:
    assert setting
    most = _outside_a_fold(setting.items.with_labels_of(stage), setting.folds)
    for count in _levels(study.sizes.labelled, most):
        budget = Budget(count, stage=stage if count < EVERY else None)
        start = f"{stage}: {_words(count)} labelled"
        for series, system in {"joint": systems.default, "independent": _BOOSTED}.items():
            if stage in study.stand_ins:
                job = setting.job(system, budget, [_generated([*study.stand_ins, "parse"])])
            else:
                job = setting.job(system, budget)
            yield Variant(f"{start}, {series}", [job], f"{start}, joint", stage, series, min(count, most))


def _pools(study: Study) -> tuple[int, int]:
    """How many labelled items, and how many others, a fit can draw on."""
    labelled = len(study.items.labelled.train)
    return _outside_a_fold(labelled, study.sizes.folds), len(study.items.train) - labelled


def _outside_a_fold(count: int, folds: int) -> int:
    return count - count // folds if folds else count


def _levels(counts: Collection[int], most: int) -> list[int]:
    return [*(count for count in counts if count < most), EVERY]


def _words(count: int) -> str:
    return "all" if count == EVERY else str(count)
