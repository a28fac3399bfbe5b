"""Java PSL's runtime JSON: rules, predicates and options, for learning and for inference."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from nutsbolts.datasets.psl.document import Node, read_document, read_text
from nutsbolts.datasets.psl.options import Options, flag, positive
from nutsbolts.datasets.psl.predicates import Declaration
from nutsbolts.solver.psl.engine import Settings
from nutsbolts.solver.psl.evaluation import Evaluator
from nutsbolts.solver.psl.grounding.atoms import Data
from nutsbolts.solver.psl.inference import Method
from nutsbolts.solver.psl.language.parser import RuleError, parse_rules
from nutsbolts.solver.psl.language.rules import Rule, distinct
from nutsbolts.solver.psl.learning import Learner

_METHODS: dict[str, Method] = {"ADMMInference": "admm", "DualBCDInference": "descent"}
_LEARNERS: dict[str, Learner] = {
    "SquaredError": "map-loss",
    "StructuredPerceptron": "perceptron",
    "MaxLikelihoodMPE": "perceptron",
    "MaxPseudoLikelihood": "pseudolikelihood",
    "MaxMargin": "large-margin",
}
_RELAXED_WEIGHT = 100.0  # Java's default, as a multiple of the largest weight.


@dataclass(frozen=True)
class Split:
    """Learning or inference. `rules` are those that it has beside the model's own."""

    name: str
    rules: list[Rule]
    settings: Settings
    predicates: Sequence[Declaration]

    def data(self) -> Data:
        parts = ("observations", "targets")
        return {
            p.name: [table for part in parts for table in p.tables(part, self.name)] for p in self.predicates
        }

    def truth(self) -> Data:
        return {p.name: p.tables("truth", self.name) for p in self.predicates if p.has("truth", self.name)}


class ModelFile:
    """Reading checks the file and its rules; a split's data are read when they are asked for.

    `unsupported` names all in the file that will have no effect. Paths of data and rules start from the
    file's folder, and those of outputs from the working one, as in Java PSL.
    """

    def __init__(self, path: Path) -> None:
        root = read_document(path)
        root.allow(("rules", "predicates", "options", "learn", "validation", "infer"))
        self.inputs = [path]
        options = Options(root["options"].of(dict), root.place)
        learning, inferring = (
            Options(root[s]["options"].of(dict), root[s].place, options) for s in ("learn", "infer")
        )
        self.rules = self._rules(root["rules"])
        self.predicates = _declarations(root["predicates"], inferring)
        self.inputs += [file for each in self.predicates for file in each.files]
        self.learning, self.inference = (
            self._split(root, "learn", learning),
            self._split(root, "infer", inferring),
        )

        self.learns = learning.get("runtime.learn", flag, None)
        self.has_learn_split = bool(root["learn"].value) or any(p.has_own("learn") for p in self.predicates)
        targets = {s for s in ("learn", "infer") if any(p.has("targets", s) for p in self.predicates)}
        self.infers = inferring.get("runtime.inference", flag, targets != {"learn"})
        self.learner: Learner = learning.choice("runtime.learn.method", _LEARNERS, "map-loss")
        self.learned_path = learning.get("runtime.learn.output.model.path", Path, None)
        self.out = inferring.get("runtime.inference.output.results.dir", Path, None)
        self._clears = inferring.get("runtime.inference.clearrules", flag, False)
        self._relaxation = _relaxation(inferring)
        self.unsupported = [
            *options.unsupported(),
            *(name for p in self.predicates for name in p.unsupported),
        ]
        self.unsupported += ["validation"] if root["validation"].value else []

    @property
    def evaluators(self) -> list[Evaluator]:
        return [evaluator for each in self.predicates for evaluator, _ in each.evaluators]

    @property
    def guides(self) -> list[Evaluator]:
        """The evaluators that guide learning: the primary one, or else all."""
        pairs = (pair for each in self.predicates for pair in each.evaluators)
        return [evaluator for evaluator, primary in pairs if primary] or self.evaluators

    def learning_rules(self) -> list[Rule]:
        return distinct([*self.rules, *self.learning.rules])

    def inference_rules(self, learned: Sequence[Rule] | None) -> list[Rule]:
        """The `learned` rules, or else the stated ones, and those for inference alone."""
        inherited = self.rules if learned is None else () if self._clears else learned
        rules = distinct([*inherited, *self.inference.rules])
        if not rules:
            raise ValueError(f"{self.inputs[0]} has no rules for inference")
        if not self._relaxation:
            return rules
        multiplier, squared = self._relaxation
        weight = multiplier * (max(rule.weight or 0 for rule in rules) or 1)
        return [
            replace(rule, weight=weight, squared=squared) if rule.weight is None else rule for rule in rules
        ]

    def _split(self, root: Node, name: str, options: Options) -> Split:
        root[name].allow(("rules", "options"))
        settings = Settings(threads=options.get("parallel.numthreads", int, None))
        if name == "infer":
            method = options.choice("runtime.inference.method", _METHODS, settings.method)
            settings = replace(
                settings, method=method, normalize=options.get("inference.normalize", flag, True)
            )
        return Split(name, self._rules(root[name]["rules"]), settings, self.predicates)

    def _rules(self, node: Node) -> list[Rule]:
        if isinstance(node.value, str):
            self.inputs.append(node.file.parent / node.value)
            if not self.inputs[-1].is_file():
                raise node.fault(
                    f"there is no file {self.inputs[-1]}: give a file's name, or a list of rules"
                )
            return _parsed(read_text(self.inputs[-1]), str(self.inputs[-1]))
        return [rule for each in node.elements() for rule in _parsed(each.of(str), each.place)]


def _declarations(node: Node, options: Options) -> list[Declaration]:
    found = [Declaration(key, node[key], options) for key in node.of(dict)]
    names = [each.name.lower() for each in found]
    for each in found:
        if names.count(each.name.lower()) > 1:
            raise node.fault(f"{each.name} is declared twice: names are case-insensitive")
    return found


def _relaxation(options: Options) -> tuple[float, bool] | None:
    """The weight that hard rules get instead, as a multiple of the largest, and whether they are squared."""
    multiplier = options.get("inference.relax.multiplier", positive, _RELAXED_WEIGHT)
    squared = options.get("inference.relax.squared", flag, True)
    return (multiplier, squared) if options.get("inference.relax", flag, False) else None


def _parsed(source: str, origin: str) -> list[Rule]:
    try:
        return parse_rules(source, origin)
    except RuleError as error:
        line = str(error).splitlines()[-2].strip()
        raise ValueError(
            f"{origin}, line {error.line}, column {error.column}: {error.cause}, in `{line}`"
        ) from error
