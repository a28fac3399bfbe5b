"""What each release stored opens, and predicts rightly."""

import json

import pyarrow.parquet as pq
import pytest

from nutsbolts import LabelModel
from nutsbolts.physics import DiagramParser, ProblemSolver, read_scene
from nutsbolts.physics.scoring import score_scene
from nutsbolts.relations import RelationExtractor
from nutsbolts.solver.pipeline.graph import Graph

pytestmark = pytest.mark.filterwarnings("ignore::nutsbolts.MigrationWarning")


def test_a_users_model_gives_the_predictions_that_were_stored_with_it(stored, tills):
    model = tills.load_model(stored / "workspace/model")
    rows = (
        pq.read_table(stored / "workspace/predict/predictions.parquet").to_pandas().query("stage == 'total'")
    )
    found = model.predict_all([stored / "receipts" / item for item in rows["item"]])
    assert len(rows) == 16 and set(rows.model_version) == {model.version}
    for row, prediction in zip(rows.itertuples(), found, strict=True):
        label = json.loads((stored / "receipts" / row.item).with_suffix(".json").read_bytes())
        assert prediction["total"] == [row.value] == [label["total"]]
        assert prediction.candidates("total")[row.value] == pytest.approx(row.confidence, abs=1e-3)


def test_factor_tables(stored, tills):
    graph = Graph.load(stored / "workspace/factors/shard-000", tills)
    assert graph.gold["total"] == (graph.truth == 1).sum() == 16
    assert graph.factors.variables == len(graph.atoms) and graph.factors.rule.max() < len(graph.weights)


def test_a_diagram_model_and_a_scene_file(stored):
    parse = DiagramParser(stored / "physics").parse(stored / "figure.png")
    assert score_scene(read_scene(stored / "figure.json"), parse.scene)["parse"].f1 > 0.7


def test_a_problem_model(stored):
    solver = ProblemSolver(stored / "physics", confidence=0.5)
    (part,) = solver.solve("A net force of 12 N acts on a 3.0 kg cart. What is its acceleration?").parts
    assert str(part.solution.quantity) == "4 m/s^2"


def test_a_label_model(stored):
    model = LabelModel.load(stored / "labels")
    assert model.class_names == ["ham", "spam"] and model.predict([[1, 1, -1], [0, -1, 0]]).tolist() == [1, 0]
    assert model.predict([[-1, -1, -1]] * 2, ["win a cash prize", "see you at lunch"]).tolist() == [1, 0]


def test_a_relation_model(stored):
    extractor = RelationExtractor.load(stored / "relations")
    found = extractor.predict("Hana Berg works at Corvid Ltd. Ivo Gill sued Alder Inc.")
    assert found["relation"] == [("text:hana berg", "text:corvid ltd")]


def test_the_predictions_table_names_its_format(stored):
    for table in ("workspace/predictions.parquet", "workspace/predict/predictions.parquet"):
        assert int(pq.read_schema(stored / table).metadata[b"nutsbolts.predictions.version"]) >= 2
