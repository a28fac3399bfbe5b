"""What an approximator is handed beside the item: what its `fit` learned, or its ready-made votes."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import numpy as safetensors

_OUTLINE = "json"
_COLLECTIONS: dict[str, type] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_MAPPINGS: dict[str, type] = {"counter": Counter, "dict": dict}
_NUMERIC = "biuf"


class State:
    """A `value`, and the `content` by which it is stored and told apart from others."""

    def __init__(self, value: Any, content: bytes) -> None:
        self.value, self.content = value, content

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @classmethod
    def of(cls, value: object) -> Self:
        """The value as it will be once saved and loaded. Raises ValueError if that would take code.

        >>> State.of({"seen": {("a", 1)}, "weights": np.zeros(2)}).value
        {'seen': {('a', 1)}, 'weights': array([0., 0.])}
        """
        return cls.read(to_bytes(value))

    @classmethod
    def read(cls, content: bytes) -> Self:
        return cls(from_bytes(content), content)


States = Mapping[tuple[str, str], State]
"""By stage and approximator."""


def to_bytes(value: object) -> bytes:
    """Plain containers as safetensors: their arrays, and all the rest as JSON in one more."""
    arrays: dict[str, NDArray[Any]] = {}
    outline = json.dumps(_outline(value, arrays)).encode()
    return safetensors.save(arrays | {_OUTLINE: np.frombuffer(outline, np.uint8)})


def from_bytes(content: bytes) -> Any:
    arrays = safetensors.load(content)
    return json.loads(arrays[_OUTLINE].tobytes(), object_hook=_rebuilder(arrays))


def _outline(value: object, arrays: dict[str, NDArray[Any]]) -> object:
    """A value as JSON, in which each container is an object with its type as the only key."""
    if isinstance(value, np.ndarray):
        if value.dtype.kind not in _NUMERIC:
            raise ValueError(f"an array of {value.dtype} can't be saved; use .tolist()")
        arrays[name := str(len(arrays))] = np.array(value, order="C")
        return {"array": name}
    plain: Any = value.item() if isinstance(value, np.generic) else value
    if plain is None or isinstance(plain, str | int | float):
        return plain
    for tag, kind in _MAPPINGS.items():
        if isinstance(value, kind):
            return {tag: [[_outline(part, arrays) for part in pair] for pair in plain.items()]}
    for tag, kind in _COLLECTIONS.items():
        if isinstance(value, kind):
            parts = sorted(plain, key=repr) if isinstance(plain, set | frozenset) else plain
            return {tag: [_outline(part, arrays) for part in parts]}
    raise ValueError(
        f"a {type(value).__name__} can't be saved without pickle; "
        "return its numbers, strings and numpy arrays, in dicts, lists, tuples or sets"
    )


def _rebuilder(arrays: Mapping[str, NDArray[Any]]) -> Callable[[dict[str, Any]], object]:
    def rebuild(tagged: dict[str, Any]) -> object:
        ((tag, parts),) = tagged.items()
        if tag in _MAPPINGS:
            return _MAPPINGS[tag](dict(parts))
        return _COLLECTIONS[tag](parts) if tag in _COLLECTIONS else arrays[parts]

    return rebuild
