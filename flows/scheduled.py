"""The flows of the deployments. Their parameters are plain values, which Prefect stores and shows as a form.

Deployments name these functions, so they can never move.
"""

from functools import partial
from pathlib import Path
from typing import Literal

from prefect import flow

from nutsbolts.flows.learn import learn_flow
from nutsbolts.flows.predict import predict_flow
from nutsbolts.flows.rescoring import rescore, rescore_physics
from nutsbolts.tasks.addresses import mlflow_page
from nutsbolts.tasks.champion import Contender, Rescore, Verdict, register, scoring_digest
from nutsbolts.tasks.flow_page import show_summary
from nutsbolts.tasks.pipelines import blaming, find_pipeline
from nutsbolts.tasks.registry import CHAMPION, Registry, registered_model, registered_name
from nutsbolts.tasks.tracking import reopened
from nutsbolts.tasks.turns import announce, announce_failure, namesake, skipped_warnings, turn
from nutsbolts.tasks.workspace import PHYSICS, PROBLEM_PHASE, Workspace


@flow(name="nutsbolts-learn", on_failure=[announce_failure])
def learn(
    data: Path,
    workspace: Path,
    pipeline: str | None = None,
    mode: Literal["default", "paper"] = "default",
    seed: int = 0,
    profile: Literal["default", "full"] = "default",
    own_problems: bool = False,
    dask: str | None = None,
) -> Verdict:
    """Learn from DATA as it is now, register the model, and make it the champion if it is no worse on dev.

    Args:
        data: The folder of items and labels.
        workspace: The folder for results and caches.
        pipeline: MODULE:NAME of your own pipeline. Leave it empty for physics.
        mode: The model of trust.
        seed: Seeds all that is random.
        profile: For diagrams: full runs every approximator, however slow.
        own_problems: For physics: also fit all the problems that come with the package.
        dask: local, or the address of a Dask scheduler. Leave it empty for one process.
    """
    space, given = Workspace(workspace), (data, workspace, mode, seed)
    scorer: Rescore
    with turn(space, data):
        if pipeline:
            own = find_pipeline(pipeline)
            with blaming(pipeline):
                outcome = namesake(learn_flow)(own, *given, parameters={"source": pipeline}, dask=dask)
            outcomes, skipped, yardstick = {"": outcome}, outcome.skipped, scoring_digest(own)
            experiment, scorer = own.name, partial(rescore, own, data, space)
        else:
            from nutsbolts.flows.physics import physics_flow
            from nutsbolts.physics import diagram_pipeline

            diagrams, noted = diagram_pipeline(profile), {"profile": str(profile)}
            both = namesake(physics_flow)(
                diagrams, *given, parameters=noted, own_problems=own_problems, dask=dask
            )
            fitted = {"": both.diagrams, PROBLEM_PHASE: both.problems}
            outcomes, skipped, yardstick = (
                {part: own for part, own in fitted.items() if own},
                both.skipped,
                "",
            )
            experiment, scorer = PHYSICS, partial(rescore_physics, data, space)

        (run_id,) = {outcome.run_id for outcome in outcomes.values()}
        tracker, registry = reopened(space, run_id), Registry(space, registered_name(experiment))
        phases = [Contender(part, each.model, each.evaluations, yardstick) for part, each in outcomes.items()]
        verdict = register(registry, tracker, phases, scorer)
    link = f"[See the version]({mlflow_page('models', registry.name, 'versions', verdict.version)})"
    tracker.note(f"{verdict.reason} {link}", *(f"**Warning.** {flag}" for flag in verdict.flags), first=True)
    show_summary(space, tracker.read())
    announce(verdict.reason, [*verdict.flags, *skipped_warnings(skipped)])
    return verdict


@flow(name="nutsbolts-predict", on_failure=[announce_failure])
def predict(
    data: Path, workspace: Path, pipeline: str | None = None, model: str = CHAMPION, dask: str | None = None
) -> None:
    """Predict every item of DATA, and leave the table in the workspace as predict/predictions.parquet.

    Args:
        data: The folder of items.
        workspace: The folder for results and caches.
        pipeline: MODULE:NAME of your own pipeline. Leave it empty for physics.
        model: champion, models:/NAME@ALIAS or models:/NAME/NUMBER.
        dask: local, or the address of a Dask scheduler. Leave it empty for one process.
    """
    space, own = Workspace(workspace), find_pipeline(pipeline) if pipeline else None
    with (
        turn(space, data),
        registered_model(model, space, own.name if own else PHYSICS) as folder,
        blaming(pipeline),
    ):
        if own and pipeline:
            noted = {"source": pipeline}
            found = namesake(predict_flow)(own, data, workspace, folder, parameters=noted, dask=dask)
        else:
            from nutsbolts.flows.predict_physics import predict_physics_flow

            found = namesake(predict_physics_flow)(data, workspace, folder, dask)
    show_summary(space, reopened(space, found.run_id).read())
    counts = ", ".join(f"{count:,} {status}" for status, count in found.statuses.most_common())
    announce(f"Items: {counts}. The table is {space.predicted.predictions}", skipped_warnings(found.skipped))


@flow(name="nutsbolts-ablate", on_failure=[announce_failure])
def ablate(
    data: Path | None,
    workspace: Path,
    pipeline: str | None = None,
    experiment: str = "joint",
    seed: int = 0,
    quick: bool = False,
    repeats: int = 1,
    dask: str | None = None,
) -> None:
    """Run one of the paper's experiments, and leave its tables and plot in the workspace.

    Args:
        data: The folder of items and labels. Without it, generated data.
        workspace: The folder for results and caches.
        pipeline: MODULE:NAME of your own pipeline. Leave it empty for physics.
        experiment: A name from `nutsbolts ablate --list`, or all.
        seed: Seeds all that is random.
        quick: Try it out on a few items. For physics they are generated, so leave data empty.
        repeats: Pool this many seeds.
        dask: local, or the address of a Dask scheduler. Leave it empty for one process.
    """
    from nutsbolts.flows.ablate import ablate_flow

    space, own = Workspace(workspace), find_pipeline(pipeline) if pipeline else None
    with turn(space, data), blaming(pipeline):
        done = namesake(ablate_flow)(experiment, data, workspace, own, seed, quick, repeats, dask=dask)
    show_summary(space, reopened(space, done.run_id).read())
    announce(
        f"The results are in {', '.join(map(str, done.folders.values()))}", skipped_warnings(done.skipped)
    )
