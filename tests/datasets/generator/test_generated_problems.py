import math
from collections import Counter

import cv2
import numpy as np
import pytest

from nutsbolts.datasets.generator import generate
from nutsbolts.datasets.generator.dice import Dice
from nutsbolts.datasets.generator.layouts import LAYOUTS
from nutsbolts.datasets.generator.sketch import Sketch
from nutsbolts.datasets.generator.styles import FAMILIES, SHARES
from nutsbolts.physics.geometry import heading, segment_distance, shared_area, sides, turn
from nutsbolts.physics.scene import BODIES, HIGH_LEVEL, PREDICATES
from nutsbolts.physics.scene_file import read_scene, scene_document, write_scene


@pytest.fixture(scope="module")
def problems():
    return [generate(seed, styles="all", damage=False) for seed in range(250)]


def literals(problems, predicate):
    return [(p, fact.arguments) for p in problems for fact in p.scene.literals if fact.predicate == predicate]


def contrast(image):
    return cv2.morphologyEx(image, cv2.MORPH_GRADIENT, np.ones((7, 7), np.uint8)).max(axis=2)


def distance(point, element):
    if element.kind in ("ball", "pulley", "point"):
        return max(0, math.dist(point, element.points[0]) - element.radius)
    if element.kind == "object":
        left, top, right, bottom = element.box
        return math.hypot(
            max(left - point[0], 0, point[0] - right), max(top - point[1], 0, point[1] - bottom)
        )
    return min(segment_distance(point, *side) for side in sides(element.points))


def test_a_seed_fixes_the_problem():
    first, other, again = generate(7), generate(8), generate(7)
    assert np.array_equal(first.image, again.image)
    assert (first.scene, first.text, first.style) == (again.scene, again.text, again.style)
    assert first.scene != other.scene


def test_damage_changes_pixels_but_not_the_scene(problems):
    worn = [generate(seed, styles="all") for seed in range(20)]
    assert [p.scene for p in worn] == [p.scene for p in problems[:20]]
    assert sum(not np.array_equal(a.image, b.image) for a, b in zip(worn, problems, strict=False)) > 10


def test_held_out_styles_are_kept_out_of_training(problems):
    held_out = {generate(seed, styles="held_out").style for seed in range(10)}
    assert held_out == set(SHARES["held_out"])
    assert held_out.isdisjoint(generate(seed).style for seed in range(30))
    assert {p.style for p in problems} == set(FAMILIES)


def test_an_unknown_set_of_styles_is_refused():
    with pytest.raises(ValueError, match="training, held_out, all"):
        generate(0, styles="test")


def test_every_kind_and_predicate_appears(problems):
    assert {e.kind for p in problems for e in p.scene.elements} == HIGH_LEVEL | BODIES
    assert {fact.predicate for p in problems for fact in p.scene.literals} == set(PREDICATES)
    assert {e.kind for p in problems for e in p.scene.lines + p.scene.corners} == {"line", "arc", "corner"}


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.__name__)
def test_every_layout_can_be_sketched_in_every_style(layout):
    for seed, family in enumerate(3 * list(FAMILIES.values())):
        dice = Dice(seed)
        sketch = Sketch(dice, family(dice))
        assert all(layout(sketch))
        assert sketch.parts
        assert all(isinstance(a, str) or a in sketch.parts for _, facts in sketch.facts for a in facts)


def test_everything_lies_in_the_image(problems):
    for problem in problems:
        scene = problem.scene
        assert problem.image.shape == (scene.size[1], scene.size[0], 3)
        assert problem.image.dtype == np.uint8
        for thing in scene.elements + scene.texts + scene.lines:
            left, top, right, bottom = thing.box
            assert 0 <= left <= right <= scene.size[0] and 0 <= top <= bottom <= scene.size[1]


def test_literals_and_labels_refer_to_what_is_declared(problems):
    for scene in (p.scene for p in problems):
        assert len(set(scene.elements)) == len(scene.elements)
        assert all(e in scene.elements for fact in scene.literals for e in fact.elements)
        assert all(label.element in scene.elements and label.text in scene.texts for label in scene.labels)


def test_scene_files_round_trip(problems, tmp_path):
    for problem in problems[:60]:
        write_scene(tmp_path / "scene.json", problem.scene)
        assert scene_document(read_scene(tmp_path / "scene.json")) == scene_document(problem.scene)


def test_symbols_and_values_are_written_in_their_labels(problems):
    for problem, (element, words) in literals(problems, "symbol") + literals(problems, "value"):
        assert any(label.element == element and words in label.text.text for label in problem.scene.labels)


def test_the_word_problem_gives_every_value(problems):
    assert all(value in problem.text for problem, (_, value) in literals(problems, "value"))


def test_angles_measure_what_their_labels_say(problems):
    angles = [arguments for _, arguments in literals(problems, "value") if arguments[0].kind == "angle"]
    assert len(angles) > 40
    for angle, value in angles:
        first, vertex, second = angle.points
        drawn = turn(heading(vertex, first), heading(vertex, second))
        assert drawn == pytest.approx(float(value.rstrip("°")), abs=0.51)


def test_ropes_and_springs_end_at_what_they_are_attached_to(problems):
    for problem, (link, other) in literals(problems, "attached"):
        if link.kind != "rod":
            assert min(distance(end, other) for end in link.points) < 0.06 * math.hypot(*problem.scene.size)


def test_lines_and_elements_lie_on_ink(problems):
    seen, total = Counter(), Counter()
    for problem in problems:
        inked = contrast(problem.image) > 12
        for element in problem.scene.lines + problem.scene.elements:
            if element.kind in ("line", "arrow", "axis", "rope", "ground"):
                points = np.linspace(*element.points, 12)[1:-1]
            elif element.kind in ("ball", "pulley"):
                points = element.points[0] + element.radius * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
            elif element.kind in ("arc", "block"):
                points = np.array(element.points)
            else:
                continue
            columns, rows = points.astype(int).T
            seen[element.kind] += inked[rows, columns].mean()
            total[element.kind] += 1
    assert all(seen[kind] / total[kind] > 0.92 for kind in total), (seen, total)


def test_text_boxes_are_tight_and_rarely_collide(problems):
    loose = collisions = count = 0
    for problem in problems:
        for i, text in enumerate(problem.scene.texts):
            left, top, right, bottom = map(int, text.box)
            patch = problem.image[top:bottom, left:right].astype(int)
            ink = np.abs(patch - problem.image[top - 1, left - 1]).max(axis=2) > 20
            loose += not all(side.any() for side in (ink[:2], ink[-2:], ink[:, :2], ink[:, -2:]))
            collisions += any(shared_area(text.box, other.box) for other in problem.scene.texts[:i])
            count += 1
    assert loose < 0.01 * count
    assert collisions < 0.01 * count
