"""The page that Prefect has for the present flow run: its name, its address and its summary."""

import re

from mlflow.entities import Run
from mlflow.utils.mlflow_tags import MLFLOW_RUN_NOTE
from prefect import get_run_logger
from prefect.artifacts import create_markdown_artifact
from prefect.runtime import flow_run
from prefect.settings import get_current_settings

from nutsbolts.tasks.addresses import Dashboard, mlflow_page, tracking_server
from nutsbolts.tasks.markdown import literal, table
from nutsbolts.tasks.store import shown
from nutsbolts.tasks.workspace import Workspace

UNFOLD = 'Press "Show more" for the scores, the trust curves, the worst items and those to label next.'
_LINK_TO_HERE = "[This run's steps and logs, in Prefect]"
_ONLY_FOR_MLFLOW = ("![", UNFOLD, _LINK_TO_HERE)
_LINK_WITHIN_MLFLOW = re.compile(r"(?<=\]\()(?=#/)")
_SETTINGS = ("data", "source", "mode", "seed", "model_version")


def flow_run_name() -> str | None:
    return f"{flow_run.flow_name} {flow_run.name}" if flow_run.id else None


def flow_run_link(workspace: Workspace) -> str | None:
    address = get_current_settings().ui_url or Dashboard.Prefect.address(workspace)
    return f"{_LINK_TO_HERE}({shown(address)}/runs/flow-run/{flow_run.id})" if flow_run.id else None


def show_summary(workspace: Workspace, run: Run) -> None:
    """Put an MLflow run's description, with its main settings and counts, on the page."""
    if not flow_run.id:
        return
    mlflow = shown(tracking_server(workspace) or Dashboard.MLflow.address(workspace))
    page = f"{mlflow}/{mlflow_page('experiments', run.info.experiment_id, 'runs', run.info.run_id)}"
    lines = run.data.tags.get(MLFLOW_RUN_NOTE, "").splitlines()
    description = "\n".join(line for line in lines if not line.startswith(_ONLY_FOR_MLFLOW))
    facts = {name: literal(run.data.params[name]) for name in _SETTINGS if name in run.data.params}
    counts = (name for name in sorted(run.data.metrics) if "/" not in name.removeprefix("status/"))
    facts |= {literal(name): f"{run.data.metrics[name]:,.10g}" for name in counts}
    paragraphs = (
        f"**[Open this run in MLflow]({page})** for its curves, pictures and files."
        + ("" if tracking_server(workspace) else " `nutsbolts ui` serves it."),
        _LINK_WITHIN_MLFLOW.sub(lambda _: f"{mlflow}/", description),
        table(("This run", ""), facts.items()) if facts else "",
    )
    create_markdown_artifact("\n\n".join(paragraphs), key="summary", description="Summary of the run")
    get_run_logger().info("The Artifacts tab has this run's summary. In MLflow it is %s", page)
