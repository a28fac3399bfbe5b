"""A predicate's entry in a model file: its arguments, its data and its evaluators."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from nutsbolts.datasets.psl.document import Node, read_text
from nutsbolts.datasets.psl.options import Options, flag, positions
from nutsbolts.datasets.psl.rows import Speller, decimal, integer, table_of, text
from nutsbolts.solver.psl.evaluation import Evaluator, Kind
from nutsbolts.solver.psl.grounding.data import AtomTable

PARTITIONS = ("observations", "targets", "truth")
_KEYS = (*PARTITIONS, "name", "arity", "types", "forceOpen", "evaluations", "options", "type", "function")
_SPLITS = ("all", "learn", "validation", "infer")
_NAME = re.compile(r"(?P<name>(?:[^\W\d]|\$)[\w$]*)(?:/(?P<arity>[0-9]{1,3}))?")
_MOST_ARGUMENTS = 100
_TYPES: dict[str, Speller] = {
    "UniqueStringID": text,
    "String": text,
    "UniqueIntID": integer,
    "Integer": integer,
    "Long": integer,
    "Double": decimal,
}
_EVALUATORS: dict[str, Kind] = {
    "DiscreteEvaluator": "discrete",
    "CategoricalEvaluator": "categorical",
    "ContinuousEvaluator": "continuous",
    "AUCEvaluator": "auc",
}


class Declaration:
    """`evaluators` pairs each with whether it is primary. `unsupported` names what will not be used."""

    def __init__(self, key: str, node: Node, options: Options) -> None:
        node.allow(_KEYS)
        if not (parts := _NAME.fullmatch(key)):
            raise node.fault("expected a predicate's name, such as Knows or Knows/2")
        self.name, self._node = parts["name"], node
        if (node["name"].of(str) or key).partition("/")[0].lower() != self.name.lower():
            raise node["name"].fault(f"this differs from its key, {self.name}")
        if node["function"].value or node["type"].of(str).rpartition(".")[2] not in ("", "StandardPredicate"):
            raise node.fault(
                "`function` and `type` name Java classes, and are not supported: give observations"
            )
        self._types = self._read_types(parts["arity"], options)
        Options(node["options"].of(dict), node.place, options)  # None is supported, so each gets reported.
        self.unsupported = [
            f"{self.name}.{p}.validation" for p in PARTITIONS if self._sources(p, "validation")
        ]
        self.evaluators = list(self._read_evaluators(options))

    @property
    def files(self) -> list[Path]:
        sources = (each for p in PARTITIONS for split in _SPLITS for each in self._sources(p, split))
        return [each.file.parent / each.value for each in sources if isinstance(each.value, str)]

    def has(self, partition: str, split: str) -> bool:
        return bool(self._sources(partition, "all") or self._sources(partition, split))

    def has_own(self, split: str) -> bool:
        return any(self._sources(partition, split) for partition in PARTITIONS)

    def tables(self, partition: str, split: str) -> list[AtomTable]:
        """A table for each file, and one, which may be empty, for the rows that the model file holds."""
        sources, targets = (
            [*self._sources(partition, "all"), *self._sources(partition, split)],
            partition == "targets",
        )
        tables = []
        for source in (each for each in sources if isinstance(each.value, str)):
            path = source.file.parent / source.value
            if not path.exists():
                raise source.fault(f"there is no file {path}")
            tables.append(table_of(str(path), read_text(path), self._types, targets=targets))
        lines = ("" if isinstance(each.value, str) else "\t".join(_cells(each)) for each in sources)
        own = table_of(self._node[partition].place, "\n".join(lines), self._types, targets=targets)
        return [*tables, replace(own, opens=self._node["forceOpen"].of(bool))]

    def _sources(self, partition: str, split: str) -> list[Node]:
        node = self._node[partition]
        if not isinstance(node.value, dict):
            return node.elements() if split == "all" else []
        node.allow(_SPLITS)
        return node[split].elements()

    def _read_types(self, in_key: str | None, options: Options) -> list[Speller]:
        named, usual = (
            self._node["types"].elements(),
            integer if options.get("runtime.db.intids", flag, False) else text,
        )
        arities = {int(in_key or 0), self._node["arity"].of(int), len(named)} - {0, -1}
        if len(arities) != 1 or not 0 < min(arities) <= _MOST_ARGUMENTS:
            raise self._node.fault(
                f"give one arity, of 1 to {_MOST_ARGUMENTS}, as in {self.name}/2, `arity` or `types`"
            )
        for each in named:
            if each.of(str) not in _TYPES:
                raise each.fault(f"unknown type {each.value!r}: the types are {', '.join(_TYPES)}")
        return [_TYPES[each.value] for each in named] or [usual] * min(arities)

    def _read_evaluators(self, outer: Options) -> Iterator[tuple[Evaluator, bool]]:
        for node in self._node["evaluations"].elements():
            entry = replace(node, value={"evaluator": node.value}) if isinstance(node.value, str) else node
            entry.allow(("evaluator", "options", "primary"))
            options, name = Options(entry["options"].of(dict), entry.place, outer), entry["evaluator"].of(str)
            if not (kind := _EVALUATORS.get(name.rpartition(".")[2])):
                self.unsupported.append(f"{self.name}.evaluator={name}")
                continue
            evaluator = Evaluator(
                self.name,
                kind,
                include_observed=options.get("eval.includeobs", flag, False),
                close_truth=options.get("eval.closetruth", flag, False),
                metric=options.get(f"{kind}evaluator.representative", str.lower, None),
            )
            if kind == "categorical":
                categories = options.get("categoricalevaluator.categoryindexes", positions, [-1])
                evaluator = replace(evaluator, categories=categories)
            elif kind != "continuous":
                evaluator = replace(
                    evaluator, threshold=options.get(f"{kind}evaluator.threshold", float, 0.5)
                )
            evaluator.check(len(self._types))
            yield evaluator, entry["primary"].of(bool)


def _cells(row: Node) -> list[str]:
    if not isinstance(row.value, list) or not row.value:
        raise row.fault("expected a file's name, or a list of an atom's arguments")
    cells = [each if isinstance(each, str) else json.dumps(each) for each in row.value]
    if any(isinstance(each, list | dict | None) for each in row.value) or re.search(
        r"[\t\r\n]", "".join(cells)
    ):
        raise row.fault("an argument must be a number, or text without tabs and line breaks")
    return cells
