"""Nothing phones home: the libraries themselves are asked, as their variables' names may change."""

import os
import subprocess
import sys

SCRIPT = """
import nutsbolts.cli.main
from huggingface_hub.constants import HF_HUB_DISABLE_TELEMETRY
from mlflow.environment_variables import MLFLOW_DISABLE_TELEMETRY
from prefect.settings import get_current_settings

assert HF_HUB_DISABLE_TELEMETRY and MLFLOW_DISABLE_TELEMETRY.get()
assert not get_current_settings().server.analytics_enabled
"""


def test_the_command_turns_off_the_telemetry_of_each_library(tmp_path):
    ours = ("DO_NOT_TRACK", "HF_", "MLFLOW_", "PREFECT_")
    plain = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], env=plain | {"PREFECT_HOME": str(tmp_path)}, capture_output=True
    )
    assert done.returncode == 0, done.stderr
