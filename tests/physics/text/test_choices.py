import math

import pytest

from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.text.choices import (
    choices_in,
    option_dimension,
    option_with_expression,
    option_with_factor,
    option_with_value,
)


def options(texts):
    return tuple(zip("abcdefgh", texts.split("|"), strict=False))


@pytest.mark.parametrize(
    ("stem", "typed"),
    [
        ("How far does it go?", "(A) 2 m (B) 4 m (C) 6 m (D) 8 m"),
        ("How far does it go?", "(a) 2 m (b) 4 m (c) 6 m (d) 8 m"),
        ("How far does it go? (Take g = 10 m/s^2.)", "a) 2 m b) 4 m c) 6 m d) 8 m"),
        ("How far does block A. go?", "A. 2 m B. 4 m C. 6 m D. 8 m"),
        ("A ball rolls from A to B. How far is that?", "A 2 m B 4 m C 6 m D 8 m"),
        ("The distance is most nearly", "(a) 2 m, (b) 4 m, (c) 6 m, (d) 8 m."),
        ("Is the distance", "(a) 2 m, (b) 4 m, (c) 6 m, or (d) 8 m?"),
        ("Find the distance.", "(A) 2 m (B) 4 m (C) 6 m (D) 8 m"),
    ],
)
def test_typed_options_are_split_from_the_stem(stem, typed):
    assert choices_in(f"{stem} {typed}") == (stem, options("2 m|4 m|6 m|8 m"))


@pytest.mark.parametrize(
    "text",
    [
        "A ball falls. (a) How far? (b) How fast? (c) How long?",
        "A ball falls. (A) Find its speed. (B) Find its height. (C) Find the time.",
        "Find its speed at (a) 1 s, (b) 2 s, (c) 3 s.",
        "What is the force if the angle is (a) 10°, (b) 20°, and (c) 30°?",
        "What is the momentum in each case? (a) 2 kg at 3 m/s (b) 1 kg at 2 m/s (c) 4 kg at rest",
        "Which is faster? A car goes from B to C and then to D in an hour.",
        "",
    ],
)
def test_parts_are_not_options(text):
    assert choices_in(text) == (text, ())


@pytest.mark.parametrize(
    ("texts", "value", "unit", "letter"),
    [
        ("10 N|20 N to the left|30 N", -19.6, "N", "b"),
        ("19.6 N|20.0 N", 19.6, "N", "a"),
        ("20 N left|20 N right", 20, "N", None),
        ("zero|2 J", 0, "J", "a"),
        ("about 3 m|about 30 m", 3.2, "m", "a"),
        ("1 m|2 m|3 m", 1.4, "m", None),
        ("0.25|0.50", 0.49, "", "b"),
        ("25%|50%", 0.25, "", "a"),
        ("36 km/h|10 km/h|10 m", 10, "m/s", "a"),
        (r"$2.0 \times 10^{3} \mathrm{~J}$|$2.0 \mathrm{~J}$", 2000, "J", "a"),
        ("10√3 N|10 N|π N", 17.32, "N", "a"),
        ("g/3|2g|g", 19.6, "m/s^2", "b"),
        ("2 g|20 g", 0.02, "kg", "b"),
        ("30°|60°", math.pi / 3, "rad", "b"),
        ("5 N at 37°|7 N at 37°", 5, "N", "a"),
        ("more than 5 N|2 N", 5, "N", None),
        ("5 J, 2 J|3 J, 1 J", 5, "J", None),
    ],
)
def test_a_value_picks_its_option(texts, value, unit, letter):
    assert option_with_value(options(texts), value, dimension(unit)) == letter


def test_a_sign_counts_only_if_asked():
    choices = options("-27 J|zero|+27 J")
    assert option_with_value(choices, -27, dimension("J")) is None
    assert option_with_value(choices, -27, dimension("J"), signed=True) == "a"


def test_the_dimension_is_that_of_most_options():
    assert option_dimension(options("400 J|12.6 m/s|1 kJ|zero")) == dimension("J")
    assert option_dimension(options("2|4|8")) is None
    assert option_dimension(options("It rises.|It falls.")) is None


@pytest.mark.parametrize(
    ("texts", "value", "letter"),
    [
        ("√(gh)|v = √(2gh)|2gh|none of these", math.sqrt(2 * 9.8 * 1.7), "b"),
        ("mg/2 upward|mg upward|Mg", 3.1 * 9.8, "b"),
        ("0.71h|0.5h", 1.7 / math.sqrt(2), "a"),
        ("zero|mg", 0, "a"),
        ("mgh|hgm", 3.1 * 9.8 * 1.7, None),
    ],
)
def test_an_expression_picks_its_option(texts, value, letter):
    assert option_with_expression(options(texts), value, {"g": 9.8, "h": 1.7, "m": 3.1}) == letter


@pytest.mark.parametrize(
    ("text", "factor"),
    [
        ("It doubles.", 2),
        ("is halved", 0.5),
        ("quadrupled", 4),
        ("four times as great", 4),
        ("four times smaller", 0.25),
        ("one-fourth as large", 0.25),
        ("It is reduced to one third of its value.", 1 / 3),
        ("increases by a factor of √2", math.sqrt(2)),
        ("decreases by a factor of 4", 0.25),
        ("decreases by a factor of the square root of two", math.sqrt(0.5)),
        ("increases by 50%", 1.5),
        ("falls to 25%", 0.25),
        ("stays the same", 1),
        ("It does not change.", 1),
        ("2v", 2),
        ("v", 1),
        ("T/√2", math.sqrt(0.5)),
        ("1:4", 0.25),
        ("1/9", 1 / 9),
        ("It increases, because the two masses add.", 3),
        ("decreases", 0.9),
    ],
)
def test_a_factor_picks_its_option(text, factor):
    assert option_with_factor(options(f"It is seven times as great.|{text}|cannot be told"), factor) == "b"


def test_a_factor_that_no_option_states_picks_none():
    assert option_with_factor(options("doubles|is halved|stays the same"), 4) is None
    assert option_with_factor(options("2 m|4 m"), 2) is None
    assert option_with_factor(options("increases and then decreases|decreases"), 2) is None
