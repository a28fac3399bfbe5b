"""The font families that labels are set in, and their glyphs."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.ft2font import FT2Font
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

_BUNDLED = Path(matplotlib.get_data_path(), "fonts", "ttf")
_SYSTEM = (Path("/usr/share/fonts"), Path("/usr/local/share/fonts"), Path("/usr/share/texmf/fonts"))


@dataclass(frozen=True)
class Family:
    """The file stems of a family's regular, italic, bold and bold italic fonts, and how common it is."""

    stems: tuple[str, ...]
    serif: bool
    weight: float = 1.0


@dataclass(frozen=True)
class Glyph:
    """A character's ink, whose top left lies at `left`, `top` from the pen on the baseline."""

    ink: NDArray[np.uint8]
    left: int
    top: int
    advance: float


def _family(prefix: str, endings: str, *, serif: bool, weight: float = 1.0) -> Family:
    return Family(tuple(prefix + ending for ending in endings.split(",")), serif, weight)


_NAMED = "-Regular,-Italic,-Bold,-BoldItalic"
STIX = _family("STIXGeneral", ",Italic,Bol,BolIta", serif=True, weight=3)
DEJAVU = _family("DejaVuSans", ",-Oblique,-Bold,-BoldOblique", serif=False, weight=2)
_FAMILIES = (
    STIX,
    DEJAVU,
    _family("DejaVuSerif", ",-Italic,-Bold,-BoldItalic", serif=True, weight=0.5),
    _family("DejaVuSansCondensed", ",-Oblique,-Bold,-BoldOblique", serif=False),
    _family("LiberationSans", _NAMED, serif=False, weight=6),
    _family("LiberationSansNarrow", _NAMED, serif=False),
    _family("LiberationSerif", _NAMED, serif=True, weight=3),
    _family("Carlito", _NAMED, serif=False, weight=2),
    _family("Caladea", _NAMED, serif=True),
    _family("FreeSans", ",Oblique,Bold,BoldOblique", serif=False, weight=2),
    _family("FreeSerif", ",Italic,Bold,BoldItalic", serif=True, weight=2),
    _family("cmun", "rm,ti,bx,bi", serif=True, weight=3),
    _family("cm", "unrm,mi10,unbx,unbi", serif=True, weight=2),
    _family("cmun", "ss,si,sx,so", serif=False),
    _family("cmunb", "mr,mo,sr,so", serif=False, weight=0.5),
    _family("texgyreheros", _NAMED.lower(), serif=False, weight=2),
    _family("texgyreadventor", _NAMED.lower(), serif=False, weight=0.5),
    _family("texgyretermes", _NAMED.lower(), serif=True),
    _family("texgyrepagella", _NAMED.lower(), serif=True),
    _family("texgyreschola", _NAMED.lower(), serif=True, weight=2),
    _family("texgyrebonum", _NAMED.lower(), serif=True, weight=0.5),
)


@cache
def families(*, system_fonts: bool) -> tuple[Family, ...]:
    """Those that matplotlib bundles, and with `system_fonts` those installed as well."""
    files = _files(_BUNDLED).keys() | (_files(*_SYSTEM).keys() if system_fonts else set())
    return tuple(family for family in _FAMILIES if files.issuperset(family.stems))


@cache
def glyph(character: str, family: Family, size: int, *, italic: bool = False, bold: bool = False) -> Glyph:
    """A character in a family, or in a bundled family where that one lacks it."""
    spares = (STIX, DEJAVU) if family.serif else (DEJAVU, STIX)
    stems = [each.stems[style] for style in (italic + 2 * bold, 0) for each in (family, *spares)]
    stem = next((stem for stem in stems if ord(character) in _characters(stem)), None)
    if stem is None:
        raise ValueError(f"no font has the character {character!r}")
    font = _font(stem, size)
    left, top, right, bottom = map(int, font.getbbox(character, anchor="ls"))
    image = Image.new("L", (max(1, right - left), max(1, bottom - top)))
    ImageDraw.Draw(image).text((-left, -top), character, fill=255, font=font, anchor="ls")
    return Glyph(np.array(image), left, top, font.getlength(character))


@cache
def _files(*folders: Path) -> dict[str, Path]:
    return {path.stem: path for folder in folders for path in sorted(folder.rglob("*.[ot]tf"))}


def _path(stem: str) -> str:
    return str(_files(_BUNDLED).get(stem) or _files(*_SYSTEM)[stem])


@cache
def _characters(stem: str) -> frozenset[int]:
    return frozenset(FT2Font(_path(stem)).get_charmap())


@cache
def _font(stem: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_path(stem), size, layout_engine=ImageFont.Layout.BASIC)
