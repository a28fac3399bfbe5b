import runpy
from pathlib import Path

ROOT = Path(__file__).parents[3]


def test_the_reference_page_is_current():
    page = runpy.run_path(ROOT / "scripts/language_page.py")["page"]()
    assert (ROOT / "docs/physics/language.md").read_text("utf-8") == page + "\n"
