"""The bundled model, end to end."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from jsonschema import validate
from PIL import Image, ImageDraw, ImageFont
from sklearn.datasets import load_sample_image

from nutsbolts.cli.parse import parse
from nutsbolts.datasets.folder import read_folder
from nutsbolts.datasets.generator import generate
from nutsbolts.physics import DiagramParser, diagram_pipeline
from nutsbolts.physics.diagram.figure import Figure, read_image
from nutsbolts.physics.diagram.pipeline import PROFILES
from nutsbolts.physics.diagram.supervision import load_labels
from nutsbolts.physics.scene_file import read_scene, write_scene
from nutsbolts.physics.scoring import score_scenes
from nutsbolts.solver.pipeline.polling import poll_item

SCHEMA = json.loads((Path(__file__).parents[3] / "docs/schemas/scene.schema.json").read_bytes())
NOISE = np.random.default_rng(0).integers(256, size=(200, 300, 3), dtype=np.uint8)


@pytest.fixture(scope="module")
def parser():
    return DiagramParser()


@pytest.fixture(scope="module")
def problem():
    return generate(5, damage=False)


@pytest.fixture(scope="module")
def parsed(parser, problem):
    return parser.parse(problem.image)


def test_generated_diagrams_are_parsed(parser):
    problems = [generate(seed, styles="all") for seed in range(10**9, 10**9 + 8)]
    scores = score_scenes((problem.scene, parser.parse(problem.image).scene) for problem in problems)
    assert min(scores[stage].f1 for stage in ("high_level", "object", "text_read", "label", "parse")) > 0.6


def test_the_full_profile_has_a_bundled_model(problem):
    found = DiagramParser(profile="full").parse(problem.image).scene
    assert score_scenes([(problem.scene, found)])["parse"].f1 > 0.5


def test_a_parse_is_consistent(parsed):
    scene = parsed.scene
    assert scene.literals and all(set(literal.elements) <= set(scene.elements) for literal in scene.literals)
    assert all(label.text in scene.texts and label.element in scene.elements for label in scene.labels)
    assert len({label.text for label in scene.labels}) == len(scene.labels)


def test_every_literal_has_a_confidence_and_reasons(parsed):
    for literal, confidence in parsed.literals.items():
        explanation = parsed.explain(literal)
        assert 0 < confidence <= 1 and explanation.confidence == confidence
        assert str(explanation).startswith(f"literal {literal!r}: accepted")
        assert any(reason.vote is not None for reason in explanation.reasons)


def headline(words):
    image = Image.new("RGB", (600, 200), "white")
    ImageDraw.Draw(image).text((20, 20), words, "black", ImageFont.load_default(60))
    return np.array(image)


@pytest.mark.parametrize(
    ("image", "reason"),
    [
        (np.full((200, 300, 3), 240, np.uint8), "blank"),
        (load_sample_image("china.jpg"), "photograph"),
        (load_sample_image("flower.jpg"), "photograph"),
        (NOISE[:3], "under 24 pixels"),
        (headline("Hello world"), "only text"),
        (headline("Chapter 4"), "only text"),
    ],
)
def test_an_image_with_no_diagram_gives_an_empty_parse_and_says_why(parser, image, reason):
    parsed = parser.parse(image)
    assert parsed.status == "no_diagram" and reason in parsed.reason
    assert not (parsed.scene.elements or parsed.scene.texts or parsed.scene.literals)


@pytest.mark.parametrize("image", [NOISE, NOISE[:1, :1], NOISE[:2], np.zeros((90, 60, 3), np.uint8)])
def test_no_approximator_fails_on_a_strange_image(image):
    polls = poll_item(diagram_pipeline("full"), Figure(image), fitting=False)
    assert [poll.failures for poll in polls.values() if poll.failures] == []


@pytest.mark.parametrize("profile", PROFILES)
def test_the_papers_stages_have_several_approximators(profile):
    stages = diagram_pipeline(profile).stages
    assert list(stages) == ["line", "corner", "text", "object", "high_level", "label", "literal"]
    assert min(len(stage.approximators) for stage in stages.values()) >= 3


def stored_forms(gray):
    """Ways to store one grey picture, as (file name, image, options)."""
    image, turned = Image.fromarray(gray), Image.Exif()
    turned[0x0112] = 6
    ink = Image.merge("LA", [Image.new("L", image.size, 0), Image.fromarray(255 - gray)])
    deep = Image.fromarray(gray.astype(np.uint16) * 257)
    yield from (("clear.png", ink, {}), ("deep.png", deep, {}), ("deep.tif", deep, {}))
    yield from (("palette.gif", image.convert("P"), {}), ("ink.tiff", image.convert("CMYK"), {}))
    yield "twelve-bit.tif", Image.fromarray(gray.astype(np.uint16) * 16), {}
    yield "float.tif", Image.fromarray(gray / np.float32(255)), {}
    yield "integer.tif", image.convert("I"), {}
    yield "lossless.webp", image, {"lossless": True}
    yield "turned.png", image.rotate(90, expand=True), {"exif": turned}
    yield "turned.jpg", image.rotate(90, expand=True).convert("CMYK"), {"exif": turned, "quality": 100}


def test_every_way_of_storing_a_picture_reads_alike(tmp_path, problem):
    gray = np.array(Image.fromarray(problem.image).convert("L"))
    for name, image, options in stored_forms(gray):
        image.save(tmp_path / name, **options)
        assert abs(read_image(tmp_path / name).astype(int) - gray[..., None]).max() <= 2, name


def test_light_ink_on_a_dark_background_is_parsed_like_dark_on_light(parser, problem, parsed):
    light = problem.image.astype(int)
    dark = 255 + light - light.max(2, keepdims=True) - light.min(2, keepdims=True)
    assert parser.parse(dark.astype(np.uint8)).scene == parsed.scene


def test_ink_on_a_transparent_image_is_seen_whether_black_or_white(tmp_path):
    ink = np.zeros((60, 80, 4), np.uint8)
    ink[30:33, 10:70, 3] = 255
    for level in (0, 255):
        ink[..., :3] = level
        Image.fromarray(ink).save(tmp_path / "ink.png")
        assert np.array_equal(Figure(read_image(tmp_path / "ink.png")).original[..., 0], 255 - ink[..., 3])


def test_a_parse_is_saved_into_a_new_folder_as_its_schema_says(tmp_path, parser, parsed):
    for each in (parsed, parser.parse(np.full((50, 50, 3), 255, np.uint8))):
        each.save(path := tmp_path / "new" / "scene.json", "figure.png")
        validate(written := json.loads(path.read_bytes()), SCHEMA)
        assert written.keys() <= SCHEMA["properties"].keys() and written["format_version"] == 1


def test_an_opened_image_is_refused_with_the_fix(parser, problem):
    with pytest.raises(TypeError, match="path, or its pixels"):
        parser.parse(Image.fromarray(problem.image))


def test_an_image_over_the_pixel_limit_is_refused(tmp_path):
    Image.new("1", (7000, 7000)).save(tmp_path / "huge.png")
    with pytest.raises(ValueError, match="huge.png.*over 40,000,000 pixels"):
        read_image(tmp_path / "huge.png")


def test_the_command_skips_what_it_cannot_read_and_overwrites_nothing(tmp_path, problem, capsys):
    first, second, out = tmp_path / "a", tmp_path / "b", tmp_path / "out"
    for folder in (first, second, out):
        folder.mkdir()
    Image.fromarray(problem.image).save(first / "ramp.png")
    for name in ("Ramp.png", "gold.png"):
        shutil.copy(first / "ramp.png", second / name)
    (second / "broken.jpg").write_text("not a picture")
    write_scene(out / "gold.json", problem.scene)
    gold = (out / "gold.json").read_bytes()

    with pytest.raises(ValueError, match="2 of 4 images were skipped"):
        parse([first / "ramp.png", second], out)

    errors = capsys.readouterr().err
    assert "broken.jpg" in errors and "gold.json exists and is not an unedited parse" in errors
    assert (out / "gold.json").read_bytes() == gold
    assert read_scene(out / "ramp.json") == read_scene(out / "Ramp-2.json")
    assert json.loads((out / "Ramp-2.json").read_bytes())["image"] == "Ramp.png"
    assert (out / "ramp.overlay.png").exists()
    assert load_labels(out / "ramp.json", Figure(problem.image)) is None


def test_parsing_again_replaces_only_the_same_images_unedited_parse(tmp_path, problem):
    images, out = [tmp_path / "ramp.png", tmp_path / "ramp.bmp"], tmp_path / "out"
    for image in images:
        Image.fromarray(problem.image).save(image)
    for image in (*images, images[1]):
        parse([image], out)
    assert sorted(path.name for path in out.glob("*.json")) == ["ramp-2.json", "ramp.json"]
    assert len(read_folder(tmp_path, [".png"]).entries) == 1
    edited = json.loads((out / "ramp.json").read_bytes()) | {"literals": []}
    (out / "ramp.json").write_text(json.dumps(edited))
    with pytest.raises(ValueError, match="1 of 1"):
        parse(images[:1], out)


def test_labels_for_an_image_of_another_size_are_refused(tmp_path, problem):
    write_scene(tmp_path / "ramp.json", problem.scene.scaled(2))
    with pytest.raises(ValueError, match="ramp.json: its size is"):
        load_labels(tmp_path / "ramp.json", Figure(problem.image))


def test_stages_that_a_scene_file_lacks_are_unlabelled(tmp_path, problem):
    (tmp_path / "ramp.json").write_text(json.dumps({"size": problem.scene.size, "elements": []}))
    labels = load_labels(tmp_path / "ramp.json", Figure(problem.image))
    assert [stage for stage, values in labels.items() if values is not None] == ["object", "high_level"]
