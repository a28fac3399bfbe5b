import re
from pathlib import Path

import pytest

from nutsbolts.physics.language.predicates import FACTS, MEASURES

PAGE = (Path(__file__).parents[3] / "docs/physics/laws.md").read_text("utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```\n\n```text\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("number", [0, 1])
def test_an_example_prints_what_the_page_shows(number, capsys):
    code, shown = EXAMPLES[number]
    try:
        exec(code, {})
    finally:
        MEASURES.pop("upthrust", None)
        FACTS.pop("submerged", None)
    assert capsys.readouterr().out == shown
