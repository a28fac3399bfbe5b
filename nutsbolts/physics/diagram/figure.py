"""A figure as the approximators see it, and reading one from an image file."""

import hashlib
import math
from collections.abc import Callable
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

T = TypeVar("T")
Pixels = NDArray[np.uint8]

SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".gif", ".bmp")
MAX_PIXELS = 40_000_000
WORKING_DIAGONAL = 800
_BLUR_SIGMA = 0.6
_DARK_PAPER = 80  # grey level
_PAPER_SPREAD = 10  # levels on either side
_LOST_ON_WHITE, _LOST_ON_BLACK = 220, 140  # Levels: all channels are above the one, or below the other.
_WHITE_INK = 200  # How many times more pixels white paper must hide than black would.


class Figure:
    """An image resampled to one diagonal, so that a length in pixels means the same in every figure.

    Approximators read `rgb`, `gray` and `ink`, and give their candidates in those pixels. `scale` is
    working pixels per pixel of `original`. Light ink on a plain dark background is turned to dark on light.
    """

    def __init__(self, original: Pixels) -> None:
        self.original = _on_light_paper(original)
        self.scale = WORKING_DIAGONAL / math.hypot(*original.shape[:2])
        self.rgb = resample(self.original, self.scale)
        self.height, self.width = self.rgb.shape[:2]
        self._derived: dict[Callable[..., Any], Any] = {}

    @cached_property
    def gray(self) -> Pixels:
        return cast(Pixels, cv2.cvtColor(self.rgb, cv2.COLOR_RGB2GRAY))

    @cached_property
    def ink(self) -> Pixels:
        """255 where the figure is dark, after a weak blur and Otsu's threshold; else 0."""
        blurred = cv2.GaussianBlur(self.gray, (0, 0), _BLUR_SIGMA)
        return cast(Pixels, cv2.threshold(blurred, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1])

    @cached_property
    def digest(self) -> str:
        """Identifies the picture, whatever its file is called."""
        return hashlib.sha256(self.original.tobytes()).hexdigest()[:16]


def per_figure(derive: Callable[[Figure], T]) -> Callable[[Figure], T]:
    """Compute a function of a figure once, for all the approximators that share it."""

    @wraps(derive)
    def remembered(figure: Figure) -> T:
        if derive not in figure._derived:
            figure._derived[derive] = derive(figure)
        return cast(T, figure._derived[derive])

    return remembered


def resample(image: Pixels, scale: float) -> Pixels:
    size = [max(1, round(side * scale)) for side in image.shape[1::-1]]
    return cast(
        Pixels, cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    )


def _on_light_paper(image: Pixels) -> Pixels:
    """Where most of an image is one dark tone, its lightness is inverted and its hues are kept."""
    gray = np.asarray(cv2.cvtColor(image[::4, ::4], cv2.COLOR_RGB2GRAY), np.float32)
    paper = np.median(gray)
    if paper > _DARK_PAPER or np.median(abs(gray - paper)) > _PAPER_SPREAD:
        return image
    return cast(Pixels, 255 - image.max(2, keepdims=True) + (image - image.min(2, keepdims=True)))


def read_image(path: str | Path) -> Pixels:
    """The RGB pixels of an image as displayed, on paper. Raises ValueError, naming the file, if it can't."""
    try:
        with Image.open(path) as stored:
            if stored.width * stored.height > MAX_PIXELS:
                raise ValueError(
                    f"{stored.width} x {stored.height} is over {MAX_PIXELS:,} pixels; scale it down"
                )
            image = ImageOps.exif_transpose(stored)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError(f"{path}: cannot be read as an image: {error}") from error
    if image.mode.startswith(("I", "F")):
        image = _eight_bit(image)
    ink = image.convert("RGBA")
    paper = Image.new("RGBA", image.size, "black" if _is_white_ink(ink) else "white")
    return np.array(Image.alpha_composite(paper, ink).convert("RGB"))


def _is_white_ink(image: Image.Image) -> bool:
    """Whether it is mostly transparent, and drawn for a dark page."""
    drawn = np.asarray(image.getchannel("A")) > 127
    if drawn.mean() >= 0.5:
        return False
    colours = np.asarray(image)[drawn, :3]
    light, dark = colours.min(1) > _LOST_ON_WHITE, colours.max(1) < _LOST_ON_BLACK
    return bool(light.sum() > max(_WHITE_INK * dark.sum(), len(colours) / 10))


def _eight_bit(image: Image.Image) -> Image.Image:
    """White is the top of the bits in use: scanners store 12 in 16, and floats run to 1 or to 255."""
    levels = np.nan_to_num(np.asarray(image, np.float32), posinf=0).clip(0)
    white = 2 ** max(1, round(float(levels.max())).bit_length()) - 1
    return Image.fromarray((levels * (255 / white)).round().clip(0, 255).astype(np.uint8))


def read_figure(path: str | Path) -> Figure:
    return Figure(read_image(path))


def load_figure(source: str | Path | Pixels | Figure) -> Figure:
    """A figure from an image file, or from RGB pixels."""
    if isinstance(source, np.ndarray):
        if source.dtype != np.uint8 or source.ndim != 3 or source.shape[2] != 3 or not source.size:
            raise ValueError(f"pixels must be uint8, height x width x 3, not {source.dtype} {source.shape}")
        return Figure(np.ascontiguousarray(source))
    if isinstance(source, Image.Image | bytes):
        raise TypeError("give an image's path, or its pixels, such as numpy.array(image.convert('RGB'))")
    return source if isinstance(source, Figure) else read_figure(source)
