import random

import pytest

from nutsbolts.physics.language.predicates import (
    MEASURES,
    STATES,
    Fact,
    Measure,
    predicates,
    register_predicate,
)
from nutsbolts.physics.language.statements import Quantity, Statement, Symbol, Unknown, parse_statement
from nutsbolts.physics.language.units import dimension, size


def drawn(rng, predicate):
    unit = predicate.unit if isinstance(predicate, Measure) else rng.choice(["", "km/h", "kg*m^2"])
    number = rng.choice([0, 1, rng.uniform(-9, 9), rng.random() * 10.0 ** rng.randint(-30, 30)])
    options = {
        "amount": [Quantity(number, unit), Unknown(), Unknown(unit), Symbol("θ_1"), Symbol("m", number)],
        "state": STATES,
        "measure": list(MEASURES),
        "choice": getattr(predicate, "choices", ()),
        "text": ['a "b", (c)', "30°", "\\", ""],
    }
    arguments = tuple(
        rng.choice(options.get(kind, ["car", "block_2", "Ångström"])) for kind in predicate.types
    )
    return Statement(predicate.name, arguments, rng.choice(["", "a", "iv"]))


@pytest.mark.parametrize("seed", range(5))
def test_every_predicate_prints_and_parses_back(seed):
    rng = random.Random(seed)
    for predicate in predicates():
        statement = drawn(rng, predicate)
        assert parse_statement(str(statement)) == statement


def test_the_parts_of_a_statement():
    statement = parse_statement("b: speed(car, final, 72 km/h)")
    assert (statement.part, statement.body, statement.state) == ("b", "car", "final")
    assert statement.amount.si == pytest.approx(20)
    assert parse_statement("from_rest(car)").amount is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("mass car", "not of the form"),
        ("mas(car, 2 kg)", "did you mean mass"),
        ("speed(car, 2 m/s)", "speed takes"),
        ("speed(car, later, 2 m/s)", "not a state: initial, final, now"),
        ("mass(car, 2 m)", "in units like kg"),
        ("mass(car, ? s)", "in units like kg"),
        ("efficiency(car, 2 m)", "without a unit"),
        ("frequency(wheel, 2 rev/s)", "in units like Hz"),
        ("mass(car, 2 zorks)", "not a known unit"),
        ("mass(car, 2 (kg**9)**9)", "not a product of units"),
        ("mass(car, 2 kg**9**9**9)", "not a product of units"),
        ("other(car, 2 volt)", "not a unit of mechanics"),
        ("mass(car, 1e999 kg)", "not finite"),
        ("mass(car, m + 1)", "not a symbol"),
        ("mass(my car, 2 kg)", "not a name"),
        ("shape(car, cube)", "not a choice"),
        ("scaled(car, colour, 2)", "not a measure"),
    ],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_statement(text)


@pytest.mark.parametrize(
    ("unit", "si"), [("g", 1e-3), ("rev/min", 0.10472), ("lbf", 4.4482), ("percent", 0.01)]
)
def test_units_have_their_size(unit, si):
    assert size(unit) == pytest.approx(si, rel=1e-4)


def test_a_dimension_is_the_powers_of_length_mass_time_and_angle():
    assert dimension("N*m/rad") == (2, 1, -2, -1)


def test_a_predicate_cannot_be_registered_twice_or_with_an_unknown_unit():
    with pytest.raises(ValueError, match="already"):
        register_predicate(Fact("mass", (), ""))
    with pytest.raises(ValueError, match="not a known unit"):
        register_predicate(Measure("charm", False, "zork", "c", ""))
    assert "charm" not in MEASURES
