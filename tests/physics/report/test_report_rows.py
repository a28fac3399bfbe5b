import json
import math
from dataclasses import replace
from pathlib import Path

import pint
import pytest
from jsonschema import Draft202012Validator

from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.report import as_row
from nutsbolts.physics.report.rows import error_row, json_line

SCHEMA = json.loads((Path(__file__).parents[3] / "docs/schemas/solution.schema.json").read_bytes())


def written(row):
    row = json.loads(json_line(row))
    Draft202012Validator(SCHEMA).validate(row)
    return row


def test_the_schema_is_one_and_refuses_an_answer_without_its_unit(sled):
    Draft202012Validator.check_schema(SCHEMA)
    assert not Draft202012Validator(SCHEMA).is_valid(as_row(sled) | {"answers": [{"part": "", "value": 1}]})


def test_unanswered_parts_are_listed_apart(sled):
    row = written(as_row(sled))
    assert (row["id"], row["status"], row["reason"]) == ("q1", "partial", "(b) it needs the time")
    assert row["answers"] == [{"part": "a", "value": 3.0, "unit": "m/s^2"}]
    assert row["unanswered"] == [{"part": "b", "reason": "it needs the time"}]
    assert row["parse"]["literals"][0] == {"literal": "mass(sled, 2 kg)", "confidence": 0.96, "span": [2, 8]}
    (derivation,) = row["derivation"]
    assert (derivation["steps"][0]["substitution"], derivation["confidence"]) == ("6 = 2·a", 0.9991)


def test_the_status_says_how_much_was_answered(sled):
    rows = as_row(replace(sled, parts=sled.parts[:1])), as_row(replace(sled, parts=sled.parts[1:]))
    assert [(row["status"], row["reason"]) for row in map(written, (*rows, error_row("q", "too long")))] == [
        ("answered", None),
        ("unanswered", "(b) it needs the time"),
        ("error", "too long"),
    ]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"choice": "B"}, {"choice": "B"}),
        ({"quantity": None, "expression": "F/m"}, {"expression": "F/m"}),
        ({"quantity": Quantity(0.5), "expression": "1/2"}, {"value": 0.5, "unit": ""}),
    ],
)
def test_an_answer_has_just_one_form(answering, changes, expected):
    assert written(as_row(answering(**changes)))["answers"] == [{"part": "", **expected}]


def test_revolutions_are_spelt_as_a_plain_pint_registry_knows_them(answering):
    (answer,) = as_row(answering(quantity=Quantity(30, "rev/min")))["answers"]
    assert pint.UnitRegistry().Quantity(answer["value"], answer["unit"]).m_as("rad/s") == pytest.approx(
        math.pi
    )


def test_figures_have_their_own_literals(with_figure):
    parse = written(as_row(with_figure))["parse"]
    assert [figure["file"] for figure in parse["figures"]] == ["sled.png"]
    assert parse["from_figures"] == [{"literal": "depicts(b1, sled)", "confidence": 0.7}]


def test_a_line_is_strict_json_on_one_line(sled, answering):
    text = "θ\u2028\x9b\x1b\U000e0001\udcff"
    (line,) = json_line(as_row(replace(sled, text=text))).decode().splitlines()
    assert line.isprintable() and "θ" in line and json.loads(line)["parse"]["text"] == text
    with pytest.raises(ValueError, match="JSON"):
        json_line(as_row(answering()) | {"id": math.nan})
