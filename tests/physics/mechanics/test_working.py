from dataclasses import astuple

import pytest

from nutsbolts.physics.language.statements import Quantity, parse_statement
from nutsbolts.physics.mechanics.lawbook import standard_laws
from nutsbolts.physics.mechanics.situation import situations
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.mechanics.solving import solve_statements


def solved(line):
    return solve_statements(line.split(";"))


def values(line):
    return pytest.approx([solution.quantity.value for solution in solved(line)])


def test_steps_leave_out_renamings_and_zeros_and_end_in_the_unit_asked_for():
    (solution,) = solved(
        "mass(car, 900 kg); speed(car, initial, 72 km/h); to_rest(car); distance(car, 40 m); "
        "density(car, 300 kg/m^3); resistance(car, ? kN)"
    )
    assert [astuple(step) for step in solution.steps] == [
        ("Constant acceleration", "0 = v_i^2 + 2·a·d", "0 = 20^2 + 2·a·40", "a = -5 m/s^2"),
        ("Newton's second law", "F_net = m·a", "F_net = 900·(-5)", "F_net = -4500 N"),
        ("Newton's second law", "F_net = -f", "", "f = 4500 N"),
        ("In the unit asked for", "", "", "f = 4.5 kN"),
    ]
    assert solution.quantity == Quantity(4.5, "kN")
    assert [given.predicate for given in solution.givens] == ["mass", "speed", "to_rest", "distance"]
    assert solution.assumptions == ("No other force drives it",)


def test_an_angle_is_in_degrees():
    (solution,) = solved("about_to_slip(box); static_coefficient(box, 1); slope(box, ?)")
    assert (solution.quantity, solution.steps[-1].result) == (Quantity(45, "degree"), "θ = 45°")


def test_a_given_is_converted():
    assert values("speed(car, now, 10 m/s); speed(car, now, ? km/h)") == [36]


def test_a_mass_that_cancels_is_carried_as_a_letter():
    (solution,) = solved("oscillates(bob); stretch(bob, now, 0.2 m); frequency(bob, ?)")
    assert "k = 49·m" in [step.result for step in solution.steps]


def test_an_unknown_that_no_law_isolates_is_found_as_a_root():
    line = "mass(a, 2 kg); mass(b, 2 kg); sticks(a); energy_lost(a, 8 J); speed(a, initial, ?)"
    (solution,) = solved(line)
    assert solution.quantity.value == pytest.approx(4)
    assert astuple(solution.steps[-1]) == ("Solving these together", "", "", "v_a,i = 4 m/s")
    assert solved(line.replace("8 J", "E").replace("2 kg", "m"))[0].expression == "2*sqrt(E/m)"


@pytest.mark.parametrize(
    ("line", "expression"),
    [
        ("dropped(a); drop(a, h); speed(a, final, ?)", "sqrt(2*g*h)"),
        ("launched_at_angle(a); speed(a, initial, u); heading(a, initial, θ); time(a, ?)", "2*u*sin(θ)/g"),
        ("downhill(a); slope(a, 30 degree); mass(a, m); net_force(a, ?)", "g*m/2"),
        ("orbits(a); central_mass(a, M); separation(a, now, 2*R); gravity(a, ?)", "G*M/(4*R**2)"),
        ("at_top(a); mass(a, m); radius(a, r); speed(a, now, v); tension(a, ?)", "m*(-g*r + v**2)/r"),
        ("to_rest(a); distance(a, d); scaled(a, speed, 3); distance(a, ?)", "9*d"),
    ],
)
def test_symbols_give_an_expression(line, expression):
    (solution,) = solved(line)
    assert (solution.expression, solution.quantity) == (expression, None)


def test_symbols_that_cancel_give_a_number_too():
    (solution,) = solved("atwood(a); mass(a, 3*m); mass(b, m); acceleration(a, ?)")
    assert (solution.expression, solution.quantity.value) == ("g/2", pytest.approx(4.9))


def test_the_numbers_that_stood_for_symbols_give_the_value():
    statements = [parse_statement(text) for text in ("mass(a, 2*m)", "rise(a, h)", "potential_energy(a, ?)")]
    (situation,) = situations(statements, standard_laws())
    derivation = situation.derive()
    numbers = situation.symbol_values(derivation)
    assert derivation.value == pytest.approx(2 * numbers["m"] * numbers["g"] * numbers["h"])


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("scaled(a, speed, 3); factor(a, kinetic_energy, ?)", 9),
        ("circling(a); scaled(a, radius, 2); scaled(a, period, 1); factor(a, centripetal_force, ?)", 2),
        ("pendulum(a); scaled(a, mass, 5); factor(a, period, ?)", 1),
        ("spins_freely(a); scaled(a, radius, 0.5); factor(a, angular_speed, ?)", 4),
        ("speed(a, final, v); scaled(a, stretch, 3); factor(a, speed, ?)", 3),
        ("speed(a, initial, 10 m/s); speed(a, final, 30 m/s); factor(a, momentum, ?)", 3),
        ("to_rest(a); distance(a, 20 m); scaled(a, speed, 2); distance(a, ?)", 80),
        ("mass(a, 2 kg); speed(a, now, 6 m/s); scaled(a, speed, 0.5); kinetic_energy(a, now, ?)", 9),
        ("mass(a, 10 kg); kinetic_coefficient(a, 0.5); scaled(a, normal_force, 2); resistance(a, ?)", 98),
    ],
)
def test_scaling(line, expected):
    assert values(line) == [expected]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "mass(x, 2 kg); a: net_force(x, 6 N); a: acceleration(x, ?); "
            "b: net_force(x, 8 N); b: acceleration(x, ?)",
            [3, 4],
        ),
        ("net_force(x, 6 N); acceleration(x, 2 m/s^2); a: net_force(x, 9 N); a: acceleration(x, ?)", [3]),
        (
            "distance(x, 6 m); time(x, 2 s); a: average_speed(x, ?); b: distance(x, 9 m); b: time(x, ?)",
            [3, 3],
        ),
        (
            "mass(x, 10 kg); static_coefficient(x, 0.5); kinetic_coefficient(x, 0.3); a: about_to_slip(x); "
            "a: applied_force(x, ?); b: constant_velocity(x); b: applied_force(x, ?)",
            [49, 29.4],
        ),
        (
            "from_rest(x); speed(x, final, 8 m/s); time(x, 2 s); a: distance(x, ?); "
            "b: to_rest(x); b: deceleration(x, 1 m/s^2); b: time(x, ?)",
            [8, 8],
        ),
    ],
)
def test_a_later_part_keeps_what_lasts_and_drops_what_it_replaces(line, expected):
    assert values(line) == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("net_force(a, 3 N); acceleration(a, ?)", "needs one of: the mass, the weight"),
        ("thrown_up(a); speed(a, initial, 1 m/s); rise(a, 9 m); time(a, ?)", "no physical value"),
        ("young_modulus(a, ?); other(a, 3 m)", "needs"),
        ("other(a, ?)", "no law names"),
        ("launched_level(a); scaled(a, speed, 2); factor(a, displacement, ?)", "no fixed factor"),
        ("mass(a, 1 kg)", "nothing is asked"),
        ("; ".join(f"mass(b{i}, ?)" for i in range(5)), "5 bodies"),
    ],
)
def test_a_refusal_says_why(line, message):
    with pytest.raises(Unsolved, match=message):
        solved(line)


def test_one_string_is_not_a_list_of_statements():
    with pytest.raises(TypeError, match="must be a list"):
        solve_statements("mass(a, ?)")
