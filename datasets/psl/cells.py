"""Tab-separated text as coded columns. Only different cells become strings: a file may have millions."""

import numpy as np
from numpy.typing import NDArray

from nutsbolts.solver.psl.compiled import Ints, compiled
from nutsbolts.solver.psl.grounding.index import MISSING, mixed

Bytes = NDArray[np.uint8]

_TAB, _BREAK, _SPACE = b"\t\n "


class Cells:
    """The rows that aren't blank: their numbers in `lines`, and their `widths`, less trailing blanks."""

    def __init__(self, text: str) -> None:
        self._text = f"{text}\n".encode()
        self._bytes = np.frombuffer(self._text, np.uint8)
        self._starts = np.append(0, np.flatnonzero((self._bytes == _TAB) | (self._bytes == _BREAK)) + 1)
        first, widths = _rows(self._bytes, text.count("\n") + 1)
        used = np.flatnonzero(widths)
        self.lines, self.widths, self._first = used + 1, widths[used], first[used]

    def column(self, position: int, absent: str = "") -> tuple[list[str], Ints]:
        """Its different words, and which of them each row has. A row that is too short has `absent`."""
        present = self.widths > position
        cells = self._first[present] + position
        start, end = self._starts[cells], self._starts[cells + 1] - 1
        codes, examples = _coded(self._bytes, start, end, 1 << (2 * len(cells)).bit_length())
        spans = zip(start[examples].tolist(), end[examples].tolist(), strict=True)
        words = [self._text[left:right].decode() for left, right in spans]
        index = np.full(len(present), len(words))
        index[present] = codes
        return words if present.all() else [*words, absent], index


@compiled
def _rows(text: Bytes, count: int) -> tuple[Ints, Ints]:
    """For each line, the number of its first cell, and its width."""
    first, widths = np.zeros(count + 1, np.int64), np.zeros(count, np.int64)
    line = cell = 0
    for byte in text:
        if byte == _BREAK:
            line, cell = line + 1, cell + 1
            first[line] = cell
        elif byte == _TAB:
            cell += 1
        elif byte > _SPACE:
            widths[line] = cell - first[line] + 1
    return first[:-1], widths


@compiled
def _coded(text: Bytes, start: Ints, end: Ints, room: int) -> tuple[Ints, Ints]:
    """A code for each span, shared by equal ones; and each code's first span. `room` is a power of 2."""
    slots, codes, examples, count = np.full(room, MISSING), np.empty_like(start), np.empty_like(start), 0
    for i in range(len(start)):
        digest, length = np.uint64(0), end[i] - start[i]
        for k in range(start[i], end[i]):
            digest = mixed(digest, text[k])
        slot = np.int64(digest) & (room - 1)
        while slots[slot] != MISSING:
            other = examples[slots[slot]]
            same = end[other] - start[other] == length
            for k in range(length if same else 0):
                same &= text[start[other] + k] == text[start[i] + k]
            if same:
                break
            slot = (slot + 1) & (room - 1)
        if slots[slot] == MISSING:
            slots[slot], examples[count] = count, i
            count += 1
        codes[i] = slots[slot]
    return codes, examples[:count]
