"""Nothing that reads text may raise, other than to refuse, or take long."""

import random
import time
from contextlib import suppress
from pathlib import Path

import pytest

from nutsbolts.physics.language.statements import parse_statement
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.text import choices
from nutsbolts.physics.text.asked_unit import asked_unit
from nutsbolts.physics.text.functions import solve_functions
from nutsbolts.physics.text.parts import split_parts
from nutsbolts.physics.text.plain import plain_text
from nutsbolts.physics.text.quantities import mentions
from nutsbolts.physics.text.vectors import solve_vectors

LENGTH = 20_000
SECONDS = 5
NOISE = (
    r"$|{|}|\frac|\sqrt{|\mathrm{|\|^|_|(|)|[|(a) |(b) |(A) |A |1|0|9.9|1e99|×10^99|,000|-|+|/| |. |, "
    r"|?|t|x|e^|m|kg "
    r"|m/s|°|î|ĵ|√|π|sin |x = |v = 3t|half |twenty |one |north |mass |What is the |speed |at rest |zero "
)
PIECES = NOISE.split("|")


def read(text):
    plain = plain_text(text)
    options = (("a", text), ("b", text[::-1]))
    assert all(0 <= found.start < found.end <= len(plain) for found in mentions(plain))
    asked_unit(plain)
    choices.choices_in(plain)
    choices.option_dimension(options)
    choices.option_with_value(options, 1.0, dimension("m"))
    choices.option_with_expression(options, 1.0, {"t": 2.0})
    choices.option_with_factor(options, 2.0)
    for solver in (solve_functions, solve_vectors):
        with suppress(Unsolved):
            solver(plain, split_parts(plain)[-1], [], parse_statement("other(body, ?)"))


def in_time(text):
    start = time.process_time()
    read(text)
    return time.process_time() - start < SECONDS


@pytest.mark.parametrize("seed", range(6))
def test_long_noise(seed):
    rng = random.Random(seed)
    pieces = rng.sample(PIECES, 3) if seed % 2 else PIECES
    assert in_time("".join(rng.choices(pieces, k=LENGTH))[:LENGTH])


@pytest.mark.parametrize("piece", ["(", "1", "$", "\\frac{", "(a) ", "x = t^2 ", "1 m north ", "3î+"])
def test_long_repeats(piece):
    assert in_time(f"It moves as x = 2t. What is the speed {piece * (LENGTH // len(piece))}?")


@pytest.mark.parametrize("name", ["functions", "vectors"])
def test_damaged_problems(name):
    rng = random.Random(0)
    for text in Path(__file__).with_name(f"problems_of_{name}.txt").read_text("utf-8").splitlines()[::2]:
        place = rng.randrange(len(text))
        assert in_time(text[:place] + rng.choice(PIECES) + text[place + rng.randrange(3) :])
