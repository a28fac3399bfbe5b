"""Results built directly, so that these tests don't depend on a fitted model."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from nutsbolts.physics import Figure, Parse, Problem, Result
from nutsbolts.physics.answering.result import PartResult
from nutsbolts.physics.language.statements import Quantity, parse_statement
from nutsbolts.physics.mechanics.solution import Solution, Step

TEXT = "A 2.0 kg sled starts from rest under 6.0 N. (a) Find its acceleration. (b) Find its final speed."


@pytest.fixture
def sled():
    """Part (a) is answered, and (b) is not."""
    mass, rest, force, asked = map(
        parse_statement,
        ["mass(sled, 2 kg)", "from_rest(sled)", "net_force(sled, 6 N)", "a: acceleration(sled, ?)"],
    )
    step = Step("Newton's second law", "F_net = m·a", "6 = 2·a", "a = 3 m/s^2")
    solution = Solution(asked, Quantity(3.0, "m/s^2"), (mass, rest, force), (step,), ("No drag",))
    return Result(
        problem=Problem(TEXT, id="q1"),
        text=TEXT,
        choices=(),
        parts=(
            PartResult("a", solution, "", 0.9991, ""),
            PartResult("b", None, "", 0.31, "it needs the time"),
        ),
        statements={mass: 0.96, rest: 0.9, force: 0.4, asked: 0.8},
        spans={force: (37, 42), mass: (2, 8)},
        figures={},
        from_figures={},
        warnings=(),
    )


@pytest.fixture
def answering(sled):
    """Makes a one-part result, with these changes to the sled's solution."""

    def one_part(choice="", **changes):
        part = PartResult("", replace(sled.parts[0].solution, **changes), choice, 0.9, "")
        return replace(sled, parts=(part,), choices=(("A", "2 m/s^2"), ("B", "3 m/s^2")) if choice else ())

    return one_part


@pytest.fixture
def with_figure(sled):
    blank = Parse(Figure(np.full((120, 160, 3), 255, np.uint8)), None)
    return replace(
        sled, figures={Path("sled.png"): blank}, from_figures={parse_statement("depicts(b1, sled)"): 0.7}
    )
