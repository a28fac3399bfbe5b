"""Arrangements whose answers are worked out in closed form, with g = 9.8 m/s²."""

import re
from math import cos, hypot, radians, sin, tan

import pytest

from nutsbolts.physics.arrangement.solving import consequences, solve_arrangement
from nutsbolts.physics.language.statements import parse_statement
from nutsbolts.physics.mechanics.solution import Unsolved

G, COS_30 = 9.8, cos(radians(30))
ATWOOD = """
    pulley p 200,80 40; rope r1 160,80 160,250; rope r2 240,80 240,200
    block b1 140,250 180,290; block b2 220,200 260,240; symbol(b1, "m_1"); symbol(b2, "m_2")
    attached(r1, p); attached(r1, b1); attached(r2, p); attached(r2, b2)
"""
TABLE = """
    ground g 20,140 300,140; block b1 100,100 160,140; rests_on(b1, g); pulley p 320,140 20
    rope r1 160,120 320,120; rope r2 340,140 340,260; block b2 320,260 360,300
    attached(r1, b1); attached(r1, p); attached(r2, p); attached(r2, b2)
"""
INCLINE = """
    wedge w 50,350 450,119 450,350; block b 223,250 275,220 255,185 203,215; rests_on(b, w)
    angle n 102,320 50,350 110,350; between(n, w, horizontal); value(n, "30°")
"""
SLOPE_MISSED = 'block b 223,250 275,220 255,185 203,215; angle n 102,320 50,350 110,350; value(n, "30°")'
INCLINE_AND_PULLEY = f"""{INCLINE}
    pulley p 458,114 20; rope r1 265,202 448,97; rope r2 478,114 478,250; block b2 460,250 496,290
    attached(r1, b); attached(r1, p); attached(r2, p); attached(r2, b2); value(b, "4 kg"); value(b2, "5 kg")
"""
TWO_ROPES = """
    ground g 20,50 480,50; point k 300,150; rope r1 127,50 300,150; rope r2 358,50 300,150
    rope r3 300,150 300,250; block b 270,250 330,300; symbol(r1, "T_1"); symbol(r2, "T_2")
    attached(r1, g); attached(r2, g); attached(r1, k); attached(r2, k); attached(r3, k); attached(r3, b)
    angle n1 177,50 127,50 170,75; between(n1, r1, horizontal); value(n1, "30°")
    angle n2 308,50 358,50 333,93; between(n2, r2, horizontal); value(n2, "60°")
"""
MOVABLE_PULLEY = """
    ground g 50,20 400,20; pulley p1 150,220 30; pulley p2 210,80 30
    rope r1 120,20 120,220; rope r2 180,220 180,80; rope r3 240,80 240,200; rope r4 150,220 150,310
    block b1 125,310 175,360; attached(r1, g); attached(r1, p1); attached(r2, p1); attached(r2, p2)
    attached(r3, p2); attached(r4, p1); attached(r4, b1); value(b1, "10 kg")
"""
COUNTERWEIGHT = MOVABLE_PULLEY + 'block b2 220,200 260,240; attached(r3, b2); value(b2, "10000 g")'
SPRING = """
    ground g 100,20 300,20; spring s 200,20 200,200; block b 170,200 230,260
    attached(s, g); attached(s, b)
"""
BEAM = """
    rod r 50,200 450,200; point p1 50,205; point p2 450,205; rests_on(r, p1); rests_on(r, p2)
    block b 130,155 170,195; rests_on(b, r); value(b, "40 kg")
    dimension d1 50,260 150,260; value(d1, "1 m"); dimension d2 150,260 450,260; value(d2, "3 m")
"""
LADDER = """
    ground floor 50,350 400,350; ground wall 400,350 400,30; rod r 250,350 400,90
    rests_on(r, floor); touches(r, wall); angle n 300,350 250,350 275,307
    between(n, r, horizontal); value(n, "60°")
"""
BOOM = """
    ground wall 50,20 50,380; rod r 50,250 350,250; point h 50,250; attached(r, h); attached(r, wall)
    rope c 350,250 50,77; attached(c, r); attached(c, wall)
    angle n 300,250 350,250 307,225; between(n, c, r); value(n, "30°")
"""
SEESAW = """
    rod r 50,200 450,200; point p 250,205; rests_on(r, p); dimension d 130,260 250,260; value(d, "1.2 m")
    block b1 110,155 150,195; block b2 390,165 420,195; rests_on(b1, r); rests_on(b2, r)
"""
PLANK = """
    rod r 50,200 450,200; ground g 10,205 330,205; rests_on(r, g); block b 435,170 465,195; rests_on(b, r)
    dimension d1 50,120 330,120; symbol(d1, "7L/10"); dimension d2 330,120 450,120; symbol(d2, "3L/10")
"""
STACK = """
    ground g 20,300 480,300; block slab 150,260 330,300; block b 220,220 270,260; rests_on(slab, g)
    rests_on(b, slab); arrow a 270,240 380,240; force(a); acts_on(a, b); symbol(a, "F")
"""
PUSHED_PAIR = """
    ground g 20,300 480,300; block b1 150,240 230,300; block b2 230,260 280,300; touches(b1, b2)
    rests_on(b1, g); rests_on(b2, g); value(b1, "3 kg"); value(b2, "1 kg")
    arrow a 60,270 150,270; force(a); acts_on(a, b1); value(a, "8 N")
"""
KNOT = """
    point k 250,200; arrow a1 250,200 400,200; arrow a2 250,200 250,60; force(a1); force(a2)
    acts_on(a1, k); acts_on(a2, k); value(a1, "30 N"); value(a2, "40 N")
"""
MASSES = "mass(block_1, 2 kg); mass(block_2, 3 kg)"
ON_TABLE = "mass(block, 4 kg); mass(hanging_block, 1 kg); "
SLIDING = "mass(crate, 2 kg); kinetic_coefficient(crate, 0.2); "
STACKED = """
    mass(top_block, 10 kg); static_coefficient(top_block, 0.6); kinetic_coefficient(top_block, 0.4)
    mass(bottom_slab, 40 kg); frictionless(bottom_slab)
"""


