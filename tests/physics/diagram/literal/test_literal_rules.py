import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.literal.features import literal_features
from nutsbolts.physics.diagram.literal.proposers import PROPOSERS, SCOPES
from nutsbolts.physics.scene import BODIES, HIGH_LEVEL, PREDICATES, RELATIONS, ROUND, Element, Label, Text
from nutsbolts.physics.scene_file import written
from nutsbolts.solver.pipeline.candidates import Candidates


def shape(kind, *numbers, radius=0):
    return Element(kind, tuple(zip(numbers[::2], numbers[1::2], strict=True)), radius)


def block(left, top, right, bottom):
    return shape("block", left, top, right, top, right, bottom, left, bottom)


def paper():
    return np.full((480, 640, 3), 255, np.uint8)


def stages(elements, labels):
    given = [Label(Text(words, (0, 0, 9, 9)), element) for element, words in labels.items()]
    bodies = [element for element in elements if element.kind in BODIES]
    values = [label.text for label in given], bodies, [e for e in elements if e not in bodies], given
    return [Candidates(dict.fromkeys(stage, 1.0)) for stage in values]


def parse(labels=None, predicates=RELATIONS, image=None, **named):
    """The likely literals, written with the names of the keyword arguments."""
    figure = Figure(paper() if image is None else image)
    given = stages(named.values(), {named[name]: words for name, words in (labels or {}).items()})
    ids = {element: name for name, element in named.items()}
    return {
        written(literal, ids)
        for propose in PROPOSERS.values()
        for literal, score in propose(figure, *given).items()
        if score > 0.5 and literal.predicate in predicates
    }


FLOOR = shape("ground", 20, 400, 600, 400)


def test_a_block_pushed_up_a_slope():
    assert parse(
        {"b": "10 kg", "f": "F", "n": "30°"},
        PREDICATES,
        w=shape("wedge", 50, 400, 570, 100, 570, 400),
        b=shape("block", 275, 270, 345, 230, 320, 187, 250, 227),
        f=shape("arrow", 150, 245, 258, 245),
        n=shape("angle", 110, 365, 50, 400, 120, 400),
    ) == {
        *("body(b)", 'value(b, "10 kg")', "rests_on(b, w)", 'value(n, "30°")', "between(n, w, horizontal)"),
        *("force(f)", 'symbol(f, "F")', "direction(f, right)", "acts_on(f, b)"),
    }


def test_stacked_blocks_rest_on_each_other_and_neighbours_touch():
    assert parse(
        floor=FLOOR,
        wall=shape("ground", 400, 400, 400, 100),
        a=block(200, 380, 300, 400),
        top=block(220, 330, 280, 380),
        b=block(300, 340, 400, 400),
    ) == {"rests_on(a, floor)", "rests_on(b, floor)", "rests_on(top, a)", "touches(a, b)", "touches(b, wall)"}


def test_a_block_above_the_floor_rests_on_it_only_with_wheels():
    image = paper()
    for x in (230, 330):
        cv2.circle(image, (x, 384), 16, (0, 0, 0), -1)
    cart = block(200, 300, 360, 368)
    assert parse(floor=FLOOR, cart=cart) == set()
    assert parse(floor=FLOOR, cart=cart, image=image) == {"rests_on(cart, floor)"}


def test_ropes_end_on_a_pulley_and_on_hooks():
    assert parse(
        ceiling=shape("ground", 200, 20, 400, 20),
        p=shape("pulley", 300, 120, radius=40),
        hanger=shape("rope", 300, 20, 300, 120),
        left=shape("rope", 260, 120, 260, 300),
        right=shape("rope", 340, 120, 340, 220),
        a=block(235, 300, 285, 350),
        b=block(315, 255, 365, 305),
    ) == {
        *("attached(hanger, ceiling)", "attached(hanger, p)", "attached(left, p)", "attached(right, p)"),
        *("attached(left, a)", "attached(right, b)"),
    }


