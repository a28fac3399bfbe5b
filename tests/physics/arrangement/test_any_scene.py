"""Whatever the parser and the reader get wrong, the result is an answer or Unsolved."""

import math
import random
from contextlib import suppress
from dataclasses import replace

import pytest

from nutsbolts.datasets.generator import generate
from nutsbolts.physics.arrangement.solving import consequences, solve_arrangement
from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.statements import Quantity, Statement, Symbol, Unknown
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.reconcile import reconcile
from nutsbolts.physics.scene import Literal

MEASURED = """
    acceleration applied_force contact_force distance energy_lost far_support force_angle kinetic_coefficient
    length lever_arm mass moment_of_inertia net_force net_work normal_force pivot_force resistance rope_angle
    slope span speed spring_constant static_coefficient stretch tension torque weight work
"""
FACTS = (
    "frictionless",
    "constant_velocity",
    "about_to_slip",
    "uphill",
    "from_rest",
    "balanced",
    "equal_masses",
)
BODIES = "block", "block_1", "block_2", "beam", "pulley"
WORDS = "0 kg", "0°", "90°", "1e+99 N", "1.2.3 m", "9" * 400 + " kg", "0m", "L/4", "", "{}", "5 N/m", "m", "F"


def damaged(scene, rng):
    """With some literals lost, some said of the wrong elements, and some labels misread."""

    def wrong(argument):
        if rng.random() > 0.1:
            return argument
        return rng.choice(WORDS if isinstance(argument, str) else scene.elements)

    kept = [literal for literal in scene.literals if rng.random() > 0.05]
    return replace(scene, literals=tuple(Literal(x.predicate, tuple(map(wrong, x.arguments))) for x in kept))


def statement(rng, asked=False):
    measure = MEASURES[rng.choice(MEASURED.split())]
    amount = rng.choice([Symbol("m"), *(Quantity(size, measure.unit) for size in (0, -1, 0.3, 0.5, 2))])
    state = ["initial"] * measure.changes
    return Statement(measure.name, (rng.choice(BODIES), *state, Unknown() if asked else amount))


def try_questions(scene, rng):
    text = [statement(rng) for _ in range(rng.randrange(3))]
    text += [Statement(rng.choice(FACTS), (rng.choice(BODIES),))] * rng.randrange(2)
    symbols = rng.choice([{}, {"m": Quantity(2, "kg")}, {"θ": Quantity(30, "degree"), "F": Quantity(9, "N")}])
    both = reconcile(scene, text, symbols)
    assert all(0 <= sure <= 1 for sure in both.statements.values())
    assert all(math.isfinite(amount.value) for amount in both.unread)
    consequences(both, rng.choice(["", "left", "up"]))
    for _ in range(8):
        with suppress(Unsolved):
            moves = rng.choice(["", "right", "down"])
            solution = solve_arrangement(both, statement(rng, asked=True), rng.choice(["", "T_1"]), moves)
            assert math.isfinite(solution.quantity.value)


@pytest.mark.parametrize("seed", range(20))
def test_nothing_but_unsolved_is_raised(seed):
    scene, rng = generate(seed, damage=False).scene, random.Random(seed)
    try_questions(scene, rng)
    try_questions(damaged(scene, rng), rng)
