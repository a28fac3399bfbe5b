"""Problem files and books as one corpus, and our parses of their problems."""

import json

import pytest

from nutsbolts.datasets import parsed_cases
from nutsbolts.datasets.corpus import Corpus, read_corpus
from nutsbolts.datasets.parsed_cases import top_up, with_parse
from nutsbolts.physics.language.statements import Quantity

SLED = "A 2 kg sled is pulled by 6 N. Find (a) its acceleration and (b) its weight."
PARSE = "mass(sled, 2 kg); net_force(sled, 6 N); a: acceleration(sled, ?)\n= a: 4 m/s^2; b: 19.6 N\n"


@pytest.fixture
def tmp_path(tmp_path_factory):
    """Pytest's own has `test` in its name, which would hold everything out."""
    return tmp_path_factory.mktemp("data")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def rows(path, *given):
    write(path, "".join(json.dumps(row) + "\n" for row in given))


def book(folder, **modules):
    listed = "".join(f'<module document="{name}"/>' for name in modules)
    write(folder / "collections/primer.collection.xml", f"<collection>{listed}</collection>")
    for name, texts in modules.items():
        exercise = '<exercise id="e{}"><problem>{}</problem><solution>7 m</solution></exercise>'
        content = "".join(exercise.format(*numbered) for numbered in enumerate(texts))
        write(folder / f"modules/{name}/index.cnxml", f"<document>{content}</document>")


def splits(data):
    return {case.id: case.split for case in read_corpus(data).cases}


def test_names_and_the_manifest_split_files_and_books(tmp_path):
    for name in ("a.jsonl", "b-dev.JSONL", "c.jsonl"):
        rows(tmp_path / name, {"id": name[0], "text": name})
    book(tmp_path / "one", m1=["How far?"], m2=["How high?"])
    book(tmp_path / "test/two", m3=["How long?"])
    write(tmp_path / "manifest.csv", "path,split\nc.jsonl,test\none/modules/m2,dev\n")
    assert splits(tmp_path) == {
        "a.jsonl#a": "train",
        "b-dev.JSONL#b": "dev",
        "c.jsonl#c": "test",
        "one#m1-e0": "train",
        "one#m2-e0": "dev",
        "test/two#m3-e0": "test",
    }
    assert splits(tmp_path / "one") == {"one#m1-e0": "train", "one#m2-e0": "train"}
    assert splits(tmp_path / "b-dev.JSONL") == {"b-dev.JSONL#b": "dev"}


def test_a_held_out_id_or_text_is_never_fitted_but_a_line_number_is_no_id(tmp_path):
    rows(
        tmp_path / "dev.jsonl",
        {"text": "A 4.0-kg cart?"},
        {"id": "q", "text": "Why?"},
        {"id": "m1-e0", "text": "?"},
    )
    latex = r"a $4.0 \mathrm{~kg}$  cart?"
    rows(tmp_path / "a.jsonl", {"text": "How far?"}, {"text": latex}, {"id": "q", "text": "When?"})
    book(tmp_path / "book", m1=["How high?", "Why?"])
    corpus = read_corpus(tmp_path)
    assert [case.id for case in corpus.train] == ["a.jsonl#1"]
    assert [each.reason for each in corpus.skipped] == [
        "line 2: has the text of the held-out dev.jsonl#1",
        "line 3: has the id of the held-out dev.jsonl#q",
        "line 1: has the id of the held-out dev.jsonl#m1-e0",
        "line 1: has the text of the held-out dev.jsonl#q",
    ]


def test_a_problem_in_a_file_and_a_book_counts_once_with_the_files_key(tmp_path):
    key = [{"value": 5, "unit": "m"}]
    rows(tmp_path / "z.jsonl", {"id": "m1-e0", "text": "Reworded?", "answers": key}, {"text": "How high?"})
    book(tmp_path / "book", m1=["How far?", "How high?", "How deep?"])
    assert {case.id: case.truth.answers for case in read_corpus(tmp_path).cases} == {
        "z.jsonl#m1-e0": {"": Quantity(5, "m")},
        "z.jsonl#2": {},
        "book#m1-e2": {"": Quantity(7, "m")},
    }


