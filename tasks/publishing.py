"""Putting a finished run's model in place of the last one."""

import shutil
import warnings
from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.solver.pipeline.storage import MODEL_FILE, TREES_FILE
from nutsbolts.tasks.replacing import replacing_folder
from nutsbolts.tasks.tracking import Tracker
from nutsbolts.tasks.workspace import PROBLEM_PHASE, Workspace


@task(cache_policy=NO_CACHE)
def publish(tracker: Tracker, draft: Workspace, workspace: Workspace) -> None:
    """Log the draft's models, and move them and its predictions. No model of an earlier run stays."""
    tracker.folder(draft.model)
    replace_model(draft.model, workspace.model)
    draft.predictions.replace(workspace.predictions)


def replace_model(new: Path, old: Path) -> None:
    """All of a run's models change together. Other files that were in the folder stay."""
    parts = [Path(), Path(PROBLEM_PHASE)]
    ours = {part / name for part in parts for name in (MODEL_FILE, TREES_FILE)}
    gone = [old / part / MODEL_FILE for part in parts if not (new / part / MODEL_FILE).exists()]
    gone = [file for file in gone if file.exists()]
    with replacing_folder(old) as staged:
        for source in (old, new):
            for file in filter(Path.is_file, source.rglob("*")):
                if (name := file.relative_to(source)) not in ours or source is new:
                    (staged / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, staged / name)
    for file in gone:
        warnings.warn(
            f"an earlier run's {file} was removed, as it doesn't go with this run's model; "
            "that run's artifacts keep it",
            stacklevel=1,
        )
