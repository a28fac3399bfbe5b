"""The manual's examples run, and its links and commands exist."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from matplotlib.figure import Figure
from typer.main import get_command

from nutsbolts import Pipeline
from nutsbolts.cli.main import app
from nutsbolts.datasets.generator.dice import Dice
from nutsbolts.datasets.generator.layouts import surfaces
from nutsbolts.datasets.generator.styles import FAMILIES

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
EVERY_PAGE = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def run(page, **names):
    for code in blocks(DOCS / page, "python"):
        exec(code, names)
    return names


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(DOCS / "images/incline.png", tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("pipelines.md", "after_keyword voted 1.00"),
        ("psl.md", "satisfaction"),
        ("labelling.md", "(prior)"),
        ("physics/diagrams.md", "rests_on(block1, wedge1)': accepted"),
    ],
)
def test_an_example_runs_and_explains_itself(folder, capsys, page, words):
    run(page)
    assert words in capsys.readouterr().out


def test_the_problem_in_the_readmes_picture_is_solved(folder):
    assert run("physics.md")["result"].parts[0].confidence > 0.8


def test_the_trainable_approximator_learns():
    pipeline = Pipeline()
    run("pipelines/reference.md", shop=pipeline.stage("shop"))
    model = pipeline.fit(["Deli 1", "Deli 2", "Deli 3"], {"shop": ["Deli"] * 3})
    assert model.predict("at the Deli")["shop"] == ["Deli"]


def test_the_graph_is_read(folder):
    figure = Figure(figsize=(5, 4), layout="tight")
    figure.add_subplot(xlim=(0, 10), ylim=(0, 20), xlabel="t (s)", ylabel="v (m/s)").plot([0, 10], [0, 20])
    figure.savefig("tram.png")
    assert run("physics/graphs.md")["graph"].area(0, 4) == pytest.approx(16, rel=0.05)


def test_the_generators_layout_draws():
    names = run("physics/generator.md", **vars(surfaces))
    sketch = surfaces.Sketch(Dice(0), FAMILIES["openstax"](Dice(0)))
    assert names["problem"].scene.literals and names["pulled_block"](sketch)[1] == "Find its acceleration."


@EVERY_PAGE
def test_links_lead_to_a_file_and_its_heading(page):
    for target, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]+))?\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        headings = re.findall(r"^#+ (.+)", path.read_text("utf-8"), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_every_page_is_linked_to():
    linked = {
        (page.parent / target).resolve()
        for page in PAGES
        for target in re.findall(r"\]\(([^):#]+)", page.read_text("utf-8"))
    }
    assert [page for page in PAGES[1:] if page.resolve() not in linked] == []


def test_the_commands_and_options_that_are_shown_exist():
    lines = [line for page in PAGES for code in blocks(page, "sh") for line in code.splitlines()]
    shown = [shlex.split(line.rstrip("\\"), comments=True) for line in lines if line.startswith("nutsbolts ")]
    assert shown
    for _, name, *words in shown:
        command = get_command(app).commands[name]
        command = command.commands[words[0]] if hasattr(command, "commands") else command
        known = {option for each in command.params for option in (*each.opts, *each.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= known | {"--help"}, (name, words)
