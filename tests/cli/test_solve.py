import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from jsonschema import validate
from PIL import Image

from nutsbolts import physics
from nutsbolts.cli import solve
from nutsbolts.cli.main import main
from nutsbolts.datasets.generator import generate
from nutsbolts.physics import Problem, ProblemSolver

DOCS = Path(__file__).parents[2] / "docs"
SCHEMA = json.loads((DOCS / "schemas/solution.schema.json").read_bytes())
CART = "A net force of 12 N acts on a 3.0 kg cart. What is its acceleration?"
ANSWER = {"part": "", "value": pytest.approx(4), "unit": "m/s^2"}


class Solver:
    """The bundled solver, which notes what it is asked, and raises what a text names."""

    def __init__(self, bundled):
        self.bundled, self.asked = bundled, []

    def solve(self, problem, *figures):
        self.asked.append(problem)
        if error := {"crash": KeyError("[bold]"), "interrupt": KeyboardInterrupt()}.get(
            getattr(problem, "text", "")
        ):
            raise error
        return self.bundled.solve(problem, *figures)


@pytest.fixture(scope="module")
def bundled():
    return ProblemSolver()


@pytest.fixture
def solver(bundled, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    solver = Solver(bundled)
    monkeypatch.setattr(solve, "_solver", lambda model, workspace, confidence: solver)
    return solver


def quiz(*rows):
    Path("quiz.jsonl").write_text("".join(f"{r if isinstance(r, str) else json.dumps(r)}\n" for r in rows))
    return "quiz.jsonl"


def rows_in(text):
    rows = [json.loads(line) for line in text.splitlines()]
    for row in rows:
        validate(row, SCHEMA)
    return rows


def test_a_text_is_solved_without_the_heavy_libraries():
    script = "import sys; from nutsbolts.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    out = subprocess.check_output([sys.executable, "-c", script, "solve", CART], text=True, env=environment)
    assert "Newton's second law" in out and "Answer      4.00 m/s^2" in out
    assert not {"prefect", "mlflow"} & set(out.split())


def test_a_typed_problem_with_options_gives_a_row_and_a_page(solver, capsys):
    text = f"{CART} (A) 2 m/s^2 (B) 4 m/s^2 (C) 36 m/s^2"
    assert main(["solve", text, "--out", "new/row.jsonl", "--html", "page.html"]) == 0
    assert "(b) 4 m/s^2" in capsys.readouterr().out
    assert rows_in(Path("new/row.jsonl").read_text("utf-8"))[0]["answers"] == [{"part": "", "choice": "b"}]
    assert "12 N</mark>" in Path("page.html").read_text("utf-8")


def test_a_figure_reaches_the_page_and_the_row(solver):
    Image.fromarray(generate(5, damage=False).image).save("a.png")
    assert main(["solve", CART, "--figure", "a.png", "--out", "row.jsonl", "--html", "page.html"]) == 0
    (figure,) = rows_in(Path("row.jsonl").read_text("utf-8"))[0]["parse"]["figures"]
    page = Path("page.html").read_text("utf-8")
    assert figure["literals"] and "From a.png" in page and 'alt="The diagram shows' in page


def test_an_unanswered_problem_is_no_error(tmp_path, capsys):
    assert main(["solve", f"{CART} {'Take care. ' * 30}", "--confidence", "1"]) == 0
    assert "No answer" in capsys.readouterr().out


def test_rows_go_to_standard_output_and_the_key_never_reaches_the_solver(solver, capsys):
    key = {"answers": [{"value": 99, "unit": "m/s^2"}], "solution": "99", "source": "book"}
    assert main(["solve", quiz({"id": 7, "text": CART, **key})]) == 0
    out, err = capsys.readouterr()
    (row,) = rows_in(out)
    assert (row["id"], row["answers"], row["origin"]) == (7, [ANSWER], {"file": "quiz.jsonl", "line": 1})
    assert solver.asked == [Problem(CART, id="7")]
    assert err.endswith("Problems: 1. Parts answered: 1 of 1.\n") and "Solving" not in err


def test_bad_rows_are_reported_by_line_and_the_others_are_solved(solver, capsys):
    path = quiz({"text": CART}, "{oops", "", {"text": "crash"}, {"text": CART, "figures": ["\x1b[2J.png"]})
    assert main(["solve", path, "--out", "rows.jsonl", "--html", "page.html"]) == 1
    rows = rows_in(Path("rows.jsonl").read_text("utf-8"))
    assert [(row["id"], row["status"]) for row in rows] == [
        ("1", "answered"),
        ("4", "error"),
        ("5", "answered"),
    ]
    out, err = capsys.readouterr()
    assert "line 2: not valid JSON" in err and "line 4: KeyError: '[bold]'" in err and "2 of 4 rows" in err
    assert r"line 5: the figure \x1b[2J.png" in err and not out
    assert Path("page.html").read_text("utf-8").count("<article>") == 4


def test_an_interrupted_run_leaves_the_earlier_outputs(solver, tmp_path):
    path = quiz({"text": CART}, {"text": "interrupt"})
    for name in ("rows.jsonl", "page.html"):
        Path(name).write_text("earlier")
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    assert main(["solve", path, "--out", "rows.jsonl", "--html", "page.html"]) == 130
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before


def test_a_terminal_gets_a_progress_bar(solver, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert main(["solve", quiz({"text": CART})]) == 0
    out, err = capsys.readouterr()
    assert "Solving" in err and rows_in(out)[0]["answers"] == [ANSWER]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([" "], "empty"),
        (["absent.jsonl"], "no such file"),
        (["my problems.JSON"], "no such file"),
        (["data/problems"], "no such file"),
        (["."], "is a folder"),
        (["broken.png"], "--figure"),
        ([CART, "--figure", "absent.png"], "does not exist"),
        ([CART, "--figure", "broken.png"], "broken.png"),
        ([CART, "--figure", "broken.png", "--html", "broken.png"], "is an input"),
        ([CART, "--confidence", "80"], "--confidence"),
        ([CART * 400], "20,000 characters"),
        (["quiz.jsonl", "--figure", "broken.png"], "each row lists its own"),
        (["quiz.jsonl", "--out", "quiz.jsonl"], "is an input"),
        (["quiz.jsonl", "--out", "absent/../quiz.jsonl"], "is an input"),
        (["quiz.jsonl", "--html", "link.jsonl"], "is an input"),
        (["quiz.jsonl", "--out", "both", "--html", "./both"], "two outputs"),
        (["quiz.jsonl", "--out", "."], "directory"),
        (["quiz.jsonl", "--out", "broken.png/rows.jsonl"], "can't be written"),
        (["notes.txt", "--out", "quiz.jsonl"], "holds no problems"),
    ],
)
def test_a_mistake_is_named_and_changes_no_file(solver, tmp_path, capsys, arguments, cause):
    Path("link.jsonl").symlink_to(quiz({"text": CART}))
    Path("broken.png").write_text("no picture")
    Path("notes.txt").write_text(CART)
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    assert main(["solve", *arguments]) != 0
    assert cause in capsys.readouterr().err.splitlines()[-1]
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before


def test_a_folder_without_a_model_is_refused(tmp_path, capsys):
    assert main(["solve", CART, "--model", str(tmp_path)]) == 1
    assert "holds no model" in capsys.readouterr().err


def test_every_public_name_can_be_imported():
    assert [getattr(physics, name).__name__ for name in physics.__all__] == physics.__all__


def test_the_manuals_example_runs(capsys):
    exec(
        re.search(r"```python\n(.*?)```", (DOCS / "physics/solving.md").read_text("utf-8"), re.DOTALL)[1], {}
    )
    assert capsys.readouterr().out == "4 m/s^2\n"
