"""A worked case of each area. Where a line has one body, its name is left out."""

import re
from math import atan, cos, log, pi, radians, sin, sqrt, tan

import pytest

from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.mechanics.solving import solve_statements

g, G, EARTH = 9.8, 6.674e-11, 5.972e24
COS30 = cos(radians(30))

ONE_BODY = {
    # Against a resistance
    "mass(2 kg); thrown_up(); resistance(4 N); deceleration(?)": 11.8,
    "mass(2 kg); thrown_up(); resistance(0.4 N); rise(5 m); to_rest(); speed(initial, ?)": 10,
    "mass(80 kg); terminal_speed(50 m/s); lowered(); speed(now, 25 m/s); acceleration(?)": 0.75 * g,
    "moment_of_inertia(now, 2 kg*m^2); angular_speed(initial, 4 rad/s); resisting_torque(2 N*m); to_rest(); "
    "turn_angle(?)": 8,
    "angular_speed(initial, 2 rad/s); angular_speed(final, 4 rad/s); moment_of_inertia(now, 3 kg*m^2); "
    "net_work(?)": 18,
    # Kinematics
    "from_rest(); acceleration(3 m/s^2); time(4 s); distance(?)": 24,
    "speed(initial, 20 m/s); to_rest(); acceleration(4 m/s^2); distance(?)": 50,
    "to_rest(); deceleration(5 m/s^2); reaction_time(1 s); total_distance(60 m); speed(initial, ?)": 20,
    "distance(30 m); cross_distance(40 m); time(10 s); average_speed(?)": 7,
    "thrown_up(); speed(initial, 14.7 m/s); rise(9.8 m); time(?)": 1,
    "thrown_up(); max_height(4.9 m); time(?)": 2,
    "launched_level(); drop(19.6 m); speed(initial, 5 m/s); range(?)": 10,
    "launched_at_angle(); heading(initial, 45 degree); range(20 m); rise(10 m); speed(initial, ?)": sqrt(
        40 * g
    ),
    "across_stream(); speed(now, 4 m/s); current_speed(3 m/s); distance(80 m); cross_distance(?)": 60,
    "across_stream(); upstream(); speed(now, 5 m/s); current_speed(3 m/s); distance(80 m); time(?)": 20,
    # Swings from the horizontal
    "from_horizontal(); pendulum(); length(0.8 m); speed(final, ?)": sqrt(1.6 * g),
    "from_horizontal(); pendulum(); length(1 m); swing_angle(final, 60 degree); speed(final, ?)": sqrt(g),
    "from_horizontal(); from_rest(); shape(rod_about_end); length(3 m); angular_speed(final, ?)": sqrt(g),
    # Forces
    "against_wall(); mass(2 kg); static_coefficient(0.5); applied_force(?)": 4 * g,
    "against_wall(); circling(); radius(2 m); static_coefficient(0.5); speed(now, ?)": sqrt(4 * g),
    "lowered(); acceleration(1.8 m/s^2); tension(80 N); mass(?)": 10,
    "downhill(); slope(30 degree); kinetic_coefficient(0.2); acceleration(?)": g * (0.5 - 0.2 * COS30),
    "downhill(); slope(30 degree); constant_velocity(); mass(2 kg); tension(?)": g,
    "mass(10 kg); static_coefficient(0.5); kinetic_coefficient(0.3); applied_force(20 N); resistance(?)": 20,
    "mass(10 kg); static_coefficient(0.5); kinetic_coefficient(0.3); applied_force(60 N); resistance(?)": 3
    * g,
    "applied_force(3 N); second_force(5 N); force_angle(60 degree); net_force(?)": 7,
    "on_two_ropes(); weight(100 N); rope_angle(30 degree); tension(?)": 100,
    "mass(60 kg); area(0.5 m^2); drag_coefficient(1); fluid_density(1.2 kg/m^3); terminal_speed(?)": sqrt(
        200 * g
    ),
    # Circles
    "circling(); radius(50 m); static_coefficient(0.5); about_to_slip(); speed(now, ?)": sqrt(25 * g),
    "banked(); radius(100 m); speed(now, 20 m/s); slope(?)": atan(4 / g),
    "circling(); at_top(); from_rest(); radius(2 m); drop(?)": 5,
    "circling(); at_top(); radius(2 m); speed(initial, ?)": sqrt(10 * g),
    "pendulum(); mass(1 kg); length(2 m); from_rest(); swing_angle(initial, 90 degree); "
    "at_bottom(); tension(?)": 3 * g,
    # Energy
    "from_rest(); mass(2 kg); drop(5 m); speed(final, 8 m/s); energy_lost(?)": 10 * g - 64,
    "mass(2 kg); speed(initial, 3 m/s); to_rest(); spring_constant(200 N/m); stretch(final, ?)": 0.3,
    "dropped(); weight(10 N); drop(0.4 m); spring_constant(1000 N/m); to_rest(); stretch(final, ?)": 0.1,
    "thrown_up(); weight(2 N); spring_constant(400 N/m); stretch(initial, 0.1 m); max_height(?)": 1,
    "lifted(); mass(50 kg); rise(4 m); time(8 s); efficiency(0.5); input_power(?)": 50 * g,
    # Momentum
    "mass(0.5 kg); speed(initial, 6 m/s); reverse_speed(final, 4 m/s); time(0.1 s); net_force(?)": -50,
    "mass(0.5 kg); speed(initial, 6 m/s); impulse(5 N*s); reverse_speed(final, ?)": 4,
    "dropped(); mass(1 kg); drop(2 m); max_height(0.5 m); impulse(?)": 3 * sqrt(g),
    "rocket(); from_rest(); mass(300 kg); fuel_mass(200 kg); exhaust_speed(1 km/s); speed(final, ?)": 1e3
    * log(3),
    # Rotation and statics
    "from_rest(); angular_acceleration(2 rad/s^2); time(3 s); turn_angle(?)": 9,
    "shape(disk); mass(4 kg); radius(0.5 m); applied_force(6 N); angular_acceleration(?)": 6,
    "shape(sphere); mass(5 kg); radius(1 m); lever_arm(2 m); moment_of_inertia(now, ?)": 22,
    "shape(hoop); rolls(); from_rest(); drop(2 m); speed(final, ?)": sqrt(2 * g),
    "shape(disk); rolls(); lowered(); mass(3 kg); tension(?)": g,
    "span(4 m); weight(100 N); lever_arm(1 m); near_support(?)": 75,
    "shape(rod); slope(60 degree); about_to_slip(); static_coefficient(?)": 0.5 / tan(radians(60)),
    "shape(rod); mass(10 kg); rope_angle(30 degree); tension(?)": 10 * g,
    "mass(10 kg); length(2 m); area(1 mm^2); young_modulus(100 GPa); stretch(now, ?)": 2e-4 * g,
    # Gravitation and oscillation
    "orbits(); near(earth); separation(now, 1e7 m); period(?)": 2 * pi * sqrt(1e21 / G / EARTH),
    "mass(1e24 kg); radius(1e6 m); escape_speed(?)": sqrt(2e18 * G),
    "oscillates(); mass(2 kg); spring_constant(50 N/m); amplitude(5 m); stretch(now, 3 m); speed(now, ?)": 20,
    "oscillates(); stretch(now, 0.2 m); period(?)": 2 * pi * sqrt(0.2 / g),
    "pendulum(); shape(rod_about_end); length(1.5 m); period(?)": 2 * pi / sqrt(g),
}