def test_a_force_on_a_rope_acts_on_the_body_that_it_is_tied_to():
    found = parse(
        {"f": "T"},
        b=block(40, 200, 120, 260),
        r=shape("rope", 120, 230, 400, 230),
        f=shape("arrow", 400, 230, 500, 230),
    )
    assert found == {"attached(r, b)", "acts_on(f, b)"}


def test_a_ladder_leans_but_a_hinged_rod_is_attached():
    scene = {
        "floor": FLOOR,
        "r": shape("rod", 200, 398, 398, 120),
        "wall": shape("ground", 400, 400, 400, 50),
    }
    assert parse(**scene) == {"rests_on(r, floor)", "touches(r, wall)"}
    hinged = parse(**scene, pin=shape("point", 200, 398))
    assert hinged == {"attached(r, pin)", "attached(r, floor)", "touches(r, wall)"}


def test_a_beam_rests_on_its_fulcrum_and_its_centre_is_no_pin():
    beam = shape("rod", 100, 200, 500, 200)
    found = parse({"c": "CM"}, beam=beam, tip=shape("point", 200, 214), c=shape("point", 300, 200))
    assert found == {"rests_on(beam, tip)"}


def test_a_dot_takes_a_force_only_where_it_is_on_no_body():
    scene = {"dot": shape("point", 300, 200), "f": shape("arrow", 300, 200, 300, 350)}
    assert parse({"f": "mg"}, **scene) == {"acts_on(f, dot)"}
    assert parse({"f": "mg"}, **scene, b=block(250, 160, 350, 240)) == {"acts_on(f, b)"}


def test_an_unlabelled_arrow_is_a_force_only_among_forces():
    found = parse(
        {"w": "W"},
        ["force"],
        w=shape("arrow", 300, 200, 300, 350),
        up=shape("arrow", 300, 200, 300, 50),
        apart=shape("arrow", 450, 100, 550, 100),
    )
    assert found == {"force(w)", "force(up)"}


def test_a_motion_is_that_of_the_body_beside_it():
    found = parse(
        {"v": "u"},
        a=block(100, 200, 180, 260),
        b=block(400, 200, 480, 260),
        v=shape("arrow", 400, 170, 480, 170),
    )
    assert found == {"motion_of(v, b)"}


def test_a_reference_line_is_named_only_where_it_slants():
    scene = {"r": shape("rope", 300, 50, 450, 310)}
    upright = {"d": shape("dotted_line", 300, 50, 300, 300), "n": shape("angle", 330, 102, 300, 50, 300, 110)}
    slanted = {"d": shape("dotted_line", 300, 50, 200, 300), "n": shape("angle", 330, 102, 300, 50, 276, 110)}
    assert parse(**scene, **upright) == {"between(n, r, vertical)"}
    assert parse(**scene, **slanted) == {"between(n, d, r)"}


def test_any_candidates_give_votes_in_scope_and_finite_features():
    rng = np.random.default_rng(0)
    counts = {"block": 4, "wedge": 3, "angle": 3} | dict.fromkeys(ROUND, 1)
    elements = [
        shape(kind, *np.sort(rng.uniform(0, spread, 2 * counts.get(kind, 2))), radius=9 * (kind in ROUND))
        for kind in sorted(BODIES | HIGH_LEVEL)
        for spread in (0, 100, 200, 300)
    ]
    labels = dict(zip(elements, ["F = 2 N", "v", "a", "d", "p"] * len(elements), strict=False))
    figure, given = Figure(np.zeros((1, 1, 3), np.uint8)), stages(elements, labels)
    for name, propose in PROPOSERS.items():
        scores = propose(figure, *given)
        assert scores
        assert all(literal.predicate in SCOPES[name] and 0 < score <= 1 for literal, score in scores.items())
        rows = literal_features(figure, list(scores), *given)
        assert all(np.isfinite(list(row.values())).all() for row in rows)
        assert np.allclose([row["rule"] for row in rows], list(scores.values()))


def test_every_predicate_has_one_proposer():
    assert sorted(predicate for scope in SCOPES.values() for predicate in scope) == sorted(PREDICATES)
