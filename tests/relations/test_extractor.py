import json
import re
import runpy
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from nutsbolts.relations import Document, LabelledDocument, Mention, Relation, RelationExtractor, RelationType
from nutsbolts.relations.supervision import scores
from nutsbolts.solver.pipeline.scores import summed

ROOT = Path(__file__).parents[2]
TEXT = "Hana Berg works at Corvid Ltd. Ivo Gill sued Alder Inc."


def test_it_finds_the_relations_of_unseen_raw_text(extractor, employment, news):
    found = extractor.predict_all([each.document for each in news["test"]])
    total = summed(scores(employment, each, own) for each, own in zip(news["test"], found, strict=True))
    assert min(total[stage].f1 for stage in ("mention", "pair", "relation")) > 0.85
    assert not any(prediction.failures for prediction in found)


def test_a_prediction_has_all_three_stages_and_explains_itself(extractor):
    found = extractor.predict(TEXT)
    assert found["relation"] == [Relation("text:hana berg", "text:corvid ltd")]
    assert [TEXT[pair.start : pair.end] for pair in found["pair"]] == ["Hana Berg works at Corvid Ltd."]
    assert len(found["mention"]) == 4
    assert "supports_employed voted 1.00" in str(found.explain(found["pair"][0]))


@pytest.mark.parametrize("text", ["", " \n", "Nobody would comment.", "(A) ((", "\ud800 Corvid Ltd"])
def test_text_without_a_pair_has_no_relation(extractor, text):
    found = extractor.predict(text)
    assert (found["relation"], found.status, found.failures) == ([], "ok", {})


def test_a_saved_model_predicts_the_same(extractor, tmp_path):
    extractor.save(tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".safetensors"}
    loaded = RelationExtractor.load(tmp_path)
    assert loaded.relation == extractor.relation
    assert loaded.predict(TEXT).table().equals(extractor.predict(TEXT).table())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "has format 2"),
        ({"tallies": 3}, "is damaged: tallies"),
        ({"weights_digest": "0"}, "relations.safetensors is missing, damaged"),
        ({"lexicon": {}}, "fit it again"),
    ],
)
def test_a_changed_model_is_refused(extractor, tmp_path, change, message):
    extractor.save(tmp_path)
    path = tmp_path / "relations.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(ValueError, match=message):
        RelationExtractor.load(tmp_path)


def test_labels_cannot_be_given_to_a_prediction(extractor, news):
    with pytest.raises(TypeError, match="not a LabelledDocument"):
        extractor.predict(news["test"][0])


def test_supplied_mentions_are_ignored_by_a_model_that_had_none(extractor):
    with pytest.warns(UserWarning, match="ignored"):
        found = extractor.predict(Document(TEXT, (Mention(10, 15, "Person", "P1"),)))
    assert dict(found) == dict(extractor.predict(TEXT))


def test_a_tagger_can_stand_in_for_labelled_mentions_and_is_then_needed(employment, news):
    tagged = [
        replace(e, document=replace(e.document, supplied=e.mentions), mentions=None) for e in news["train"]
    ]
    extractor = RelationExtractor.fit(employment, tagged[:8])
    supplied = Mention(0, 2, "Person", "P7"), Mention(12, 14, "Company", "C7")
    assert extractor.predict(Document("Qi works at ZX.", supplied))["relation"] == [Relation("P7", "C7")]
    with pytest.raises(ValueError, match="supply them"):
        extractor.predict(TEXT)


def test_a_symmetric_relation_is_found_once_in_either_order():
    def story(text, *married):
        names = re.finditer("Zoe|Al|Mia|Ben", text)
        mentions = tuple(Mention(*name.span(), "Person", name[0]) for name in names)
        return LabelledDocument(Document(text), mentions, tuple(Relation(*two) for two in married))

    cues = {"supports": {"wed": "{subject} married {object}"}, "opposes": {"met": "{subject} met {object}"}}
    spouse = RelationType(name="spouse", subject="Person", object="Person", symmetric=True, **cues)
    stories = [story(f"In {year} Zoe married Al. Mia met Ben.", ("Zoe", "Al")) for year in range(4)]
    stories += [story(f"In {year} Ben married Mia. Al met Zoe.", ("Ben", "Mia")) for year in range(4)]
    found = RelationExtractor.fit(spouse, stories).predict("In 9 Mia married Al. Zoe met Ben.")
    assert found["relation"] == [Relation("Al", "Mia")]


def test_documents_of_another_relation_are_refused(employment, news):
    with pytest.raises(ValueError, match="mention of the type 'Chemical'"):
        RelationExtractor.fit(RelationType.load("chemical-disease"), news["train"])
    with pytest.raises(ValueError, match="the relation 'works_for'"):
        RelationExtractor.fit(employment, [replace(each, relations=()) for each in news["train"]])


def test_cues_alone_decide_where_no_relation_is_labelled(employment, news):
    extractor = RelationExtractor.fit(employment, [replace(each, relations=None) for each in news["train"]])
    assert extractor.predict(TEXT)["relation"] == [Relation("text:hana berg", "text:corvid ltd")]


def test_the_papers_mode_fits_too(employment, news):
    found = RelationExtractor.fit(employment, news["train"][:15], mode="paper").predict(TEXT)
    assert found["relation"][0] == Relation("text:hana berg", "text:corvid ltd")


def test_the_manuals_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples/relations", "examples/relations")
    runpy.run_path("examples/relations/write_news.py")["write_news"](Path("news"), {"train": 12})
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/relations.md").read_text("utf-8"), re.DOTALL)[1], {})
    assert "accepted" in capsys.readouterr().out
