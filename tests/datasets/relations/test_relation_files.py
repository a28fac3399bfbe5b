import json

import pytest

from nutsbolts.datasets.relations import read_documents
from nutsbolts.datasets.relations.corpus import read_corpus, without_copies
from nutsbolts.relations import Document, LabelledDocument, Mention, Relation, RelationType

CID = RelationType.load("chemical-disease")
PUBTATOR = """\
1|t|Zorbin gout.
1|a|Liver and skin harm | rash.
1\t0\t6\tZorbin\tChemical\tC1
1\t7\t11\tgout\tDisease\t-1
1\t13\t32\tLiver and skin harm\tDisease\tD1|D2\tLiver harm|skin harm
1\tCID\tC1\tD1
1\tTreats\tC1\tD2

2|t|Nothing.
"""
TEXT = "Zorbin gout. Liver and skin harm | rash."
MENTIONS = (
    Mention(0, 6, "Chemical", "C1"),
    Mention(7, 11, "Disease", "text:gout"),
    Mention(13, 32, "Disease", "D1|D2"),
)
EXPECTED = [
    LabelledDocument(Document(TEXT, None, "1"), MENTIONS, (Relation("C1", "D1"),)),
    LabelledDocument(Document("Nothing.", None, "2"), (), ()),
]
ROWS = [
    {
        "id": 1,
        "text": TEXT,
        "mentions": [m._asdict() | {"concept": None if m.start == 7 else m.concept} for m in MENTIONS],
        "relations": [
            {"subject": "zorbin", "object": "D1"},
            {"subject": "C1", "object": "D2", "type": "Treats"},
        ],
    },
    {"id": "2", "text": "Nothing.", "mentions": [], "relations": [], "year": 1999},
]
JSONL = "".join(f"{json.dumps(row)}\n" for row in ROWS)


def written(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


@pytest.mark.parametrize(("name", "text"), [("a.txt", PUBTATOR), ("a.jsonl", JSONL), ("a.json", JSONL)])
@pytest.mark.parametrize(
    "saved",
    [
        str,
        str.rstrip,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\n \n"),
    ],
    ids=["plain", "no last newline", "windows", "blank lines"],
)
def test_both_formats_read_alike_however_they_were_saved(tmp_path, name, text, saved):
    assert read_documents(written(tmp_path / name, saved(text)), CID) == EXPECTED


def test_files_without_annotations_have_no_labels(tmp_path):
    for name, text in {
        "a.txt": "a|t|Some\na|a|words",
        "a.jsonl": '{"id": "a", "text": "Some words"}',
    }.items():
        assert read_documents(written(tmp_path / name, text), CID) == [
            LabelledDocument(Document("Some words", None, "a"))
        ]


def test_plain_text_is_one_document_whose_offsets_count_every_character(tmp_path):
    (found,) = read_documents(written(tmp_path / "note.txt", "\ufeffOne.\r\nTwo."), CID)
    assert found == LabelledDocument(Document("One.\r\nTwo.", None, "note"))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", PUBTATOR.replace("0\t6", "1\t7"), "line 3: the offsets 1 to 7 hold 'orbin '"),
        ("a.txt", PUBTATOR.replace("7\t11", "7\t99"), "line 4: the offsets 7 to 99 are no span"),
        ("a.txt", PUBTATOR.replace("7\t11", "7\tx"), "line 4: expected"),
        ("a.txt", PUBTATOR.replace("1\tCID\tC1\t", "1 CID C1 "), "line 6: expected"),
        ("a.txt", PUBTATOR.replace("1\tCID", "3\tCID"), "line 6: no line 3|t|"),
        ("a.txt", PUBTATOR.replace("2|t|", "1|t|"), "line 9: the document 1 began on line 1"),
        ("a.txt", PUBTATOR.replace("Nothing", "Né").encode("cp1252"), "line 9: it is not UTF-8"),
        ("a.jsonl", JSONL + "\n{", "line 4: Invalid JSON"),
        ("a.jsonl", '{"body": "x"}', "line 1: text: Field required"),
        ("a.jsonl", JSONL + JSONL, "line 3: the id '1' is that of line 1"),
        ("a.jsonl", JSONL.replace('"end": 6', '"end": 0'), "line 1: the offsets 0 to 0"),
    ],
)
def test_a_fault_is_named_by_file_and_line(tmp_path, name, text, message):
    with pytest.raises(ValueError) as error:
        read_documents(written(tmp_path / name, text), CID)
    assert f"{name}, {message}" in str(error.value)


def test_supplied_mentions_stay_apart_from_the_labels(tmp_path):
    corpus = written(tmp_path / "a.txt", PUBTATOR)
    table = written(
        tmp_path / "m.tsv", 'id\tstart\tend\ttext\ttype\tconcept\n"1"\t35\t39\trash\t"Disease"\tD7\n'
    )
    with pytest.warns(UserWarning, match="no mentions for 1 of 2 documents, such as '2'"):
        first, second = read_documents(corpus, CID, table)
    assert (first.document.supplied, second.document.supplied) == ((Mention(35, 39, "Disease", "D7"),), ())
    assert first.mentions == MENTIONS
    with pytest.raises(ValueError, match="no mentions for any"):
        read_documents(corpus, CID, written(table, "9\t0\t1\tx\tDisease\tD7"))
    with pytest.raises(ValueError, match="m.tsv, line 2: expected a mention"):
        read_documents(corpus, CID, written(table, "1\t35\t39\trash\tDisease\tD7\n1\t35\t39"))


def test_names_give_splits_and_a_copy_of_a_held_out_text_is_not_fitted(tmp_path):
    data = tmp_path / "data"
    written(data / "X_TrainingSet.txt", PUBTATOR)
    written(data / "X_DevelopmentSet.txt", "7|t|NOTHING.")
    written(data / "test.jsonl", '{"text": "More."}')
    corpus = without_copies(read_corpus([data, data / "test.jsonl"], CID))
    splits = {"X_DevelopmentSet.txt#7": "dev", "X_TrainingSet.txt#1": "train", "test.jsonl#1": "test"}
    assert {case.id: case.split for case in corpus.cases} == splits
    assert [each.reason for each in corpus.skipped] == [
        "line 9: a copy of the held-out X_DevelopmentSet.txt#7"
    ]


def test_a_relation_of_something_unmentioned_is_pointed_out(tmp_path):
    with pytest.warns(UserWarning, match="line 1: 'zorbn' is no mention's"):
        read_documents(written(tmp_path / "a.jsonl", JSONL.replace('"zorbin"', '"zorbn"')), CID)


def test_an_empty_file_is_named_and_skipped(tmp_path):
    empty = written(tmp_path / "empty.txt", " \n")
    with pytest.raises(ValueError, match="empty.txt: it is empty"):
        read_corpus([tmp_path], CID)
    written(tmp_path / "full.txt", "Zorbin gout.")
    corpus = read_corpus([tmp_path], CID)
    assert len(corpus.cases) == 1 and [(each.path, each.reason) for each in corpus.skipped] == [
        (empty, "it is empty")
    ]


def test_a_json_array_is_refused_with_the_fix(tmp_path):
    with pytest.raises(ValueError, match="line 1: a JSON array; write one object a line"):
        read_documents(written(tmp_path / "a.json", '[\n{"text": "Zorbin gout."}\n]'), CID)
