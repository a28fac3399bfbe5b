"""Text as the Tesseract program finds and reads it."""

import io
import os
import shutil
import subprocess
import sys
import warnings
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.text.marks import enclosing
from nutsbolts.physics.scene import Text

_SPARSE_TEXT = ("stdin", "stdout", "--psm", "11", "--dpi", "150", "-c", "tessedit_create_tsv=1")
_NO_SECOND_TRY = ("-c", "tessedit_do_invert=0")
_TIMEOUT = 10  # seconds
_COLUMNS = 12
_LEAST_CONFIDENCE = 0.3


def find_tesseract() -> str | None:
    """On PATH, or beside the interpreter, where `make setup` links one that it installed."""
    return shutil.which("tesseract") or shutil.which("tesseract", path=Path(sys.executable).parent)


def tesseract(figure: Figure, program: str | None = None) -> dict[Text, float] | None:
    """One sparse-text pass over the page by `program`, the path of Tesseract. Abstains without it."""
    if program is None:
        _warn_once(
            "Tesseract is not installed, so its approximator abstains. Install tesseract-ocr to use it."
        )
        return None
    image = io.BytesIO()
    Image.fromarray(figure.gray).save(image, "PPM")
    table = subprocess.run(
        [program, *_SPARSE_TEXT, *_NO_SECOND_TRY],
        input=image.getvalue(),
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        capture_output=True,
        timeout=_TIMEOUT,
        check=True,
    ).stdout
    return _lines(table.decode(errors="replace"))


def _lines(table: str) -> dict[Text, float]:
    """Join the words of Tesseract's table into lines, each as sure as its least sure word."""
    words = defaultdict(list)
    for row in (line.split("\t") for line in table.splitlines()[1:]):
        if len(row) == _COLUMNS and row[-1].strip():
            left, top, width, height, confidence = map(float, row[6:11])
            words[tuple(row[2:5])].append(
                (row[-1], (left, top, left + width, top + height), confidence / 100)
            )
    lines = {}
    for line in words.values():
        spelt, boxes, confidences = zip(*line, strict=True)
        text = Text(" ".join(spelt).replace("—", "-"), enclosing(np.array(boxes)))
        if min(confidences) >= _LEAST_CONFIDENCE and any(map(str.isalnum, text.text)):
            lines[text] = min(confidences)
    return lines


@cache
def _warn_once(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=3)
