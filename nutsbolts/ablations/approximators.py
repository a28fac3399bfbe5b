"""What each approximator is worth: alone, and by its absence, against its cost in time.

Each stage is studied apart, on the candidates and features that the whole pipeline gave it.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import compress
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from nutsbolts.ablations import systems
from nutsbolts.ablations.baselines.stagewise import Ballot, stagewise
from nutsbolts.ablations.baselines.tuning import regression
from nutsbolts.ablations.bench import Bench
from nutsbolts.ablations.plan import GENERATED, Plan, Variant
from nutsbolts.ablations.study import Items, Scorer, Setting, Study, as_generated, by_labels
from nutsbolts.ablations.trials import Shown
from nutsbolts.ablations.trust import trust_and_accuracy
from nutsbolts.solver.pipeline.approximator import Approximator, Role
from nutsbolts.solver.pipeline.blueprint import KIND, Blueprint, predicate
from nutsbolts.solver.pipeline.polling import Poll, Polls, poll_item, ready_votes
from nutsbolts.solver.pipeline.stage import Stage
from nutsbolts.solver.pipeline.training import Labelled, Training, trained_stages
from nutsbolts.solver.psl.compiled import Floats

TRUST, COST = "trust", "cost"
ALONE, LEFT_OUT = "alone", "left out"


def approximators(study: Study) -> Plan:
    generated, variants = study.on_generated(study.pipeline), list[Variant]()
    studied = study.sizes.studied
    for stage in study.pipeline.stages:
        if generated and stage in study.stand_ins:
            variants += _of_stage(generated, stage, studied, partial(as_generated, GENERATED, [stage]))
        elif study.items.with_labels_of(stage):
            variants += _of_stage(study.labelled, stage, studied, by_labels)
    jobs = [study.withholding.task(trust_and_accuracy, None)]
    if generated := study.on_generated(study.withholding.pipeline):
        jobs.append(generated.task(trust_and_accuracy, study.stand_ins))
    note = "Each stage is fitted apart, on the candidates and features that the whole pipeline gave it."
    return Plan(variants, {TRUST: jobs, COST: [study.labelled.task(_costs, study.sizes.timed)]}, notes=[note])


def _of_stage(whole: Setting, name: str, studied: int, scorer: Scorer) -> Iterator[Variant]:
    stage, everyone = whole.pipeline.stages[name], f"{name}: all"
    apart = _apart(whole, name, None)
    yield Variant(everyone, [apart.job(systems.default, scorers=[scorer])], panel=name)
    for voter in list(stage.approximators.values())[:studied]:
        jobs = {
            ALONE: apart.job(partial(stagewise, partial(_alone, voter.name, voter.role)), scorers=[scorer])
        }
        if stage.with_role(Role.PROPOSER) != [voter]:
            jobs[LEFT_OUT] = _apart(whole, name, voter.name).job(systems.default, scorers=[scorer])
        for how, job in jobs.items():
            yield Variant(f"{name}: {voter.name} {how}", [job], everyone, name, f"{voter.name}/{how}")


def _alone(name: str, role: Role, ballot: Ballot) -> Floats:
    """Nothing is accepted where it abstains, nor what a proposer didn't propose."""
    vote = pd.concat([ballot.votes, ballot.judged], axis="columns").reindex(columns=[name]).to_numpy(float)
    spoke = vote[:, 0] > 0 if role is Role.PROPOSER else ~np.isnan(vote[:, 0])
    return np.asarray(regression(np.nan_to_num(vote), ballot.kinds, ballot.truth) * spoke)


def _apart(whole: Setting, name: str, without: str | None) -> Setting:
    pipeline = _one_stage(whole.pipeline, name)
    stage = pipeline.stages[name]
    if without:
        stage.remove(without)

    def poller(shown: Shown, seed: int) -> dict[str, Polls]:
        polls = whole.bench.polled({item: tuple(whole.items.labels[item]) for item in shown}, seed)[0]
        return {item: {name: _heard(stage, polls[item][name])} for item in entries}

    labels = {item: {name: given[name]} for item, given in whole.items.labels.items() if name in given}
    entries = {item: whole.items.entries[item] for item in labels}
    return Setting(pipeline, Items(entries, labels), whole.folds, poller, basis=whole.digest)


def _one_stage(pipeline: Blueprint, name: str) -> Blueprint:
    """With the relations and rules that stay within it."""
    alone = pipeline.copy()
    alone.score, alone.stages = None, {name: replace(alone.stages[name], after=())}
    alone.relations = {key: each for key, each in alone.relations.items() if set(each.stages) == {name}}
    known = set(map(predicate, [KIND, name, *alone.relations]))
    alone.rules = [rule for rule in alone.rules if known.issuperset(map(predicate, rule.predicates))]
    return alone


def _heard(stage: Stage, poll: Poll[Any]) -> Poll[Any]:
    """As if only this stage's approximators had voted."""
    proposers = {voter.name for voter in stage.with_role(Role.PROPOSER)}
    heard = [
        {name: vote for name, vote in cast.items() if name in stage.approximators} for cast in poll.votes
    ]
    kept = [any(cast.get(name, 0) > 0 for name in proposers) for cast in heard]
    votes, support = list(compress(heard, kept)), []
    for cast in votes:
        proposed, judged = (
            {n: v for n, v in cast.items() if (n in proposers) == side} for side in (True, False)
        )
        support.append(stage.support(proposed, judged) if stage.support else fmean(cast.values()))
    features = {
        n: list(compress(rows, kept)) for n, rows in poll.features.items() if n in stage.approximators
    }
    return Poll(list(compress(poll.values, kept)), votes, support, features)


def _costs(bench: Bench, seed: int, sample: int) -> pd.DataFrame:
    """Wall time on a few items. Work that several approximators share is charged to the first that asks."""
    pipeline, entries, seconds = (
        bench.pipeline.copy(),
        bench.entries,
        defaultdict[tuple[str, str], float](float),
    )
    ready = {item: ready_votes(pipeline, item, entry.path) for item, entry in entries.items()}
    training = Training(bench.pipeline)
    if trained_stages(pipeline):
        train = [item for item in entries if bench.splits[item] == "train"]
        training.run(
            {item: Labelled(bench.item(item), bench.labels[item], ready[item]) for item in train}, seed
        )

    def timed(stage: str, voter: Approximator) -> Callable[..., object]:
        def call(*arguments: object, **named: object) -> object:
            start = time.perf_counter()
            result = voter.function(*arguments, **named)
            seconds[stage, voter.name] += time.perf_counter() - start
            return result

        return call

    for stage, voter in pipeline.voters():
        pipeline.stages[stage].approximators[voter.name] = replace(voter, function=timed(stage, voter))
    items = [str(item) for item in np.random.default_rng(seed).permutation(list(entries))[:sample]]
    for own, some in ((bench.pipeline, items[:1]), (pipeline, items)):  # The first loads what they need.
        for item in some:
            poll_item(
                own, own.load(entries[item].path), fitting=False, states={**training.final, **ready[item]}
            )
    rows = [(stage, v.name, 1000 * seconds[stage, v.name] / len(items)) for stage, v in pipeline.voters()]
    return pd.DataFrame(rows, columns=["stage", "approximator", "milliseconds"])
