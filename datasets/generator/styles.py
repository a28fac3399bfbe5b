"""Families of drawing styles. Each is a function that varies a plain black-and-white style."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from nutsbolts.datasets.generator.dice import Dice
from nutsbolts.datasets.generator.paints import WHITE, Colour, colours, darker, grey, lighter

_PASTELS = colours("6cb8b8 d9a3d3 f2915f 9dbdd0 b565b0 a8d5cf 5a9bb8 c9c9c9 d8b98c b0b060 c5c8e6 3f67a8")
_BRIGHTS = colours("d9363e 2b6cb0 f2b632 3f9b57 7a4ea3 e8772e 30343c 8a5a36 e9e9ee 6fb7dd e9a0b0")
_GREYS = colours("ffffff dddddd bbbbbb 888888 444444")
_HEADS = ("filled", "notched", "open")
_GROUNDS = ("hatched", "bare", "slab", "faded", "boxed", "striped", "speckled", "bricks")


@dataclass(frozen=True)
class Style:
    """Lengths are in sketch units, of which a figure is about 400 wide."""

    ink: Colour
    em: float
    line: float
    stem: float
    head: str
    head_length: float
    head_spread: float
    dash: tuple[float, float]
    ground: str
    rope: str
    rope_width: float
    rope_colour: Colour
    serif: bool | None
    accents: bool
    numeric: float
    """How often a label gives a number."""
    margin: float
    wear: float
    """How likely the page is to be a worn scan."""
    paper: Colour = WHITE
    earth: Colour = WHITE
    metal: Colour = WHITE
    fills: tuple[Colour, ...] = (WHITE,)
    art: tuple[Colour, ...] = _GREYS
    vectors: Mapping[str, Colour] = field(default_factory=dict)
    finish: str = "flat"
    outlined: bool = True
    """Whether shapes are outlined in ink, rather than in a shade of their own colour."""
    hooks: bool = False
    coloured_labels: bool = False
    skew: float = 0.0


def _plain(dice: Dice) -> Style:
    ink, line = grey(dice.between(0, 45)), dice.between(1.0, 2.2)
    dash = dice.between(4, 10)
    return Style(
        ink=ink,
        em=dice.between(15, 26),
        line=line,
        stem=line * dice.between(1, 1.7),
        head=dice.pick(*_HEADS),
        head_length=dice.between(9, 17),
        head_spread=dice.between(0.24, 0.48),
        dash=(dash, dash * dice.between(0.45, 0.9)) if dice.chance(0.8) else (line * 1.2, line * 2.2),
        ground="hatched",
        rope="plain",
        rope_width=line * dice.between(0.9, 1.3),
        rope_colour=ink,
        serif=None,
        accents=dice.chance(0.3),
        numeric=dice.pick(0.0, 0.15, 0.5, 0.9),
        margin=dice.between(0.1, 1.3),
        wear=0.25,
    )


def _vectors(codes: str) -> dict[str, Colour]:
    kinds = ("force", "velocity", "acceleration", "displacement", "momentum")
    return dict(zip(kinds, colours(codes), strict=True))


def _openstax(dice: Dice) -> Style:
    stem = dice.between(2.2, 4.4)
    return replace(
        _plain(dice),
        line=dice.between(0.9, 1.6),
        stem=stem,
        head=dice.pick("filled", "filled", "notched"),
        head_length=stem * dice.between(3, 4) + 4,
        head_spread=dice.between(0.26, 0.38),
        dash=(dice.between(6, 9), dice.between(3.5, 5)),
        ground=dice.pick("slab", "slab", "slab", "faded", "faded", "bare"),
        earth=dice.pick(*colours("fde7be fde7be fde7be fbe3b8 d9b98f c8c8c8 c5dde8")),
        metal=grey(dice.between(135, 200)),
        fills=_PASTELS,
        art=_BRIGHTS,
        vectors=_vectors(dice.pick("d6393c", "d6393c", "cf2f33", "e4084e") + " 7fb030 8a4fa3 1c4587 7fb030"),
        finish=dice.pick("bevelled", "bevelled", "shaded", "flat"),
        outlined=False,
        rope=dice.pick("plain", "plain", "plain", "plain", "cord", "twisted"),
        rope_width=dice.between(1.4, 2.8),
        rope_colour=dice.pick(*colours("555555 444444 333333 777777 c9a46a e8772e 3b8f9b")),
        serif=False,
        accents=dice.chance(0.7),
        hooks=dice.chance(0.65),
        margin=dice.between(0.05, 0.3),
        wear=0.0,
    )


def _textbook(dice: Dice) -> Style:
    return replace(
        _plain(dice),
        line=dice.between(0.8, 1.4),
        stem=dice.between(2.2, 5),
        head=dice.pick("filled", "notched", "outlined"),
        head_length=dice.between(12, 19),
        ground=dice.pick("faded", "faded", "slab", "speckled", "boxed", "bricks"),
        earth=dice.pick(*colours("d9c3a0 c7b299 b9c7cf d8d2c4 e3c78f a9c08f c79a72")),
        metal=dice.pick(*colours("b8c4cc c9c9c9 9fb6c9 d6c08a")),
        fills=colours("8fc1e3 f0c987 9ccf9c e8a798 c3b1d9 d9d9a0 cc9a66 7fb8b0 e06a55"),
        art=_BRIGHTS,
        vectors=_vectors(dice.pick("2a6ebb", "1f9a58", "d42a2a", "222222") + " d6338a e8862a 333333 5a3fa0"),
        finish=dice.pick("shaded", "shaded", "flat", "solid"),
        rope=dice.pick("plain", "cord", "twisted"),
        rope_width=dice.between(1.5, 2.8),
        rope_colour=dice.pick(*colours("a07840 c9a46a 333333 8a6a4a")),
        serif=True,
        accents=dice.chance(0.7),
        hooks=dice.chance(0.2),
        wear=0.15,
    )


def _exam_scan(dice: Dice) -> Style:
    return replace(
        _plain(dice),
        ground=dice.pick("hatched", "hatched", "hatched", "hatched", "striped", "bare", "speckled"),
        fills=(WHITE,) if dice.chance(0.7) else _GREYS[:3],
        finish=dice.pick("flat", "flat", "flat", "flat", "patterned"),
        art=_GREYS[:2],
        serif=dice.chance(0.8),
        accents=dice.chance(0.1),
        wear=0.75,
        skew=dice.between(-1.2, 1.2) * dice.chance(0.4),
    )


def _line_art(dice: Dice) -> Style:
    paper = dice.pick(WHITE, WHITE, grey(dice.between(215, 240)))
    return replace(
        _plain(dice),
        paper=paper,
        line=dice.between(0.9, 1.6),
        ground=dice.pick("hatched", "hatched", "bare", "faded", "slab"),
        earth=dice.pick(paper, grey(200), grey(170)),
        metal=dice.pick(paper, grey(160)),
        fills=dice.pick((paper,), _GREYS[1:4]),
        finish=dice.pick("flat", "shaded"),
        rope=dice.pick("plain", "twisted"),
        rope_colour=dice.pick(*colours("202020 8a6f5a 777777")),
        hooks=dice.chance(0.2),
        wear=0.1,
    )


def _lecture_notes(dice: Dice) -> Style:
    line = dice.between(2, 4.2)
    return replace(
        _plain(dice),
        em=dice.between(22, 38),
        line=line,
        stem=line * dice.between(1, 1.5),
        head="filled",
        head_length=line * 3 + 7,
        head_spread=dice.between(0.4, 0.52),
        dash=dice.pick((line * 4, line * 3), (line, line * 1.3)),
        ground=dice.pick("boxed", "boxed", "slab"),
        earth=grey(dice.between(105, 190)),
        metal=grey(205),
        fills=(grey(208), grey(208), grey(dice.between(0, 230))),
        rope_width=line,
        serif=True,
        accents=True,
        numeric=0.05,
        wear=0.0,
    )


def _medley(dice: Dice) -> Style:
    """Every habit chosen apart from the others, so that none can be relied on."""
    return replace(
        dice.pick(_openstax, _textbook, _exam_scan, _line_art)(dice),
        head=dice.pick(*_HEADS, "outlined"),
        stem=dice.between(1.2, 4),
        ground=dice.pick(*_GROUNDS),
        earth=lighter(dice.pick(*_BRIGHTS), dice.between(0.3, 0.8)),
        fills=dice.pick(_PASTELS, _BRIGHTS, _GREYS),
        vectors=dict(zip(("force", "velocity", "acceleration"), dice.shuffled(_BRIGHTS[:8]), strict=False)),
        outlined=dice.chance(0.6),
        coloured_labels=dice.chance(0.4),
        paper=dice.pick(WHITE, lighter(dice.pick(*_BRIGHTS), 0.88)),
        serif=None,
    )


def _ballpoint(dice: Dice) -> Style:
    ink, paper = dice.pick(*colours("1c2f8c 23408e 3a2a7a")), dice.pick(*colours("fdf8e4 f4f7fb"))
    return replace(
        _plain(dice),
        ink=ink,
        rope_colour=ink,
        paper=paper,
        earth=paper,
        metal=paper,
        fills=(paper,),
        art=(paper,),
        head="open",
        skew=dice.between(-2.5, 2.5),
        wear=0.5,
    )


def _slides(dice: Dice) -> Style:
    accent = dice.pick(*colours("4472c4 ed7d31 70ad47"))
    return replace(
        _lecture_notes(dice),
        ink=darker(accent, 0.65),
        em=dice.between(19, 28),
        earth=lighter(accent, 0.4),
        fills=colours("5b9bd5 ffc000 ed7d31 70ad47"),
        art=_BRIGHTS,
        vectors=_vectors("c00000 0070c0 00a050 7030a0 0070c0"),
        coloured_labels=True,
        serif=False,
        numeric=0.6,
    )


FAMILIES: dict[str, Callable[[Dice], Style]] = {
    "openstax": _openstax,
    "exam_scan": _exam_scan,
    "textbook": _textbook,
    "line_art": _line_art,
    "lecture_notes": _lecture_notes,
    "medley": _medley,
    "ballpoint": _ballpoint,
    "slides": _slides,
}
_TRAINING = {"openstax": 38, "exam_scan": 24, "textbook": 13, "line_art": 9, "lecture_notes": 6, "medley": 10}
_HELD_OUT = {"ballpoint": 8, "slides": 8}
SHARES = {"training": _TRAINING, "held_out": _HELD_OUT, "all": _TRAINING | _HELD_OUT}
"""How often each family is drawn, in each set of styles."""
