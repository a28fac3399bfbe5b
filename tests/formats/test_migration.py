"""A model outlives changes to this package's approximators and rules, and not to the user's."""

import json
import shutil

import pytest

from nutsbolts import MigrationWarning, Pipeline
from nutsbolts.physics import DiagramParser, diagram_pipeline, problem_pipeline, read_scene
from nutsbolts.physics.diagram import networks
from nutsbolts.physics.diagram.pipeline import PROFILES
from nutsbolts.physics.scoring import score_scene
from nutsbolts.relations import RelationExtractor
from nutsbolts.solver.pipeline import compatibility

pytestmark = pytest.mark.filterwarnings("error::nutsbolts.MigrationWarning")

TEXTS = ["6 eggs", "flour 500 g", "2 figs"]


def built_in(function):
    function.__module__ = "nutsbolts.recipes"
    return function


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Makes a pipeline as a release might ship it: with some judges, by name and version, and a rule."""
    monkeypatch.setattr(compatibility, "_PACKAGE", package := tmp_path / "nutsbolts")
    package.mkdir()

    def pipeline(rule="Number(+N) <= 5 .", **judges):
        made = Pipeline(name="recipes")
        number = made.stage("number")
        number.proposer(built_in(lambda text: text.split()), name="words")
        number.judge(built_in(lambda text, word: word.isdigit()), name="digits")
        for name, version in judges.items():
            number.judge(built_in(lambda text, word: word[0].isdigit()), name=name, version=version)
        (package / "rules.psl").write_text(rule)
        made.rule(package / "rules.psl")
        return made

    return pipeline


@pytest.mark.parametrize("mode", ["default", "paper"])
def test_built_in_parts_may_come_go_and_change(release, tmp_path, mode):
    labels = {"number": ["6", "500", "2"]}
    earlier = release("0.1: !Number(N) ^2", kept="1", dropped="1").fit(TEXTS, labels, mode=mode)
    earlier.save(tmp_path / "old")
    later = release("9: Number(N) = 1 ^2", kept="2", added="1")
    with pytest.warns(MigrationWarning, match="dropped is gone.*added is new.*kept was version '1', not '2'"):
        model = later.load_model(tmp_path / "old")
    assert model.predict("take 2 lemons")["number"] == ["2"] and model.weights == {"Number(N) = 1": 0}
    votes = model.trust.votes["number"].to_dict()
    assert votes == {"words": 7, "digits": 7, "kept": 7, "added": 0}

    model.save(tmp_path / "new")
    assert later.load_model(tmp_path / "new").trust.equals(model.trust)


def test_a_users_additions_are_carried_along_but_must_not_change(release, tmp_path):
    def extended(version, mine="1", rule="Number(+N) <= 4 ."):
        pipeline = release(kept=version)
        pipeline.stages["number"].judge(lambda text, word: len(word) < 4, name="mine", version=mine)
        pipeline.rule(rule)
        return pipeline

    extended("1").fit(TEXTS).save(tmp_path)
    with pytest.warns(MigrationWarning):
        assert extended("2").load_model(tmp_path).trust.votes["number", "mine"] == 7
    for changed, cause in [
        (extended("2", mine="2"), "again. number/mine was version '1', not '2'$"),
        (extended("1", rule="Number(+N) <= 3 ."), "<= 3 . is new"),
        (release(kept="1"), "number/mine is gone"),
    ]:
        with pytest.raises(ValueError, match=cause):
            changed.load_model(tmp_path)


def refitted(pipeline, source, folder):
    """A model that names the pipeline's present parts."""
    content = json.loads((shutil.copytree(source, folder) / "model.json").read_bytes())
    parts = compatibility.Parts.of(pipeline)
    present = {"approximators": parts.approximators, "rules": parts.rules, "built_in": parts.built_in}
    (folder / "model.json").write_text(json.dumps(content | present))
    return folder


def retrained(folder, name):
    folder.mkdir(exist_ok=True)
    (folder / name).write_bytes(b"other weights")
    return folder


def test_a_diagram_model_opens_after_its_networks_and_rules_change(stored):
    path = stored / "physics/model.json"
    content = json.loads(path.read_bytes())
    content["approximators"] = {name: version and "old" for name, version in content["approximators"].items()}
    path.write_text(json.dumps(content).replace(content["rules"][0].removesuffix(" ."), "Line(L) -> Gone(L)"))
    with pytest.warns(MigrationWarning, match=r"Gone\(L\).* is gone.* was version 'old'.* more$"):
        parse = DiagramParser(stored / "physics").parse(stored / "figure.png")
    assert score_scene(read_scene(stored / "figure.json"), parse.scene)["parse"].f1 > 0.7


def test_a_users_network_must_stay_while_the_bundled_ones_may_change(stored, tmp_path, monkeypatch):
    usual = refitted(diagram_pipeline(), stored / "physics", tmp_path / "usual")
    monkeypatch.setenv(networks.NETWORKS_VARIABLE, str(retrained(tmp_path / "own", "detector.safetensors")))
    own = refitted(diagram_pipeline(), stored / "physics", tmp_path / "with-own")
    with pytest.raises(ValueError, match="text/detector was version .* not 'own:"):
        DiagramParser(usual)

    (rebundled := tmp_path / "bundled").mkdir()
    for file in networks.BUNDLED.iterdir():
        if file.name != "reader.safetensors":
            (rebundled / file.name).symlink_to(file)
    monkeypatch.setattr(networks, "BUNDLED", retrained(rebundled, "reader.safetensors"))
    with pytest.warns(MigrationWarning, match="text/detector was version 'own:"):
        DiagramParser(own)
    monkeypatch.delenv(networks.NETWORKS_VARIABLE)
    with pytest.raises(ValueError, match="text/detector was version 'own:"):
        DiagramParser(own)


def test_a_model_of_another_built_in_pipeline_is_refused(stored):
    with pytest.raises(ValueError, match="fitted with another pipeline"):
        DiagramParser(stored / "physics", profile="full")


def test_a_relation_model_opens_after_its_rules_change(stored):
    path = stored / "relations/model.json"
    content = json.loads(path.read_bytes())
    path.write_text(json.dumps(content | {"rules": content["rules"][1:]}))
    with pytest.warns(MigrationWarning, match="the rule .* is new"):
        assert RelationExtractor.load(stored / "relations").predict("Hana Berg works at Corvid Ltd.")[
            "relation"
        ]


def test_the_bundled_models_need_no_migration():
    for pipeline in (*map(diagram_pipeline, PROFILES), problem_pipeline()):
        assert len(pipeline.load_model(networks.BUNDLED / pipeline.name).trust) == len(pipeline.voters())
