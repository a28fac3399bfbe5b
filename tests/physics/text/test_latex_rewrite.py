import runpy
from pathlib import Path

import pytest

from nutsbolts.physics.text.plain import plain_text
from nutsbolts.physics.text.quantities import mentions

SCRIPT = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "latex_rewrite.py"))
TEXT = "A 1,200-kg van at v_0 = 25 m/s brakes at −3.0 m/s^2 on a 5° slope, with μ_k = 0.4 and 2.0×10^3 N·m."


@pytest.mark.parametrize("habit", range(5))
def test_every_habit_keeps_the_amounts(habit):
    def amounts(text):
        return [(found.amount, found.symbol) for found in mentions(plain_text(text))]

    rewritten = SCRIPT["in_latex"](TEXT, habit)
    assert r"^{\circ}" in rewritten
    assert len(amounts(TEXT)) == 6
    assert amounts(rewritten) == amounts(TEXT)


def test_a_row_keeps_its_answers_and_finds_its_figures(tmp_path):
    row = {"id": "x", "text": TEXT, "figures": ["a.png"], "choices": {"a": "5°"}, "answers": [1]}
    changed = SCRIPT["rewritten"](row, tmp_path, 0)
    assert changed == SCRIPT["rewritten"](row, tmp_path, 0)
    assert (changed["figures"], changed["answers"]) == ([str(tmp_path.resolve() / "a.png")], [1])
    assert r"5^{\circ}" in changed["choices"]["a"]
