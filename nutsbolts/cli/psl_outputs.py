"""The files that `nutsbolts psl` writes."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from nutsbolts.cli.outputs import check_outputs, replacing
from nutsbolts.datasets.psl.model import ModelFile
from nutsbolts.solver.psl.engine import Inference, Settings
from nutsbolts.solver.psl.evaluation import Evaluator, Metrics
from nutsbolts.solver.psl.language.rules import Atom, Constant, Rule

FORMAT_VERSION = 1
_DECIMALS = 9

Scores = Sequence[tuple[Evaluator, Metrics]]


class Outputs:
    """Checked at the start, so that no work is done for files that can't be written."""

    def __init__(self, folder: Path | None, model: ModelFile, *, learns: bool) -> None:
        self._unsupported, self._report = model.unsupported, folder and folder / "report.json"
        self._rules = model.learned_path or (folder and folder / "learned.psl")
        inferred = [each.name for each in model.predicates if each.has("targets", "infer")]
        self._values = {name: folder and folder / f"{name.upper()}.txt" for name in inferred}
        check_outputs(
            self._report, self._rules if learns else None, *self._values.values(), inputs=model.inputs
        )
        if folder:
            folder.mkdir(parents=True, exist_ok=True)

    def write_rules(self, rules: Sequence[Rule]) -> None:
        _write(self._rules, map(str, rules))

    def write_values(self, inference: Inference) -> None:
        """As Java PSL does: for each target, its arguments and its value, with tabs between."""
        for name, path in self._values.items():
            _write(path, map("\t".join, _rows(inference, name)))

    def print_values(self, inference: Inference) -> None:
        """As Java PSL does when it is given no folder."""
        for name in self._values:
            for *arguments, value in _rows(inference, name):
                print(f"{Atom(name.upper(), tuple(map(Constant, arguments)))} = {value}")

    def write_report(
        self, inference: Inference, scores: Scores, settings: Settings, learner: str | None
    ) -> None:
        solution, factors = inference.solution, inference.grounding.factors
        by_rule = zip(
            inference.grounding.rules, *(column.tolist() for column in inference.by_rule()), strict=True
        )
        report = {
            "format_version": FORMAT_VERSION,
            "objective": solution.objective,
            "duality_gap": solution.gap,
            "max_violation": solution.violation,
            "converged": solution.converged,
            "ground_terms": len(factors),
            "variables": factors.variables,
            "method": settings.method,
            "learner": learner,
            "rules": [
                {"rule": str(rule), "weight": rule.weight, "ground_terms": terms, "cost": cost}
                for rule, terms, cost in by_rule
            ],
            "evaluations": [
                {
                    "predicate": evaluator.predicate.upper(),
                    "evaluator": evaluator.kind,
                    "metrics": {name: None if math.isnan(x) else x for name, x in metrics.items()},
                }
                for evaluator, metrics in scores
            ],
            "unsupported": self._unsupported,
        }
        _write(self._report, [json.dumps(report, indent=2)])


def _rows(inference: Inference, name: str) -> Iterator[tuple[str, ...]]:
    atoms = inference.grounding.atoms
    predicate, constants = atoms.named(name), np.array(atoms.constants, object)
    columns = [constants[column[predicate.targets]] for column in predicate.arguments]
    return zip(*columns, map(str, (inference.values(name).round(_DECIMALS) + 0.0).tolist()), strict=True)


def _write(path: Path | None, lines: Iterable[str]) -> None:
    if path:
        with replacing(path) as file:
            file.writelines(f"{line}\n".encode() for line in lines)
