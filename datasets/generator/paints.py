"""Colours, and the gradients and patterns that fill shapes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nutsbolts.datasets.generator.dice import Dice

Colour = tuple[int, ...]
Pixels = NDArray[np.uint8]

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
_TILE = 32


@dataclass
class Texture:
    """A small tile, laid with its top left, top right and bottom left on `anchors`."""

    tile: Pixels
    anchors: list[complex]
    repeats: bool = False


def colours(codes: str) -> tuple[Colour, ...]:
    """
    >>> colours("ff0000 000080")
    ((255, 0, 0), (0, 0, 128))
    """
    return tuple(tuple(bytes.fromhex(code)) for code in codes.split())


def grey(level: float) -> Colour:
    return (round(level),) * 3


def mix(a: Colour, b: Colour, share: float) -> Colour:
    return tuple(round(x + (y - x) * share) for x, y in zip(a, b, strict=True))


def lighter(colour: Colour, share: float) -> Colour:
    return mix(colour, WHITE, share)


def darker(colour: Colour, share: float) -> Colour:
    return mix(colour, BLACK, share)


def gradient(start: complex, end: complex, *stops: Colour) -> Texture:
    return _laid(_blend(np.tile(np.linspace(0, 1, _TILE), (2, 1)), stops), start, end - start)


def glow(centre: complex, radius: float, *stops: Colour) -> Texture:
    """A round gradient, from the centre outwards."""
    steps = np.linspace(-1, 1, _TILE)
    return _laid(_blend(np.hypot(steps, steps[:, None]), stops), centre - radius * (1 + 1j), 2 * radius)


def stripes(across: complex, ground: Colour, ink: Colour) -> Texture:
    """Parallel lines, `across` apart."""
    shares = np.tile(np.arange(6) == 0, (2, 1))
    return _laid(_blend(shares, (ground, ink)), 0, across, repeats=True)


def bricks(size: float, brick: Colour, mortar: Colour) -> Texture:
    shares = np.zeros((20, 20))
    shares[::10] = shares[:10, 0] = shares[10:, 10] = 1
    return _laid(_blend(shares, (brick, mortar)), 0, size, repeats=True)


def speckle(dice: Dice, grain: float, ground: Colour, ink: Colour) -> Texture:
    shares = dice.rng.random((_TILE, _TILE)) ** dice.pick(1, 4, 12)
    return _laid(_blend(shares, (ground, ink)), 0, grain * _TILE, repeats=True)


def wood(dice: Dice, direction: complex, colour: Colour) -> Texture:
    tile = _blend(dice.rng.random((_TILE, 4)) ** 2, (colour, darker(colour, 0.2)))
    return Texture(tile, [0, 240 * direction, 40j * direction], repeats=True)


def _blend(shares: NDArray[np.float64] | NDArray[np.bool_], stops: tuple[Colour, ...]) -> Pixels:
    places = np.linspace(0, 1, len(stops))
    return np.dstack([np.interp(shares, places, channel) for channel in zip(*stops, strict=True)]).astype(
        np.uint8
    )


def _laid(tile: Pixels, origin: complex, across: complex, *, repeats: bool = False) -> Texture:
    return Texture(tile, [origin, origin + across, origin + 1j * across], repeats)
