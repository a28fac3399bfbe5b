"""Finding the pipeline that `--pipeline` names. Scheduled flows do so too, so the code is a layer down."""

from nutsbolts.tasks.pipelines import blaming, find_pipeline

__all__ = ["blaming", "find_pipeline"]
