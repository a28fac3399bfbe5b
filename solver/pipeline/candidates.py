"""What a later stage sees of an earlier one."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Generic, TypeVar, overload

V = TypeVar("V", bound=Hashable)


class Candidates(Sequence[V], Generic[V]):
    """The plausible candidates of one stage for one item, best supported first. Some are false.

    >>> found = Candidates({"cat": 0.4, "cart": 0.9})
    >>> list(found), found.support("cat")
    (['cart', 'cat'], 0.4)
    """

    def __init__(self, support: Mapping[V, float]) -> None:
        self._support = dict(support)
        self._values = sorted(self._support, key=lambda value: -self._support[value])

    def support(self, value: V) -> float:
        """A rough belief in [0, 1], from the stage's own votes; 0 for a value that is no candidate."""
        return self._support.get(value, 0.0)

    @overload
    def __getitem__(self, index: int) -> V: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[V]: ...
    def __getitem__(self, index: int | slice) -> V | Sequence[V]:
        return self._values[index]

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Iterator[V]:
        return iter(self._values)

    def __contains__(self, value: object) -> bool:
        return value in self._support
