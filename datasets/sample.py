"""A small data set of generated problems, for a first run."""

from pathlib import Path

from PIL import Image

from nutsbolts.datasets.generator import generate
from nutsbolts.physics.scene_file import write_scene

TRAIN = 32
DEV = 8
_UNLABELLED_EVERY = 4
_FIRST_SEED = 2**62  # Beyond the scenes that networks are trained on, whose votes would earn false trust.


def write_sample(folder: Path, seed: int, train: int = TRAIN, dev: int = DEV) -> None:
    """Write an image, a text and a scene file per problem, under `train` and `dev`.

    Every fourth train problem has no scene file, and dev is drawn in styles that train never has.
    """
    first = _FIRST_SEED + seed * (train + dev)
    for number in range(train + dev):
        held_out = number >= train
        problem = generate(first + number, styles="held_out" if held_out else "training")
        image = folder / ("dev" if held_out else "train") / f"problem-{number:03}.png"
        image.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(problem.image).save(image, compress_level=1)
        image.with_suffix(".txt").write_text(problem.text + "\n", encoding="utf-8")
        if held_out or (number + 1) % _UNLABELLED_EVERY:
            write_scene(image.with_suffix(".json"), problem.scene, image=image.name)
