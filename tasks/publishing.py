"""Putting a finished run's model in place of the last one."""

import shutil
import warnings
from contextlib import suppress
from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.solver.pipeline.storage import MODEL_FILE, TREES_FILE
from nutsbolts.tasks.tracking import Tracker
from nutsbolts.tasks.workspace import PROBLEM_PHASE, Workspace


@task(cache_policy=NO_CACHE)
def publish(tracker: Tracker, draft: Workspace, workspace: Workspace) -> None:
    """Log the draft's models, and move them and its predictions. No model of an earlier run stays."""
    tracker.folder(draft.model)
    # The older problem model goes first, so that it is never found beside a newer diagram model.
    for part in (PROBLEM_PHASE, ""):
        old = workspace.model / part
        if (old / MODEL_FILE).exists() and not (draft.model / part / MODEL_FILE).exists():
            warnings.warn(
                f"an earlier run's {old / MODEL_FILE} was removed, as it doesn't go with this run's model; "
                "that run's artifacts keep it",
                stacklevel=1,
            )
        for name in (MODEL_FILE, TREES_FILE):
            (old / name).unlink(missing_ok=True)
    with suppress(OSError):  # It is absent, or holds the user's files.
        (workspace.model / PROBLEM_PHASE).rmdir()
    for file in [*sorted(filter(Path.is_file, draft.model.rglob("*"))), draft.predictions]:
        target = workspace.root / file.relative_to(draft.root)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(file, target)
