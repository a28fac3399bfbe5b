import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_pipeline_example_runs_and_explains_itself(capsys):
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/pipelines.md").read_text("utf-8"), re.DOTALL)
    exec(example[1], {})
    assert "after_keyword voted 1.00" in capsys.readouterr().out


@pytest.mark.parametrize(("page", "word"), [("psl.md", "satisfaction"), ("labelling.md", "(prior)")])
def test_an_example_runs_and_explains_itself(capsys, page, word):
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)[1], {})
    assert word in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\(([^):#]+)[)#]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
