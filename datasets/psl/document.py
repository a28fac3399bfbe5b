"""JSON as Java PSL reads it, with comments and trailing commas, and checks of its shape."""

import json
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

_STRING = r'(?P<kept>"(?:\\.|[^"\\\n])*+"?)'
_COMMENTS = re.compile(rf"{_STRING}|(?:#|//)[^\n]*|/\*[\s\S]*?\*/")
_TRAILING_COMMAS = re.compile(rf"{_STRING}|,(?=\s*[\]}}])")
_KINDS: dict[type, str] = {
    dict: "an object",
    list: "a list",
    str: "text",
    int: "an integer",
    bool: "true or false",
}


@dataclass(frozen=True)
class Node:
    """A value, and where it is in its file."""

    value: Any
    file: Path
    trail: str = ""

    @property
    def place(self) -> str:
        return f"{self.trail} in {self.file}" if self.trail else str(self.file)

    def fault(self, cause: str) -> ValueError:
        return ValueError(f"{self.place}: {cause}")

    def of(self, kind: type[T]) -> T:
        """The value, which must be of this kind. One that is absent or null is the kind's empty one."""
        if self.value is None:
            return kind()
        if type(self.value) is not kind:
            raise self.fault(f"expected {_KINDS[kind]}")
        return self.value

    def __getitem__(self, key: str) -> "Node":
        return Node(self.of(dict).get(key), self.file, f"{self.trail}.{key}" if self.trail else key)

    def elements(self) -> list["Node"]:
        return [Node(each, self.file, f"{self.trail}[{n}]") for n, each in enumerate(self.of(list))]

    def allow(self, keys: Collection[str]) -> None:
        for key in self.of(dict).keys() - keys:
            raise self.fault(f"unknown key {key!r}: the keys are {', '.join(keys)}")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 text: save it as UTF-8") from error


def read_document(path: Path) -> Node:
    """Numbers with a fraction stay text, so that a constant such as 1.10 keeps its spelling."""
    text = read_text(path)
    for extra in (_COMMENTS, _TRAILING_COMMAS):  # Blanked, so that lines and columns stay.
        text = extra.sub(lambda found: found["kept"] or re.sub(r".", " ", found[0]), text)
    try:
        return Node(json.loads(text, object_pairs_hook=_without_repeats, parse_float=str), path)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} can't be read as JSON: {error}") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f"the key {key!r} is given twice")
    return dict(pairs)