@pytest.fixture
def solve(reconciled):
    """The question is a statement, then any symbol for its unknown."""

    def solved(sketch, text, question, moves=""):
        asked, _, symbol = question.partition(" as ")
        both = reconciled(sketch, f"{text}; {asked}")
        return solve_arrangement(both, parse_statement(asked), symbol, moves)

    return solved


CASES = [
    (ATWOOD, MASSES, "acceleration(block_1, ?)", G / 5),
    (ATWOOD, MASSES, "tension(block_1, ?)", 2 * 2 * 3 * G / 5),
    (ATWOOD, "mass(block_1, m); mass(block_2, 3*m)", "acceleration(block_1, ?)", G / 2),
    (
        ATWOOD,
        MASSES + "; mass(pulley, 4 kg); radius(pulley, 10 cm)",
        "acceleration(block_1, ?)",
        G / (5 + 4 / 2),
    ),
    (TABLE, ON_TABLE + "frictionless(block)", "acceleration(block, ?)", G / 5),
    (TABLE, ON_TABLE + "kinetic_coefficient(block, 0.1)", "acceleration(block, ?)", 0.6 * G / 5),
    (TABLE, ON_TABLE + "kinetic_coefficient(block, 0.1)", "tension(block, ?)", G - 0.6 * G / 5),
    (TABLE, ON_TABLE + "static_coefficient(block, 0.5)", "resistance(block, ?)", G),
    (TABLE, ON_TABLE + "constant_velocity(block)", "kinetic_coefficient(block, ?)", 0.25),
    (INCLINE, SLIDING, "acceleration(crate, ?)", G * (0.5 - 0.2 * COS_30)),
    (INCLINE, SLIDING + "uphill(crate)", "acceleration(crate, ?)", G * (0.5 + 0.2 * COS_30)),
    (INCLINE, SLIDING, "normal_force(crate, ?)", 2 * G * COS_30),
    (INCLINE, SLIDING + "downhill(crate); distance(crate, 3 m)", "gravity_work(crate, ?)", 3 * G),
    (INCLINE, "about_to_slip(crate)", "static_coefficient(crate, ?)", tan(radians(30))),
    (SLOPE_MISSED, SLIDING, "normal_force(crate, ?)", 2 * G * COS_30),
    (INCLINE_AND_PULLEY, "frictionless(block)", "acceleration(block, ?)", (5 - 2) * G / 9),
    (TWO_ROPES, "weight(sign, 100 N)", "tension(sign, ?) as T_1", 50),
    (TWO_ROPES, "weight(sign, 100 N)", "tension(sign, ? kN) as T_2", 0.1 * COS_30),
    (TWO_ROPES, "weight(sign, 100 N)", "tension(sign, ?) as left", 50),
    (TWO_ROPES, "weight(sign, 100 N)", "tension(sign, ?) as right", 100 * COS_30),
    (TWO_ROPES, "weight(sign, 100 N)", "tension(sign, ?) as vertical", 100),
    (MOVABLE_PULLEY, "constant_velocity(load)", "applied_force(load, ?)", 5 * G),
    (COUNTERWEIGHT, "frictionless(left_block)", "acceleration(left_block, ?)", G / 5),
    (COUNTERWEIGHT, "frictionless(right_block)", "acceleration(right_block, ?)", 2 * G / 5),
    (SPRING, "mass(block, 2 kg); spring_constant(block, 490 N/m)", "stretch(block, now, ? cm)", 4),
    (SPRING, "mass(block, 2 kg); stretch(block, now, 4 cm)", "spring_constant(block, ?)", 490),
    (BEAM, "mass(beam, 20 kg)", "near_support(beam, ?)", (10 + 30) * G),
    (BEAM, "mass(beam, 20 kg)", "far_support(beam, ?)", (10 + 10) * G),
    (LADDER, "weight(ladder, 200 N); length(ladder, 4 m)", "resistance(ladder, ?)", 100 / tan(radians(60))),
    (LADDER, "about_to_slip(ladder)", "static_coefficient(ladder, ?)", 0.5 / tan(radians(60))),
    (BOOM, "weight(beam, 300 N)", "tension(beam, ?)", 150 / sin(radians(30))),
    (BOOM, "weight(beam, 300 N)", "pivot_force(beam, ?)", hypot(300 * COS_30, 150)),
    (SEESAW, "mass(left_child, 30 kg); mass(right_child, 20 kg)", "lever_arm(right_child, ?)", 1.8),
    (PLANK, "mass(plank, 30 kg); length(plank, L)", "mass(load, ?)", 30 * 0.2 / 0.3),
    (STACK, STACKED + "applied_force(top_block, 100 N)", "acceleration(top_block, ?)", 10 - 0.4 * G),
    (STACK, STACKED + "applied_force(top_block, 100 N)", "acceleration(bottom_slab, ?)", 4 * G / 40),
    (STACK, STACKED + "applied_force(top_block, 50 N)", "acceleration(bottom_slab, ?)", 1),
    (PUSHED_PAIR, "frictionless(block)", "contact_force(block, ?)", 2),
    (KNOT, "mass(ring, 10 kg)", "net_force(ring, ?)", 50),
    (KNOT, "mass(ring, 10 kg)", "acceleration(ring, ?)", 5),
]


