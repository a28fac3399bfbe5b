from datetime import date
from pathlib import Path

import pandas as pd
import pytest

from nutsbolts import ApproximatorWarning, Pipeline
from nutsbolts.solver.pipeline.cache import PollCache
from nutsbolts.solver.pipeline.polling import poll_item, ready_votes


def frame(*rows, columns=("item", "approximator", "value", "vote")):
    return pd.DataFrame(rows, columns=columns)


def polled(pipeline, key, source=None):
    (poll,) = poll_item(pipeline, source, fitting=False, states=ready_votes(pipeline, key, source)).values()
    return dict(zip(poll.values, poll.votes, strict=True))


def test_tables_propose_judge_and_abstain():
    pipeline = Pipeline()
    total = pipeline.stage("total", same=lambda a, b: float(a) == float(b))
    total.proposer.table(
        frame(
            ("a", "x", "1.0", 0.9),
            ("a", "y", "2", 1),
            ("b", "x", "3", 1),
            ("c", "x", "4", 1),
            ("c", "y", None, 1),
        )
    )
    total.judge.table(
        frame(("a", "clerk", "1.00", False), ("a", "clerk", "2", None), ("a", "clerk", "9", True))
    )
    assert polled(pipeline, "a") == {"1.0": {"x": 0.9, "y": 0, "clerk": 0}, "2": {"x": 0, "y": 1}}
    assert polled(pipeline, "b") == {"3": {"x": 1}}
    assert polled(pipeline, "c") == {"4": {"x": 1, "y": 0}}
    assert polled(pipeline, "d") == {}


def test_ready_made_votes_earn_the_trust_that_functions_do():
    guesses = {"good": lambda n: n, "fair": lambda n: n + (n % 3 == 0), "poor": lambda n: n + 2 * (n % 2)}
    computed, listed, items = Pipeline(), Pipeline(), {n: n for n in range(12)}
    stage = computed.stage("number", exactly_one=True)
    for name, guess in guesses.items():
        stage.proposer(lambda n, guess=guess: [guess(n)], name=name)
    rows = [(n, name, guess(n), 1) for n in range(13) for name, guess in guesses.items()]
    listed.stage("number", exactly_one=True).proposer.table(frame(*rows))
    model = listed.fit(items)
    assert model.trust.equals(computed.fit(items).trust)
    assert model.predict_all({12: None}) == [{"number": [12]}]
    with pytest.warns(ApproximatorWarning, match="no id to look up"):
        assert model.predict(None).status == "incomplete"


def test_a_path_is_found_by_its_longest_listed_ending():
    pipeline = Pipeline()
    rows = frame(("a", "stem"), ("dev\\a.png", "dev"), columns=["item", "value"])
    pipeline.stage("word").proposer.table(rows, name="vendor")
    found = [list(polled(pipeline, None, Path(path))) for path in ("/x/dev/a.png", "x/a.png", "x/ba.png")]
    assert found == [["dev"], ["stem"], []]


@pytest.mark.parametrize(
    ("text", "options", "value"),
    [
        ("item,value\n007,12.90\n", {}, "12.90"),
        ("\ufeffItem ; Value;vote\r\n007;NA;TRUE\r\n;;\r\n", {}, "NA"),
        ("item;value;vote\n007;12,90;1,0\n", {}, "12,90"),
        ("item\tvalue\n007\t2024-01-02\n", {"value_type": date}, date(2024, 1, 2)),
        ('item,value\n007,"[1, 2]"\n', {"value_type": tuple[int, int]}, (1, 2)),
    ],
)
def test_a_csv_file_keeps_its_text_unless_the_stage_has_a_type(tmp_path, text, options, value):
    (path := tmp_path / "votes.csv").write_text(text, encoding="utf-8")
    pipeline = Pipeline()
    pipeline.stage("field", **options).proposer.table(path, name="vendor")
    assert polled(pipeline, "007") == {value: {"vendor": 1}}


def test_parquet_keeps_tuples(tmp_path):
    frame(("a", "x", (1, 2), 1)).to_parquet(tmp_path / "votes.parquet")
    pipeline = Pipeline()
    pipeline.stage("span").proposer.table(tmp_path / "votes.parquet")
    assert repr(polled(pipeline, "a")) == "{(1, 2): {'x': 1.0}}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("item,total\na,1", "columns item and value"),
        ("item,value,approximator\na,1,x", "not both"),
        ("item,value,vote\na,1,1\n\nb,1,7", "row 4: a vote is a number from 0 to 1"),
        ("item,value,vote\na,1,1\na,1,0", "row 3: an earlier row"),
        ("item,value\n,1", "row 2: it names no item"),
        ("item,value\na,12,90", "row 2 has 3 cells"),
        ("item,value", "has no rows"),
    ],
)
def test_a_bad_table_is_refused_by_row(tmp_path, text, cause):
    (path := tmp_path / "votes.csv").write_text(text)
    with pytest.raises(ValueError, match=cause):
        Pipeline().stage("field").proposer.table(path, name="vendor")


def test_two_spellings_of_an_approximator_are_refused():
    with pytest.raises(ValueError, match="both 'clerk' and 'Clerk'"):
        Pipeline().stage("word").judge.table(frame(("a", "clerk", "a", 1), ("b", "Clerk", "b", 1)))


def test_a_table_of_other_items_is_warned_of():
    pipeline = Pipeline()
    pipeline.stage("word").proposer(lambda text: [text], name="whole")
    pipeline.stages["word"].judge.table(frame(("r-1", "clerk", "a", 1)))
    with pytest.warns(UserWarning, match="word/clerk voted on no candidate.*'r-1'"):
        pipeline.fit({"r1": "a"})


def test_changed_rows_reach_a_cached_poll_and_nobody_else_is_asked_again(tmp_path):
    def asked_with(vote):
        pipeline, asked = Pipeline(), []
        word = pipeline.stage("word")
        word.proposer(lambda text: asked.append(text) or [text], name="whole")
        word.judge.table(frame(("a", "clerk", "a", 1), ("b", "clerk", "b", vote)))
        cache = PollCache(pipeline, tmp_path)
        polls = [
            cache.poll(word, i, i, {}, fitting=False, states=ready_votes(pipeline, None, i)) for i in "ab"
        ]
        assert [poll.votes[0]["clerk"] for poll in polls] == [1, vote]
        return asked

    assert [asked_with(1), asked_with(1), asked_with(0)] == [["a", "b"], [], []]
