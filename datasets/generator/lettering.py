"""Sets a label as textbooks do: slanted or bold variables, upright units, scripts and accents."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from nutsbolts.datasets.generator.fonts import Family, Glyph, families, glyph

Mask = NDArray[np.uint8]

_EM = 48  # labels are set at this size, then scaled
_SCRIPT_EMS = (30, 34, 38)
_RISE = 0.38  # of a superscript, in ems
_FAINT = 40  # ink fainter than this does not count towards a mask's extent
_UNIT = r"(?:kg|km|cm|mm|kN|lb|ft|in|rad|rev|rpm|min|Hz|Pa|kJ|[NJWmgsh])"
_TOKEN = re.compile(
    r"_(?P<sub>\d+(?:,?[xyzif])?|[a-z]+(?:,[a-z]+)?|[A-Z]+[xy]?|.)"
    r"|\^(?P<sup>-?\d+|.)"
    rf"|(?P<unit>(?<=\d ){_UNIT}(?:[/·]{_UNIT})*(?![a-z]))"
    r"|(?P<word>sin|cos|tan|(?!mg)[A-Za-z][a-z]{2,}(?:-[a-z]+)?|[A-Z]{3,}|\b(?:of|on|by|to|at|is|in|CM|CG)\b)"
    r"|(?P<hat>(?<=[\d)])[ijk]\b)"
    r"|(?P<factor>[mMμdk](?=(?:_.)?[gaNrx]))"
    r"|(?P<variable>[A-Za-zα-ωϕℓ])"
    r"|(?P<other>.)"
)


@dataclass(frozen=True)
class Typeface:
    """One figure's house style. Lengths are in ems; `accent` is "arrow", "harpoon", "bar" or ""."""

    family: Family
    greek: Family
    italic: bool = True
    italic_scripts: bool = False
    bold: bool = False
    bold_vectors: bool = True
    italic_vectors: bool = False
    accent: str = "arrow"
    accent_gap: float = 0.15
    accent_stroke: float = 0.05
    script_em: int = _SCRIPT_EMS[1]
    drop: float = 0.2
    tracking: float = 0.0


def random_typeface(
    rng: np.random.Generator, *, serif: bool | None = None, system_fonts: bool = False
) -> Typeface:
    """Without `system_fonts`, a seed gives the same typeface on every machine."""
    available = families(system_fonts=system_fonts)
    family = _pick(rng, [each for each in available if serif in (None, each.serif)])
    return Typeface(
        family=family,
        greek=family if rng.random() < 0.6 else _pick(rng, [each for each in available if each.serif]),
        italic=rng.random() < 0.75,
        italic_scripts=rng.random() < 0.4,
        bold=rng.random() < 0.08,
        bold_vectors=rng.random() < 0.7,
        italic_vectors=rng.random() < 0.4,
        accent=("arrow", "arrow", "arrow", "arrow", "harpoon", "bar", "", "")[rng.integers(8)],
        accent_gap=rng.uniform(0.1, 0.24),
        accent_stroke=rng.uniform(0.035, 0.075),
        script_em=_SCRIPT_EMS[rng.integers(len(_SCRIPT_EMS))],
        drop=rng.uniform(0.12, 0.32),
        tracking=rng.uniform(-0.02, 0.05),
    )


def letter(text: str, typeface: Typeface, size: float, *, vector: bool = False) -> Mask:
    """The ink of a label such as `F_net = 3.0×10^3 N`, cropped tight, at a font size in pixels.

    With `vector`, the first variable that is not a scalar factor, such as the m of mg, is set as a vector.
    """
    placed = list(_set(text, typeface, vector))
    if not placed:
        return np.zeros((1, 1), np.uint8)
    left, top = min(x for _, x, _ in placed), min(y for _, _, y in placed)
    right, bottom = max(x + ink.shape[1] for ink, x, _ in placed), max(y + len(ink) for ink, _, y in placed)
    page = np.zeros((bottom - top, right - left), np.uint8)
    for ink, x, y in placed:
        window = page[y - top :, x - left :][: ink.shape[0], : ink.shape[1]]
        np.maximum(window, ink, out=window)
    page = trim(page)
    shape = [max(1, round(side * size / _EM)) for side in page.shape[::-1]]
    return cast(
        Mask, cv2.resize(page, shape, interpolation=cv2.INTER_AREA if size < _EM else cv2.INTER_LINEAR)
    )


def trim(mask: Mask) -> Mask:
    """A mask without its empty margins."""
    x, y, width, height = cv2.boundingRect((mask > _FAINT).view(np.uint8))
    return mask[y : y + height, x : x + width] if width else mask


def _pick(rng: np.random.Generator, options: list[Family]) -> Family:
    ends = np.cumsum([family.weight for family in options])
    return options[int(np.searchsorted(ends, rng.uniform(0, ends[-1])))]


def _set(text: str, face: Typeface, vector: bool) -> Iterator[tuple[Mask, int, int]]:
    """Each piece of ink, and where its top left goes."""
    pen = 0.0
    for token in _TOKEN.finditer(text.replace("×", " × ") if face.italic else text):
        role = token.lastgroup or "other"
        em = face.script_em if role in ("sub", "sup") else _EM
        baseline = round(_EM * {"sub": face.drop, "sup": -_RISE}.get(role, 0))
        italic = face.italic and (role in ("variable", "factor") or (role == "sub" and face.italic_scripts))
        bold, accent = face.bold, ""
        if role == "hat" or (role == "variable" and vector):
            italic, bold, vector = face.italic_vectors, bold or face.bold_vectors, False
            accent = "hat" if role == "hat" else face.accent
        for character in token[role]:
            if character == "-" and role != "word" and face.italic:
                character = "−"
            family = face.greek if "Α" <= character <= "ϕ" else face.family
            shape = glyph(character, family, em, italic=italic and character.isalpha(), bold=bold)
            if character != " ":
                yield shape.ink, round(pen) + shape.left, baseline + shape.top
            if accent:
                yield _accent(accent, shape, face, round(pen), italic)
            pen += shape.advance + face.tracking * em


def _accent(kind: str, under: Glyph, face: Typeface, pen: int, italic: bool) -> tuple[Mask, int, int]:
    width = round(0.3 * _EM if kind == "hat" else np.clip(under.advance, 0.45 * _EM, 0.7 * _EM))
    stroke = max(1, round(face.accent_stroke * _EM))
    barb = round(0.06 * _EM) + stroke
    shaft, head = (
        [(0, barb), (width, barb)],
        [(width - barb - 2, 0), (width, barb), (width - barb - 2, 2 * barb)],
    )
    lines = {
        "arrow": [shaft, head],
        "harpoon": [shaft, head[:2]],
        "bar": [shaft],
        "hat": [[(0, barb + 2), (width // 2, 0), (width, barb + 2)]],
    }[kind]
    ink = np.zeros((2 * (barb + stroke) + 1, width + 2 * stroke + 1), np.uint8)
    cv2.polylines(
        ink, [np.array(line) + stroke for line in lines], False, (255,), max(1, stroke - 1), cv2.LINE_AA
    )
    x = pen + round((under.advance - ink.shape[1]) / 2 + 0.12 * _EM * italic)
    return ink, x, under.top - round(face.accent_gap * _EM) - barb - stroke
