"""Java PSL's options. Whatever is never asked for is not supported, and is reported as such."""

import json
import math
from collections.abc import Callable, Mapping
from typing import TypeVar

T = TypeVar("T")


class Options:
    """One `options` object of a model file, over those that enclose it. Java reads every value as text."""

    def __init__(self, values: Mapping[str, object], place: str, outer: "Options | None" = None) -> None:
        self._values = {name: v if isinstance(v, str) else json.dumps(v) for name, v in values.items()}
        self._place, self._outer = place, outer
        self._unused = dict.fromkeys(values)
        self._all: list[Options] = outer._all if outer else []
        self._all.append(self)

    def get(self, name: str, read: Callable[[str], T], default: T) -> T:
        if name not in self._values:
            return self._outer.get(name, read, default) if self._outer else default
        self._unused.pop(name, None)
        try:
            return read(self._values[name].strip())
        except ValueError as error:
            raise ValueError(f"{self._place}: the option {name} is {self._values[name]!r}: {error}") from None

    def choice(self, name: str, choices: Mapping[str, T], default: T) -> T:
        """A Java class, with or without its package. One that is not among the choices is not supported."""
        if name not in self._values:
            return self._outer.choice(name, choices, default) if self._outer else default
        chosen = self._values[name].strip().rpartition(".")[2]
        if chosen in choices:
            self._unused.pop(name, None)
        return choices.get(chosen, default)

    def unsupported(self) -> list[str]:
        """As `name=value`, from all the objects of the file. A password is not repeated."""
        found = ((name, each._values[name]) for each in self._all for name in each._unused)
        return list(dict.fromkeys(name if "password" in name else f"{name}={value}" for name, value in found))


def flag(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise ValueError("it must be true or false")
    return text.lower() == "true"


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError("it must be a number above 0")
    return float(text)


def positions(text: str) -> list[int]:
    return [int(part) for part in text.split(":")]
