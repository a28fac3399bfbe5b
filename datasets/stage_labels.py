"""An item's labels by stage, from the JSON file beside it or its cells in a table."""

import json
import math
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from nutsbolts.solver.pipeline.blueprint import Blueprint, predicate
from nutsbolts.solver.pipeline.codec import Codec
from nutsbolts.solver.pipeline.vote_table import cell_value


class LabelReader:
    """Case, spaces and underscores in a stage's name don't count. `ignored` gathers the names of no stage."""

    def __init__(self, pipeline: Blueprint) -> None:
        self.ignored: set[str] = set()
        self._stages = pipeline.stages
        self._codecs = {name: Codec(stage) for name, stage in pipeline.stages.items()}

    def from_file(self, path: Path) -> dict[str, list[Hashable]]:
        """An object with a key per stage: a list is all the true values, and anything else the only one."""
        content = path.read_bytes()
        try:
            given = json.loads(content, object_pairs_hook=_without_repeats)
        except UnicodeError as error:
            raise ValueError(f"save it as UTF-8 ({error})") from error
        except json.JSONDecodeError as error:
            raise ValueError(f"it is not JSON: {error}") from error
        if not isinstance(given, dict):
            raise ValueError(f"it must hold a JSON object whose keys are stages, of {list(self._stages)}")
        spelt, labels = json.loads(content, parse_float=str, parse_int=str), {}
        for key, stage in self._stages_named(given).items():
            values = (spelt if self._stages[stage].value_type is str else given)[key]
            if values not in (None, "") and not (isinstance(values, float) and math.isnan(values)):
                labels[stage] = [
                    self._value(stage, value) for value in (values if isinstance(values, list) else [values])
                ]
        if given and self.ignored >= given.keys():
            raise ValueError(f"there are labels for {min(given)!r}, but the stages are {list(self._stages)}")
        return labels

    def from_cells(self, cells: Sequence[tuple[str, str]]) -> dict[str, list[Hashable]]:
        """Each cell is a heading and one of the true values."""
        labels = {}
        for key, stage in self._stages_named(dict(cells)).items():
            value_type = self._stages[stage].value_type
            labels[stage] = [cell_value(cell, value_type) for heading, cell in cells if heading == key]
        return labels

    def _stages_named(self, keys: Iterable[str]) -> dict[str, str]:
        stages, found = {predicate(name): name for name in self._stages}, dict[str, str]()
        for key in keys:
            if (stage := stages.get(predicate("".join(key.split())))) is None:
                self.ignored.add(key)
            elif stage in found.values():
                raise ValueError(f"{stage!r} is labelled twice")
            else:
                found[key] = stage
        return found

    def _value(self, stage: str, value: object) -> Hashable:
        try:
            return self._codecs[stage].read(json.dumps(value))
        except ValidationError as error:
            raise ValueError(f"a label of {stage!r} is no value of it: {error.errors()[0]['msg']}") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    if len(set(keys)) < len(keys):
        raise ValueError(f"the key {max(keys, key=keys.count)!r} is repeated; put several values in a list")
    return dict(pairs)
