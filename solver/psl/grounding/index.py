"""A hash index on rows of coded constants."""

from collections.abc import Sequence

import numpy as np

from nutsbolts.solver.psl.compiled import Ints, compiled, grouped

MISSING = -1
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴/φ, which spreads neighbouring keys furthest apart.
_HALF_WORD = np.uint64(32)


class Index:
    """`leader[i]` is the first row that has the key of row i. With no columns, all rows have one key."""

    def __init__(self, columns: Sequence[Ints], size: int) -> None:
        self._keys = _keys(columns, size)
        self._slots = np.full(1 << (2 * size).bit_length(), MISSING)
        self.leader = _probe(self._slots, self._keys, self._keys, True)

    def find(self, columns: Sequence[Ints], size: int) -> Ints:
        """The first row that has each key, or MISSING."""
        return _probe(self._slots, self._keys, _keys(columns, size), False)

    def groups(self) -> tuple[Ints, Ints, Ints]:
        """The rows, by leader; then for each leader, MISSING too, where its rows start and how many."""
        order, start = grouped(self.leader, len(self.leader) + 1)
        return order, start[:-1], np.diff(start)


def _keys(columns: Sequence[Ints], size: int) -> Ints:
    keys = np.empty((size, len(columns)), np.int64)
    for position, column in enumerate(columns):
        keys[:, position] = column
    return keys


@compiled
def mixed(digest: np.uint64, part: int) -> np.uint64:
    """A hash, with one more part of its key."""
    spread = (digest ^ np.uint64(part)) * _GOLDEN
    return spread ^ (spread >> _HALF_WORD)


@compiled
def _probe(slots: Ints, keys: Ints, wanted: Ints, insert: bool) -> Ints:
    found, last, width = np.empty(len(wanted), np.int64), len(slots) - 1, keys.shape[1]
    for i in range(len(wanted)):
        digest = np.uint64(0)
        for c in range(width):
            digest = mixed(digest, wanted[i, c])
        slot = np.int64(digest) & last
        while slots[slot] != MISSING:
            same = True
            for c in range(width):
                same &= keys[slots[slot], c] == wanted[i, c]
            if same:
                break
            slot = (slot + 1) & last
        if insert and slots[slot] == MISSING:
            slots[slot] = i
        found[i] = slots[slot]
    return found
