"""Score the bundled parser on a folder of labelled figures, as they are and after common damage.

python benchmarks/robustness.py FOLDER
"""

import io
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from nutsbolts.physics import DiagramParser
from nutsbolts.physics.diagram.figure import SUFFIXES, read_image
from nutsbolts.physics.scene_file import read_scene
from nutsbolts.physics.scoring import score_scenes

STAGES = ("high_level", "object", "object_kind", "text_found", "text_read", "label", "parse")


def scaled(by: float) -> Callable[[Image.Image], Image.Image]:
    return lambda image: image.resize([round(side * by) for side in image.size], Image.Resampling.LANCZOS)


def jpeg(image: Image.Image) -> Image.Image:
    image.save(stored := io.BytesIO(), "JPEG", quality=50)
    return Image.open(stored)


CHANGES: dict[str, Callable[[Image.Image], Image.Image]] = {
    "as is": lambda image: image,
    "grey": lambda image: image.convert("L"),
    "× 0.7": scaled(0.7),
    "× 2": scaled(2),
    "JPEG 50": jpeg,
}


def main(folder: Path) -> None:
    parser = DiagramParser()
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES)
    print("| F1 | " + " | ".join(STAGES) + " |\n" + "|---" * (len(STAGES) + 1) + "|")
    for name, change in CHANGES.items():
        pairs = []
        for path in paths:
            original = Image.fromarray(read_image(path))
            changed = change(original).convert("RGB")
            found = parser.parse(np.array(changed)).scene.scaled(original.width / changed.width)
            pairs.append((read_scene(path.with_suffix(".json")), found))
        scores = score_scenes(pairs)
        print(f"| {name} | " + " | ".join(f"{scores[stage].f1:.3f}" for stage in STAGES) + " |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