@pytest.mark.parametrize(("sketch", "text", "question", "answer"), CASES, ids=[case[2] for case in CASES])
def test_answers(solve, sketch, text, question, answer):
    assert solve(sketch, text, question).quantity.value == pytest.approx(answer)


REFUSALS = [
    (ATWOOD, "mass(block_1, 2 kg)", "acceleration(block_1, ?)", "m[block2]"),
    (ATWOOD, MASSES + "; circling(block_1)", "tension(block_1, ?)", "circling"),
    (ATWOOD, MASSES + "; applied_force(block_1, 7 N)", "tension(block_1, ?)", "no place"),
    (TWO_ROPES, "weight(sign, 100 N)", "tension(sign, ?)", "which tension"),
    (INCLINE.replace('value(n, "30°")', ""), SLIDING, "acceleration(crate, ?)", "angle"),
    (BEAM.replace('value(d1, "1 m")', ""), "mass(beam, 20 kg)", "far_support(beam, ?)", "how far"),
    (INCLINE + 'symbol(w, "M")', SLIDING, "acceleration(crate, ?)", "wedge that moves"),
    (INCLINE, "from_rest(box); time(box, 2 s); distance(box, 1 m)", "acceleration(box, ?)", "motion"),
    (TABLE, ON_TABLE + "slope(block, 20 degree)", "acceleration(block, ?)", "no slope"),
    (KNOT, "mass(ring, 1 kg); kinetic_coefficient(ring, 0.3)", "acceleration(ring, ?)", "no surface"),
    (BOOM, "weight(beam, 300 N); length(beam, 3 m); lever_arm(beam, 1 m)", "tension(beam, ?)", "1 m"),
    (INCLINE.replace("30°", "80°"), SLIDING, "acceleration(crate, ?)", "the slope"),
    ("", MASSES, "acceleration(block_1, ?)", "bodies"),
]


@pytest.mark.parametrize(("sketch", "text", "question", "why"), REFUSALS, ids=[case[3] for case in REFUSALS])
def test_a_refusal_says_what_is_missing(solve, sketch, text, question, why):
    with pytest.raises(Unsolved, match=re.escape(why)):
        solve(sketch, text, question)


def test_the_derivation_names_its_laws_and_assumptions(solve):
    solution = solve(TABLE, ON_TABLE, "acceleration(block, ?)")
    laws = [step.law for step in solution.steps]
    assert "Newton's second law for hanging_block, vertically" in laws
    assert any(law.startswith("The rope keeps its length") for law in laws)
    assert solution.steps[-1].result == "a = 1.96 m/s^2"
    assert solution.assumptions == ("no friction acts on block",)


def test_consequences_are_statements_for_the_laws(reconciled):
    found = {(s.predicate, s.body): s.amount.value for s, _ in consequences(reconciled(ATWOOD, MASSES))}
    assert found["acceleration", "block_2"] == pytest.approx(1.96)
    assert found["net_force", "block_2"] == pytest.approx(5.88)
    assert found["tension", "block_1"] == pytest.approx(23.52)


def test_no_consequence_is_offered_towards_a_single_force(reconciled):
    assert consequences(reconciled(ATWOOD, MASSES + "; tension(block_1, ?)")) == []


def test_a_body_sent_up_a_slope_decelerates(reconciled):
    [(first, _), *_] = consequences(reconciled(INCLINE, SLIDING), moves="up")
    assert first.predicate == "deceleration"
    assert first.amount.value == pytest.approx(G * (0.5 + 0.2 * COS_30))
