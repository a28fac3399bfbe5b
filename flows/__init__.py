"""Prefect flows: wiring only."""

import nutsbolts.tasks  # noqa: F401 (it must set Prefect's and MLflow's defaults before they are imported)
