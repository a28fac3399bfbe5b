import json
from pathlib import Path

import pytest

from nutsbolts.datasets.problems import LONGEST_TEXT, Record, read_problems
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.problem import Problem

GOOD = '{"text": "How fast?"}'


def write(folder: Path, *rows: object) -> Path:
    path = folder / "set.jsonl"
    path.write_text("\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows), "utf-8")
    return path


def test_a_full_row(tmp_path):
    answers = [{"part": "a", "value": 2, "unit": "m/s"}, {"part": "b", "choice": "B"}]
    row = {"id": "p", "source": "quiz", "text": "Go.", "figures": ["art/p.png"], "solution": "2 m/s"}
    path = write(tmp_path, row | {"choices": {"A": "up", "B": "down"}, "answers": answers})
    problem = Problem("Go.", (tmp_path / "art/p.png",), (("A", "up"), ("B", "down")), "p")
    record = Record(problem, {"a": Quantity(2, "m/s"), "b": "B"}, "quiz", "2 m/s", "set.jsonl, line 1")
    assert read_problems(path) == ([record], [])


def test_loose_forms(tmp_path):
    row = {"id": 0, "text": "Go.", "figures": "art\\p.png", "choices": ["up", 2], "answers": {"value": "3"}}
    (first, second), _ = read_problems(write(tmp_path, row, "", GOOD))
    assert first.problem == Problem("Go.", (tmp_path / "art/p.png",), (("a", "up"), ("b", "2")), "0")
    assert first.answers == {"": Quantity(3)}
    assert (first.id, second.id) == (0, "3")


def test_bom_crlf_and_line_separators(tmp_path):
    path = tmp_path / "set.jsonl"
    path.write_bytes(f'\ufeff{{"text": "a\u2028b\x85c"}}\r\n \r\n{GOOD}\r\n'.encode())
    records, skipped = read_problems(path)
    assert [(r.id, r.problem.text) for r in records] == [("1", "a\u2028b\x85c"), ("3", "How fast?")]
    assert not skipped


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('{"text": "a"', "not valid JSON"),
        (r'{"text": "$2 \mathrm{kg}$"}', "backslash twice"),
        (r'{"text": "\ud800"}', "surrogate"),
        pytest.param("[" * 100_000, "nested", id="deep"),
        ("[1]", "JSON object"),
        ({"question": "a"}, "question"),
        ({"text": " "}, '"text"'),
        ({"text": "a", "id": [1]}, '"id"'),
        ({"text": "a", "figures": [3]}, '"figures"'),
        ({"text": "a", "choices": "abc"}, '"choices"'),
        ({"text": "a", "choices": [None]}, "choice 'a'"),
        ({"text": "a" * (LONGEST_TEXT + 1)}, "limit is 20,000"),
    ],
)
def test_a_malformed_row_is_reported_and_the_others_read(tmp_path, row, cause):
    records, (skipped,) = read_problems(write(tmp_path, GOOD, row, GOOD))
    assert [record.id for record in records] == ["1", "3"]
    assert skipped.reason.startswith("line 2: ") and cause in skipped.reason


@pytest.mark.parametrize(
    "answer", ["5 N", {"value": "five"}, {"value": "nan"}, {"value": True}, {"value": 1, "unit": "zorks"}]
)
def test_an_unreadable_answer_leaves_the_row_and_the_rest_of_its_key(tmp_path, answer):
    path = write(tmp_path, {"text": "a", "answers": [answer, {"part": "(B)", "value": 1}]})
    with pytest.warns(UserWarning, match="line 1: an answer"):
        (record,), skipped = read_problems(path)
    assert (record.answers, skipped) == ({"b": Quantity(1)}, [])


def test_repeated_ids_are_kept_apart(tmp_path):
    rows = [{"text": "a", "id": name} for name in (None, 1, "x", "x", "x-2", "1")]
    with pytest.warns(UserWarning, match="line 1: line 2 has the id '1'.*2 more"):
        records, _ = read_problems(write(tmp_path, *rows))
    assert [record.id for record in records] == ["1-2", 1, "x", "x-3", "x-2", "1-3"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (GOOD.encode("utf-16"), "not UTF-8"),
        ('{"text": "30°"}'.encode("cp1252"), "not UTF-8"),
        (f"[\n{GOOD},\n{GOOD}\n]\n".encode(), "JSON array"),
        (b'{\n "text": "a"\n}', "several lines"),
        (b"\n", "is empty"),
    ],
)
def test_a_file_of_another_form_is_refused(tmp_path, content, cause):
    path = tmp_path / "set.jsonl"
    path.write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        read_problems(path)
