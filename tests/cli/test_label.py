"""`nutsbolts label`."""

import csv
import io

import pandas as pd
import pyarrow.parquet as pq
import pytest

from nutsbolts import LabelModel
from nutsbolts.cli.main import main
from nutsbolts.datasets.vote_files import Roles, read_votes

CLEAN = "id,a,b,c,gold\nr1,1,1,-1,1\nr2,0,-1,0,-1\nr3,1,0,1,-1\nr4,-1,0,0,0\nr5,-1,-1,-1,-1\n"


@pytest.fixture
def label(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(content, *flags):
        (tmp_path / "votes.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        failed, printed = main(["label", "votes.csv", *flags]), capsys.readouterr()
        return printed.err if failed else pd.read_csv("votes-labels.csv", keep_default_na=False)

    return run


def test_each_row_gets_a_label_beside_its_other_columns(label):
    table = label(CLEAN)
    assert table.columns.tolist() == ["id", "gold", "label", "confidence", "p_0", "p_1"]
    assert table["label"].tolist() == [1, 0, 1, 0, 0]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("-1", ""),
        CLEAN.replace("-1", "−1"),
        CLEAN.replace("-1", "NA").replace(",1", ",TRUE").replace(",0", ",FALSE"),
        CLEAN.replace(",", ";").replace(";1", ";1,0"),
        CLEAN.replace("\n", ",,\n"),
        "\n" + CLEAN.replace("\nr3", "\n\n,,,,\nr3") + "\n\n",
        CLEAN.replace("gold", " Gold ").rstrip(),
        "Votes of March,,,,\n,,,,\n" + CLEAN,
        "sep=;\n# Exported today\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("\nr3", "\n  \nr3"),
        CLEAN.replace(",", ", ").replace("r3, 1, 0", '"r, 3", "1", "0"'),
        CLEAN.replace("a,b,c", "101,102,103"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_labels(label, content):
    assert label(content)["p_1"].tolist() == pytest.approx(label(CLEAN)["p_1"].tolist())


def test_a_row_of_blank_votes_is_kept_where_blanks_abstain(label):
    assert label("a,b\n1,1\n,\n0,\n")["label"].tolist() == [1, 0, 0]
    assert label("a,b,gold\n1,1,1\n,,\n0,,\n\n")["label"].tolist() == [1, 0, 0]
    assert label("a,b\n1,1\n,\n0,-1\n")["label"].tolist() == [1, 0]


def test_classes_may_have_names(label):
    table = label("a,b\nSpam,spam\nham,\n,other\n", "--classes", "ham,spam,other")
    assert table["label"].tolist() == ["spam", "ham", "other"] and "p_other" in table
    assert label("a,b\n1.0,1\n2.0,\n,3\n", "--classes", "1,2,3")["label"].tolist() == [1, 2, 3]


def test_a_saved_model_knows_its_classes_and_its_columns(label):
    content = "note,a,b\nx,spam,spam\ny,ham,\n"
    label(content, "--classes", "ham,spam", "--votes", "?", "--save", "model")
    assert label(content, "--model", "model")["label"].tolist() == ["spam", "ham"]
    assert "has the classes ham,spam" in label(content, "--model", "model", "--classes", "spam,ham")
    assert "has 2 classes, not 3" in label(content, "--model", "model", "--classes", "3")


@pytest.mark.parametrize(
    ("content", "doubt"),
    [
        ("0,1\n1,1\n0,0\n", "is taken for the names"),
        ("a,label\n1,1\n0,0\n", "name it as --gold"),
        ("text,a\n,1\n,0\n", "the votes alone are used"),
    ],
)
def test_a_doubtful_column_is_warned_of(tmp_path, content, doubt):
    (tmp_path / "votes.csv").write_text(content)
    with pytest.warns(UserWarning, match=doubt):
        assert len(read_votes(tmp_path / "votes.csv", Roles()).votes) == 2


def test_a_model_fitted_to_classes_from_1_reads_a_file_like_any_other(label):
    LabelModel(abstain=0).fit([[1, 1], [2, 2], [0, 2]]).save("model")
    assert label("a,b\n1,1\n0,-1\n", "--model", "model")["label"].tolist() == [1, 0]


def test_spans_count_a_leading_space_and_a_missing_text_needs_none(label):
    table = label("a,text,span_start,span_end\n1, Ann,1,4\n0,,,\n", "--encoder", "")
    assert table["text"].tolist() == [" Ann", ""] and table["label"].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (CLEAN.replace("r3,1,0", "\nr3,1,7"), [], "row 5, column 'b': 7 is out of range"),
        (
            CLEAN.replace("r3,1,0", "r3,1,2"),
            ["--classes", "2"],
            "row 4, column 'b': 2 is not a class from 0 to 1",
        ),
        (CLEAN.replace("r2,0", "r2,-3"), [], "row 3, column 'a': -3 is not a class"),
        (CLEAN.replace("r2,0", "r2,ham"), [], "row 3, column 'a': 'ham' is not a number: name the --classes"),
        (CLEAN.replace("r2,0,-1", "r2,0"), [], "row 3 has 4 cells, but the header in row 1 has 5"),
        ('a,text\n1, "x, y"\n', [], "in quotes, with no space before them"),
        ('a,text\n1,x\n1,"y\n0,z\n', [], "row 3: a cell that opens with a quote must end with one"),
        ("Title\n" + CLEAN.replace("r2,0", " \nr2,7"), [], "row 5, column 'a'"),
        ("a,text,span_start,span_end\n1,Ann,5,9\n", [], "row 2, column 'span_start': the span is not"),
        ("a,text,span_start\n1,Ann,0\n", [], "a start and an end for each span"),
        ("a,b\n1,0\n-1,1\n", ["--classes=-1,1"], "row 2, column 'b': '0' is not one of -1, 1"),
        ("r1,0,-1\nr2,0,1\n", [], "starts with a row of votes"),
        (CLEAN, ["--classes", "99999999999"], "give a number from 2 to 10,000"),
        (CLEAN, ["--save", "votes-labels.csv"], "is named for two outputs"),
        ("1,,0.5\n0,0,1\n", [], "starts with a row of votes"),
        ("spam,ham\nham,ham\n", ["--classes", "ham,spam"], "starts with a row of votes"),
        (CLEAN.replace("a,b", "a,a"), [], "two columns named 'a'"),
        (CLEAN.replace("r1", "é").encode("cp1252"), [], "save it as CSV UTF-8"),
        (CLEAN.partition("\n")[0] + "\n", [], "has no rows"),
        ("1,0,-1\n0,0,1\n", [], "must name each"),
        ("", [], "is empty"),
        ("id,a,b\nr1,1,1\nr2,1,0\nTotal,2,1\n", [], "row 4, column 'id': 'Total' starts a row of sums"),
        ("n,a\n" + "".join(f"{n},1\n" for n in range(12)), [], "no two cells of 'n' are alike"),
        (CLEAN, ["--gold", "truth"], "no column 'truth'"),
        (CLEAN, ["--votes", "lf_*"], "no column of votes like 'lf_*'"),
        (CLEAN, ["--out", "votes.csv"], "is an input"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(label, tmp_path, content, flags, cause):
    assert cause in label(content, *flags)
    assert [file.name for file in tmp_path.iterdir()] == ["votes.csv"]


def test_texts_stay_text_in_a_spreadsheet(label, tmp_path):
    label('text,label,lf_a\n=1+1,x,1\n"two\nlines, ""quoted""",y,0\n', "--encoder", "")
    rows = list(csv.reader(io.StringIO((tmp_path / "votes-labels.csv").read_text("utf-8-sig"))))
    assert [row[:3] for row in rows] == [
        ["text", "label", "predicted_label"],
        ["'=1+1", "x", "1"],
        ['two\nlines, "quoted"', "y", "0"],
    ]


def test_a_saved_model_labels_and_scores_a_parquet_file(label, capsys):
    expected = label(CLEAN, "--save", "model")
    pd.read_csv("votes.csv")[["c", "gold", "a", "b"]].to_parquet("new.parquet")
    assert main(["label", "new.parquet", "--model", "model"]) == 0
    assert pd.read_parquet("new-labels.parquet")["p_1"].tolist() == pytest.approx(expected["p_1"].tolist())
    assert pq.read_schema("new-labels.parquet").metadata[b"nutsbolts.labels.version"] == b"1"
    assert "On the gold rows, accuracy is 1.000" in capsys.readouterr().out