PAIR = "mass(a, 3 kg); mass(b, 1 kg)"
SEVERAL_BODIES = {
    "separation(a, initial, 28 m); speed(b, now, 11 m/s); meets(a); time(a, 7 s); speed(a, now, ?)": 15,
    "spins_freely(a); moment_of_inertia(a, initial, 2 kg*m^2); angular_speed(a, initial, 6 rad/s); "
    "moment_of_inertia(b, initial, 1 kg*m^2); from_rest(b); energy_lost(a, ?)": 12,
    f"{PAIR}; atwood(a); from_rest(a); distance(a, 2 m); speed(a, final, ?)": sqrt(2 * g),
    f"{PAIR}; atwood(a); gravity(b, 10 m/s^2); tension(a, ?)": 15,
    f"{PAIR}; atwood(a); shape(c, disk); mass(c, 2 kg); acceleration(a, ?)": 0.4 * g,
    f"{PAIR}; hangs_over_pulley(a); kinetic_coefficient(b, 0.5); acceleration(b, ?)": 2.5 * g / 4,
    f"{PAIR}; hangs_over_pulley(a); shape(b, disk); radius(b, 0.1 m); acceleration(a, ?)": 3 * g / 3.5,
    f"{PAIR}; tows(a); applied_force(a, 8 N); contact_force(a, ?)": 2,
    f"{PAIR}; tows(a); lifted(a); applied_force(a, 60 N); tension(b, ?)": 15,
    f"{PAIR}; elastic(a); speed(a, initial, 4 m/s); speed(b, final, ?)": 6,
    f"{PAIR}; sticks(a); speed(a, initial, 4 m/s); energy_lost(a, ?)": 6,
    f"{PAIR}; sticks(a); rise(b, 0.4 m); speed(a, initial, ?)": sqrt(0.8 * g) * 4 / 3,
    f"{PAIR}; sticks(a); speed(a, initial, 4 m/s); spring_constant(b, 400 N/m); stretch(b, final, ?)": 0.3,
    f"{PAIR}; sticks(a); speed(a, initial, 4 m/s); kinetic_coefficient(b, 0.5); distance(b, ?)": 9 / g,
    f"{PAIR}; sticks(a); perpendicular(a); speed(a, initial, 1 m/s); speed(b, initial, 4 m/s); "
    "speed(a, final, ?)": 1.25,
    f"{PAIR}; collides(a); speed(a, initial, 2 m/s); speed(a, final, 1 m/s); heading(a, final, 60 degree); "
    "speed(b, final, ?)": 6 * sin(radians(60)),
    f"{PAIR}; recoils(a); spring_energy(a, 24 J); speed(b, final, ?)": 6,
    f"{PAIR}; position(a, now, 1 m); position(b, now, 5 m); centre_of_mass(a, ?)": 2,
    f"{PAIR}; balanced(a); lever_arm(a, 1 m); lever_arm(b, ?)": 3,
    f"{PAIR}; separation(a, now, 2 m); gravitational_force(a, ?)": 0.75 * G,
    f"{PAIR}; spins_freely(a); shape(a, disk); radius(a, 2 m); angular_speed(a, initial, 5 rad/s); "
    "angular_speed(a, final, ?)": 3,
    "spins_freely(a); counter_rotates(a); moment_of_inertia(a, initial, 4 kg*m^2); "
    "angular_speed(a, initial, 6 rad/s); moment_of_inertia(b, initial, 2 kg*m^2); "
    "angular_speed(b, initial, 3 rad/s); angular_speed(a, final, ?)": 3,
    "meets(a); speed(a, now, 10 m/s); from_rest(b); acceleration(b, 2 m/s^2); distance(b, ?)": 100,
}

UNDETERMINED = [
    "speed(initial, 5 m/s); distance(9 m); mass(?)",
    "thrown_up(); speed(initial, 5 m/s); rise(20 m); time(?)",
    "oscillates(); period(2 s); stretch(now, 1 m); speed(now, ?)",
    "applied_force(5 N); radius(1 m); mass(2 kg); angular_acceleration(?)",
]


def of_one_body(line):
    return re.sub(r"\((\)?)", lambda match: "(a)" if match[1] else "(a, ", line)


@pytest.mark.parametrize(
    ("line", "expected"), [*((of_one_body(k), v) for k, v in ONE_BODY.items()), *SEVERAL_BODIES.items()]
)
def test_the_answer(line, expected):
    (solution,) = solve_statements(line.split(";"))
    assert solution.quantity.si == pytest.approx(expected)


@pytest.mark.parametrize("line", UNDETERMINED)
def test_what_is_not_determined_is_not_answered(line):
    with pytest.raises(Unsolved):
        solve_statements(of_one_body(line).split(";"))
