"""`nutsbolts doctor`: what is amiss with the installation or the workspace, and how to mend it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from shlex import quote

import typer

from nutsbolts.cli.options import DEFAULT_WORKSPACE, PipelineOption, WorkspaceOption
from nutsbolts.tasks.terminal import one_line
from nutsbolts.tasks.workspace import PROBLEM_PHASE, TRACKING_VARIABLE, Workspace

_OPENCV = "opencv-contrib-python-headless"
_OLDEST_OPENCV = 5
_LEAST_ROOM = 500_000_000  # bytes
_LONGEST_ANSWER = 30  # seconds
_INSTALL_TESSERACT = (
    "`apt install tesseract-ocr`, `brew install tesseract` or `conda install -c conda-forge tesseract`"
)


def doctor(workspace: WorkspaceOption = DEFAULT_WORKSPACE, pipeline: PipelineOption = None) -> None:
    """Check OpenCV, Tesseract, the workspace, its model and MLflow, and say how to mend each."""
    space = Workspace(workspace)
    checks: dict[str, Callable[[], str]] = {
        "OpenCV": _opencv,
        "Tesseract": _tesseract,
        "Workspace": partial(_workspace, space),
        "Model": partial(_model, space, pipeline),
        "MLflow": partial(_mlflow, space),
    }
    failed = []
    for name, check in checks.items():
        try:
            mark, finding = "ok", check()
        except (ValueError, OSError) as error:
            mark, finding = "MEND", str(error)
        except ImportError as error:
            mark, finding = "MEND", f"it can't be checked until {error.name or 'the installation'} is mended"
        failed += [name] * (mark != "ok")
        typer.echo(f"{mark:<5} {name:<10} {one_line(finding)}")
    if failed:
        raise ValueError(f"{', '.join(failed)} must be mended")


def _opencv() -> str:
    """All of OpenCV's wheels write to `cv2`, so a second one spoils the first."""
    from importlib.metadata import distributions

    wheels = sorted(
        {name for each in distributions() if (name := each.name or "").lower().startswith("opencv")}
    )
    pip = f"{quote(sys.executable)} -m pip"
    removal = f"{pip} uninstall -y {' '.join(map(quote, wheels))} && " if wheels else ""
    mend = f"run `{removal}{pip} install '{_OPENCV}>={_OLDEST_OPENCV}'`"
    if len(wheels) > 1:
        raise ValueError(f"{' and '.join(wheels)} overwrite each other; {mend}")
    try:
        cv2 = import_module("cv2")
    except ImportError as error:
        raise ValueError(f"it can't be imported ({error}); {mend}") from error
    if not hasattr(getattr(cv2, "ximgproc", None), "thinning"):
        raise ValueError(f"this build lacks the contrib modules; {mend}")
    if int(cv2.__version__.partition(".")[0]) < _OLDEST_OPENCV:
        raise ValueError(f"{cv2.__version__} is too old; {mend}")
    return f"{cv2.__version__}, with the contrib modules"


def _tesseract() -> str:
    from nutsbolts.physics.diagram.text.tesseract import find_tesseract

    if not (program := find_tesseract()):
        raise ValueError(
            f"it is not on PATH, and --profile full and the tutorial use it; run {_INSTALL_TESSERACT}"
        )
    try:
        listed = subprocess.run(
            [program, "--list-langs"], capture_output=True, timeout=_LONGEST_ANSWER, check=True
        )
    except (subprocess.SubprocessError, OSError) as error:
        raise ValueError(f"{program} doesn't run; install it again with {_INSTALL_TESSERACT}") from error
    if b"eng" not in listed.stdout.split():
        raise ValueError("it has no English; run `apt install tesseract-ocr-eng`, or correct TESSDATA_PREFIX")
    return f"{program}, with English"


def _workspace(space: Workspace) -> str:
    space.check()
    room = shutil.disk_usage(space.nearest).free
    if room < _LEAST_ROOM:
        raise ValueError(
            f"its disk has only {room / 1e6:,.0f} MB free; make room, as by deleting {space.cache}"
        )
    return f"{space.root}{'' if space.root.exists() else ' (a run will make it)'}, {room / 1e9:,.1f} GB free"


def _model(space: Workspace, reference: str | None) -> str:
    from nutsbolts.solver.pipeline.storage import MODEL_FILE, pipeline_name
    from nutsbolts.tasks.pipelines import find_pipeline

    pipeline = None if reference is None else find_pipeline(reference)
    folders = [each for each in (space.model, space.model / PROBLEM_PHASE) if (each / MODEL_FILE).exists()]
    if not folders:
        return "none has been fitted here; `parse` and `solve` use the bundled ones"
    try:
        name = pipeline_name(folders[0])
        if pipeline:
            pipeline.load_model(space.model)
        elif folders[0] != space.model or name.startswith("diagram-"):
            from nutsbolts.physics import ProblemSolver

            ProblemSolver(space.model)
        else:
            return f"one of the pipeline {name!r}; give --pipeline to check that they still agree"
    except ValueError as error:
        raise ValueError(f"{error}; `nutsbolts run` writes a new model") from error
    return f"{space.model} loads"


def _mlflow(space: Workspace) -> str:
    is_local = not os.environ.get(TRACKING_VARIABLE)
    if is_local and not (space.database.is_file() and space.database.stat().st_size):
        return "no runs have been recorded yet"
    from nutsbolts.tasks.store import connect, reaching, shown

    client = connect(space)
    with reaching(space.tracking_uri):
        client.search_experiments(max_results=1)
    return f"{shown(space.tracking_uri)} answers"
