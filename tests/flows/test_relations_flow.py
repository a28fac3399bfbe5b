"""`nutsbolts relations`, from a corpus to rows of JSON."""

import json
import runpy
from pathlib import Path

import jsonschema
import pandas as pd
import pytest

from nutsbolts.cli.main import main
from nutsbolts.relations.rows import Row

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/relations"
SCHEMA = json.loads((ROOT / "docs/schemas/relations.schema.json").read_bytes())


def learn(workspace, *arguments):
    declared = "--relation", EXAMPLE / "employment.toml", "--workspace", workspace
    return main(["relations", "learn", *map(str, arguments + declared)])


@pytest.fixture(scope="module")
def learned(new_workspace, tmp_path_factory):
    data, workspace = tmp_path_factory.mktemp("news"), new_workspace()
    runpy.run_path(str(EXAMPLE / "write_news.py"))["write_news"](data, {"train": 16, "test": 4})
    mention = {"start": 0, "end": 6, "type": "Person", "concept": "SECRET"}
    (data / "dev.jsonl").write_text(json.dumps({"text": "Xyzzyq left.", "mentions": [mention]}))
    assert learn(workspace, data) == 0
    return data, workspace


def test_a_run_leaves_scores_factor_tables_and_predictions(learned, logged):
    _, workspace = learned
    metrics = logged(workspace)[1].data.metrics
    assert (metrics["items/train"], metrics["items/dev"], metrics["items/test"]) == (16, 1, 4)
    assert metrics["test/relation/f1"] > 0.7 and metrics["trust/pair/wording"] > 0.5
    assert set(pd.read_parquet(workspace / "factors/shard-000/atoms.parquet").stage) == {
        "mention",
        "pair",
        "relation",
    }
    assert "test.jsonl#test-0" in set(pd.read_parquet(workspace / "predictions.parquet")["item"])
    assert b"SECRET" not in (workspace / "model/relations.json").read_bytes()


def test_extraction_repeats_the_runs_predictions_with_or_without_labels(learned, tmp_path):
    data, workspace = learned
    labelled = map(json.loads, (data / "test.jsonl").read_text().splitlines())
    (bare := tmp_path / "bare.jsonl").write_text(
        "\n".join(json.dumps({k: r[k] for k in ("id", "text")}) for r in labelled)
    )
    table = pd.read_parquet(workspace / "predictions.parquet").query(
        "split == 'test' and stage == 'relation'"
    )
    expected = [
        (item.partition("#")[2], *json.loads(value)) for item, value in table[["item", "value"]].values
    ]
    for source in (data / "test.jsonl", bare):
        out = tmp_path / "out.jsonl"
        assert (
            main(["relations", "extract", str(source), "--workspace", str(workspace), "--out", str(out)]) == 0
        )
        rows = [json.loads(line) for line in out.read_text().splitlines()]
        assert [(row["id"], r["subject"], r["object"]) for row in rows for r in row["relations"]] == expected
        jsonschema.validate(rows[0], SCHEMA)
        assert rows[0]["model_version"] == table.model_version.iloc[0]


def test_the_published_schema_is_that_of_the_rows():
    assert Row.model_json_schema() == SCHEMA


def test_mistakes_are_told_in_a_line_and_spare_the_model(learned, capsys):
    data, workspace = learned
    test, before = str(data / "test.jsonl"), (workspace / "model/relations.json").read_bytes()
    assert learn(workspace, test) == 1
    assert main(["relations", "extract", test, "--model", str(data)]) == 1
    assert main(["relations", "extract", test, "--workspace", str(workspace), "--out", test]) == 1
    errors = capsys.readouterr().err
    assert all(words in errors for words in ("no train documents", "not a model of relations", "is an input"))
    assert (workspace / "model/relations.json").read_bytes() == before
