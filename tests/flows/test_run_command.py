"""`nutsbolts run`, from the arguments to the last line."""

import shlex
import sys

from nutsbolts import Pipeline, Score, physics
from nutsbolts.cli.main import main
from nutsbolts.datasets import sample

MODULE = """
from pathlib import Path

from nutsbolts import Pipeline

pipeline = Pipeline(Path.read_text)
word = pipeline.stage("word")
word.proposer(lambda text: text.split(), name="[red]words")

@word.judge
def digits(text, word):
    if word == "burnt":
        raise RuntimeError("[/bold] :fire:")
    return word.isdigit()
"""


def test_a_users_pipeline_ends_with_scores_trust_and_the_dashboard(tmp_path, workspace, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "kitchen.py").write_text(MODULE)
    (data := tmp_path / "data").mkdir()
    files = {"a.txt": "6 eggs", "a.json": '{"word": "6"}', "b.txt": "burnt", "[bold]c.json": "{}"}
    for name, text in (files | {"dev.txt": "2 figs", "dev.json": '{"word": ["2", "3"]}'}).items():
        (data / name).write_text(text)
    assert main(["run", "data", "--pipeline", "kitchen:pipeline", "--workspace", str(workspace)]) == 0
    output = capsys.readouterr().out
    assert ["dev", "word", "1.000", "0.500", "0.667", "0.500"] in map(str.split, output.splitlines())
    for words in ("in-sample", "[red]words=", "b.txt: RuntimeError: [/bold] :fire:", "[bold]c.json: a label"):
        assert words in output
    assert "generated" not in output
    assert shlex.split(output.splitlines()[-1])[1:] == ["nutsbolts", "ui", "--workspace", str(workspace)]


def test_without_data_it_scores_generated_problems_and_says_so(workspace, logged, monkeypatch, capsys):
    def diagram_pipeline(profile):
        pipeline = Pipeline(
            name=profile,
            suffixes=[".png"],
            load_labels=lambda path, item: {"text": ["m"]},
            score=lambda path, item, found: {"parse": Score(1, 1, 1), "kind/arrow": Score()},
        )
        pipeline.stage("text").proposer(lambda _: ["m"], name="guess")
        return pipeline

    monkeypatch.setitem(vars(physics), "diagram_pipeline", diagram_pipeline)
    monkeypatch.setattr(sample.write_sample, "__defaults__", (1, 1))
    assert main(["run", "--profile", "full", "--seed", "2", "--workspace", str(workspace)]) == 0
    output = capsys.readouterr().out
    assert "Scores on generated data" in output and "parse" in output and "text=1.00" in output
    assert "kind/arrow" not in output
    assert logged(workspace)[1].data.params.items() >= {"pipeline": "full", "seed": "2"}.items()
