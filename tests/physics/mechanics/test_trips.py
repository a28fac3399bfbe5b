"""Trips, from their words to their totals."""

import pytest

from nutsbolts.physics.language.statements import parse_statement
from nutsbolts.physics.mechanics.lawbook import standard_laws
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.mechanics.trips import solve_trip
from nutsbolts.physics.problem import Problem
from nutsbolts.physics.text.legs import legs_of
from nutsbolts.physics.text.passage import Passage

OUT_AND_BACK = "A courier cycles 900 m east in 100 s and then 300 m west in 50 s."
TRAM = (
    "A tram accelerates from rest at 2 m/s^2 for 5 s, then keeps a constant speed for 20 s, "
    "and finally brakes to a stop in 4 s."
)


def total(text, measure, directed=False):
    passage = Passage(Problem(text))
    legs = legs_of(passage, len(passage.plain))
    return solve_trip(legs, parse_statement(f"{measure}(trip, ?)"), directed, standard_laws())


@pytest.mark.parametrize(
    ("text", "measure", "directed", "value"),
    [
        (OUT_AND_BACK, "average_speed", False, 8),
        (OUT_AND_BACK, "average_speed", True, 4),
        (OUT_AND_BACK, "time", False, 150),
        (TRAM, "total_distance", False, 25 + 200 + 20),
        ("A mule plods 30 m north, then 50 m east, then 10 m west.", "displacement", False, 50),
        ("A tug goes 600 m at 3 m/s and returns at 6 m/s.", "average_speed", False, 4),
        ("A fox runs 80 m in 10 s, then rests for 20 s, then runs 40 m in 10 s.", "average_speed", False, 3),
        ("A cart accelerates from rest to 6 m/s in 4 s. It then slows to rest at 3 m/s^2.", "time", False, 6),
    ],
)
def test_the_legs_add_up(text, measure, directed, value):
    assert total(text, measure, directed).quantity.si == pytest.approx(value)


def test_a_step_names_its_leg():
    laws = [step.law for step in total(TRAM, "total_distance").steps]
    assert "Constant speed, on leg 2" in laws and laws[-1] == "The distances add"


@pytest.mark.parametrize(
    "text",
    [
        "A courier cycles 900 m in 100 s.",
        "A courier cycles 900 m in 100 s and then 300 m.",
        "A courier cycles 900 m in 100 s and then 300 m at 40° to that in 50 s.",
        "A courier cycles half of the way at 4 m/s and then the other half at 6 m/s.",
        "A flare climbs 90 m in 3 s and then falls for 2 s.",
    ],
)
def test_what_is_no_whole_trip_is_refused(text):
    with pytest.raises(Unsolved):
        total(text, "average_speed", directed=True)