def test_bad_rows_and_other_jsonl_files_are_named(tmp_path):
    write(tmp_path / "a.jsonl", '{"text": "How far?"}\n{oops\n')
    rows(tmp_path / "log.jsonl", {"loss": 1}, {"loss": 2})
    write(tmp_path / "void.jsonl", "")
    corpus = read_corpus(tmp_path)
    assert len(corpus.cases) == 1
    assert [(each.path.name, *each.reason.split(": ")[:2]) for each in corpus.skipped[1:]] == [
        ("log.jsonl", "not a problem file", "line 1"),
        ("void.jsonl", "not a problem file", "it is empty"),
    ]
    assert corpus.skipped[0].reason.startswith("line 2: not valid JSON")


@pytest.fixture
def labels(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("labels")
    write(folder / "train-1.txt", f"# m1-a\n{PARSE}# 7\n{PARSE}")
    write(folder / "dev.txt", f"# m1-b\n{PARSE}")
    write(folder / "own-1.txt", "".join(f"# own-{n}\n> Sled {n}?\n{PARSE}" for n in range(6)))
    monkeypatch.setattr(parsed_cases, "FOLDER", folder)


def parsed(path, **row):
    rows(path, {"text": SLED} | row)
    return with_parse(read_corpus(path).cases[0]).truth


@pytest.mark.parametrize(
    ("name", "row", "is_parsed"),
    [
        ("a", {"id": "m1-a"}, True),
        ("a", {"id": "m1-a", "text": SLED.replace("2 kg", "two kg")}, True),
        ("a", {"id": "m1-a", "text": SLED.replace("6 N", "8 N")}, False),
        ("a", {"id": "7"}, False),
        ("a", {"id": "7", "source": "question-library"}, True),
        ("a", {"id": "m1-b"}, False),
        ("dev", {"id": "m1-b"}, True),
        ("dev", {"id": "m1-a"}, False),
    ],
)
def test_a_parse_needs_its_id_its_amounts_and_its_split(tmp_path, labels, name, row, is_parsed):
    assert (parsed(tmp_path / f"{name}.jsonl", **row).statements is not None) == is_parsed


def test_a_labellers_answers_only_fill_gaps_in_train_keys(tmp_path, labels):
    key, printed = [{"part": "a", "value": 3, "unit": "m/s^2"}], {"a": Quantity(3, "m/s^2")}
    truth = parsed(tmp_path / "a.jsonl", id="m1-a", answers=key)
    assert (truth.answers, truth.fitted.answers) == (printed, printed | {"b": Quantity(19.6, "N")})
    assert parsed(tmp_path / "dev.jsonl", id="m1-b", answers=key).fitted.answers == printed


@pytest.mark.parametrize(("keys", "parses", "added"), [(5, 1, 3), (1, 4, 4), (0, 0, 0)])
def test_a_top_up_stops_when_there_are_enough_keys_and_parses(labels, monkeypatch, keys, parses, added):
    monkeypatch.setattr(parsed_cases, "FEWEST_KEYS", keys)
    monkeypatch.setattr(parsed_cases, "FEWEST_PARSES", parses)
    top_up(corpus := Corpus())
    assert [case.truth.own for case in corpus.train] == [True] * added


def test_our_own_problem_is_not_fitted_if_it_is_held_out(tmp_path, labels):
    rows(tmp_path / "test.jsonl", {"text": "Sled 3?"})
    top_up(corpus := read_corpus(tmp_path))
    assert sorted(case.problem.id for case in corpus.train) == [f"own-{n}" for n in (0, 1, 2, 4, 5)]
