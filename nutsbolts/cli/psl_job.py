"""One run of a PSL model file: learning, inference, evaluation, and what is printed."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import typer

from nutsbolts.cli.psl_outputs import Outputs, Scores
from nutsbolts.datasets.psl.model import ModelFile
from nutsbolts.solver.psl import engine
from nutsbolts.solver.psl.explanation import explain
from nutsbolts.solver.psl.grounding.atoms import Atoms
from nutsbolts.solver.psl.language.parser import parse_atom
from nutsbolts.solver.psl.language.rules import Atom, Rule
from nutsbolts.solver.psl.learning import Learner


class Job:
    """`settings`, `learn` and `learner` come from the command line, and override the model's options."""

    def __init__(
        self, path: Path, settings: Mapping[str, Any], learn: bool | None, learner: str | None
    ) -> None:
        self._model = model = ModelFile(path)
        self._learning, self._inference = (
            replace(split, settings=replace(split.settings, **settings))
            for split in (model.learning, model.inference)
        )
        asked = bool(learner) or (model.learns if learn is None else learn)
        self._learns = bool(asked)
        self._learner = cast(Learner, learner or model.learner)
        for name in model.unsupported:
            warnings.warn(f"not supported, and so without effect: {name}", stacklevel=1)
        if not (self._learns or model.infers):
            raise ValueError(f"there is nothing to do: {path} has no inference, and --learn is not given")
        if asked is None and model.has_learn_split:
            warnings.warn(
                "the stated weights are used, though Java PSL would learn from this model's learn split: "
                "give --learn or --no-learn",
                stacklevel=1,
            )

    def print_estimates(self) -> None:
        stated = self._model.learning_rules()
        splits = [(self._learning, stated)] if self._learns else []
        if self._model.infers:
            splits.append((self._inference, self._model.inference_rules(stated if self._learns else None)))
        for split, rules in splits:
            sizes = engine.estimate(rules, split.data())
            limit = split.settings.max_ground_rules
            typer.echo(f"To {split.name}: about {sum(sizes):,} ground rules (the limit is {limit:,})")
            for size, rule in zip(sizes, rules, strict=True):
                typer.echo(f"{size:>15,}  {rule}")

    def run(self, out: Path | None, explained: Sequence[str]) -> None:
        model, atoms, folder = self._model, [parse_atom(text) for text in explained], out or self._model.out
        if atoms and not model.infers:
            raise ValueError(f"there is nothing to explain: {model.inputs[0]} has no inference")
        outputs = Outputs(folder, model, learns=self._learns)
        # Read first: a fault in these should not wait for learning.
        data, truth = (
            (self._inference.data(), Atoms(self._inference.truth())) if model.infers else ({}, Atoms({}))
        )
        learned = self._learn() if self._learns else None
        if learned:
            outputs.write_rules(learned)
        if not model.infers:
            return
        if not any(table.target.any() for tables in data.values() for table in tables):
            raise ValueError(f"{model.inputs[0]} lists no targets to infer")
        inference = engine.infer(model.inference_rules(learned), data, self._inference.settings)
        scores = self._evaluate(inference, truth)
        if folder:
            outputs.write_values(inference)
            outputs.write_report(
                inference, scores, self._inference.settings, self._learner if learned else None
            )
        elif not atoms:
            outputs.print_values(inference)
        _print_summary(inference, scores)
        for atom in atoms:
            _print_pulls(inference, atom)

    def _learn(self) -> list[Rule]:
        split, truth = self._learning, self._learning.truth()
        guides = [each for each in self._model.guides if each.predicate in truth]
        rules = self._model.learning_rules()
        learned = engine.learn(rules, split.data(), truth, split.settings, self._learner, guides)
        typer.echo("\n  ".join([f"Learned by {self._learner}:", *map(str, learned)]))
        return learned

    def _evaluate(self, inference: engine.Inference, truth: Atoms) -> Scores:
        scores = []
        for evaluator in self._model.evaluators:
            try:
                scores.append(
                    (evaluator, evaluator.score(inference.grounding.atoms, truth, inference.solution.values))
                )
            except ValueError as error:
                warnings.warn(str(error), stacklevel=1)
        return scores


def _print_summary(inference: engine.Inference, scores: Scores) -> None:
    factors, solution = inference.grounding.factors, inference.solution
    typer.echo(f"{factors.variables:,} targets, {len(factors):,} ground terms")
    typer.echo(
        f"Objective {solution.objective:.7g}, duality gap {solution.gap:.2g}, "
        f"largest violation {solution.violation:.2g}"
    )
    for evaluator, metrics in scores:
        figures = ", ".join(f"{name} {value:.4f}" for name, value in metrics.items())
        typer.echo(f"{evaluator.predicate.upper()}, {evaluator.kind}: {figures}")


def _print_pulls(inference: engine.Inference, atom: Atom) -> None:
    value, pulls = explain(inference, atom)
    typer.echo(f"\n{atom} = {value:.4f}\n     pull  satisfaction    weight  ground rule")
    for each in pulls:
        weight = "hard" if each.weight is None else f"{each.weight:.4g}"
        typer.echo(f"{each.pull:>+9.4f}  {each.satisfaction:>12.4f}  {weight:>8}  {each.ground_rule}")
