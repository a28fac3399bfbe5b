"""Seeded mechanics diagrams, with the truth of every stage. `docs/physics/generator.md` describes them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from nutsbolts.datasets.generator.damage import damaged
from nutsbolts.datasets.generator.dice import Dice
from nutsbolts.datasets.generator.layouts import compose
from nutsbolts.datasets.generator.lettering import random_typeface
from nutsbolts.datasets.generator.rendering import choose_scale, render
from nutsbolts.datasets.generator.styles import FAMILIES, SHARES
from nutsbolts.physics.scene import Scene

__all__ = ["Problem", "generate"]


@dataclass(frozen=True)
class Problem:
    """An RGB figure, its true scene in the figure's pixels, its word problem, and its style family."""

    image: NDArray[np.uint8]
    scene: Scene
    text: str
    style: str


def generate(
    seed: int,
    *,
    styles: Literal["training", "held_out", "all"] = "training",
    system_fonts: bool = False,
    damage: bool = True,
) -> Problem:
    """The problem with this seed, which must not be negative.

    `system_fonts` adds this machine's fonts to the bundled ones, so that pictures differ between machines.
    `damage` changes the pixels only, never the scene.

    >>> problem = generate(0)
    >>> problem.image.shape[1::-1] == problem.scene.size
    True
    """
    if styles not in SHARES:
        raise ValueError(f"styles must be one of {', '.join(SHARES)}, not {styles!r}")
    dice = Dice(seed)
    family = dice.weighted(SHARES[styles])
    style = FAMILIES[family](dice)
    sketch, text = compose(dice, style)
    scale = choose_scale(sketch)
    typeface = random_typeface(dice.rng, serif=style.serif, system_fonts=system_fonts)
    image, scene = render(sketch, typeface, scale)
    if damage:
        image = damaged(image, dice, style.wear, style.em * scale)
    return Problem(image, scene, text, family)
