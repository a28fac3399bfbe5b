"""Labels of a user's pipeline, in JSON files and in `labels.csv`."""

import pytest

from nutsbolts import Pipeline
from nutsbolts.datasets.folder import read_folder
from nutsbolts.datasets.label_tables import with_label_tables
from nutsbolts.datasets.stage_labels import LabelReader


@pytest.fixture
def reader():
    pipeline = Pipeline()
    pipeline.stage("grand_total", value_type=str)
    pipeline.stage("count", value_type=int)
    pipeline.stage("shop")
    return LabelReader(pipeline)


def folder(root, table, *names):
    for name, text in {**{name: name for name in names}, "labels.csv": table}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return with_label_tables(root, read_folder(root, None))


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ('{"grand_total": "12.90", "count": "3"}', {"grand_total": ["12.90"], "count": [3]}),
        ('\ufeff{"Grand Total": 12.90, "note": 1, "count": NaN}', {"grand_total": ["12.90"]}),
        ('{"shop": [], "count": null, "grand_total": ""}', {"shop": []}),
    ],
)
def test_a_file_gives_plain_values(tmp_path, reader, text, labels):
    (path := tmp_path / "a.json").write_text(text, encoding="utf-8")
    assert reader.from_file(path) == labels


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"shop": "a", "shop": "b"}', "'shop' is repeated"),
        (b'{"shop": "a", "Shop": "b"}', "labelled twice"),
        (b"{'shop': 'a'}", "not JSON.*line 1"),
        (b'{"shop": "caf\xe9"}', "save it as UTF-8"),
        (b'{"count": "many"}', "'count' is no value"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, reader, content, cause):
    (path := tmp_path / "a.json").write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        reader.from_file(path)


def test_a_table_labels_items_of_any_type_by_row(tmp_path, reader):
    table = "Export\n\nItem;Grand total;count;shop\na;12.90;3;Deli\nA.json;;;Mill\n;;;\nx\\b;;4\nabsent;1;;\n"
    found = folder(tmp_path / "data", table, "a.json", "x/b.json", "c.json")
    assert {entry.id: reader.from_cells(entry.cells) for entry in found.entries} == {
        "a.json": {"grand_total": ["12.90"], "count": [3], "shop": ["Deli", "Mill"]},
        "c.json": {},
        "x/b.json": {"count": [4]},
    }
    assert [each.reason for each in found.skipped] == ["row 8: 'absent' is not among the usable items"]
    assert folder(tmp_path / "data", table.replace("Mill", "Hill")).fingerprint != found.fingerprint


def test_a_row_must_name_one_item(tmp_path):
    found = folder(tmp_path / "data", "item,shop\na.txt,Deli", "a.txt", "x/a.txt")
    assert [entry.id for entry in found.entries if entry.cells] == ["a.txt"]
    with pytest.raises(ValueError, match="row 2: 'a' names both a.txt and x/a.txt"):
        folder(tmp_path / "data", "item,shop\na,Deli")
