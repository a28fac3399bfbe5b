"""A factor table that is filled a chunk at a time."""

from array import array

import numpy as np

from nutsbolts.solver.psl.factors import Factors, Shape
from nutsbolts.solver.psl.grounding.distances import Distances


class GrowingTable:
    """Its columns grow in place. Joining the chunks at the end would need their memory twice."""

    def __init__(self) -> None:
        self._rule, self._shape, self._constant = array("q"), array("b"), array("d")
        self._start, self._variable, self._coefficient = array("q", [0]), array("q"), array("d")

    @property
    def size(self) -> int:
        return len(self._rule)

    def add(self, rule: int, shape: Shape, rows: Distances) -> None:
        self._rule += array("q", [rule]) * len(rows)
        self._shape += array("b", [shape]) * len(rows)
        self._constant.frombytes(rows.constant.tobytes())
        self._start.frombytes((self._start[-1] + rows.length.cumsum()).tobytes())
        self._variable.frombytes(rows.variable.tobytes())
        self._coefficient.frombytes(rows.coefficient.tobytes())

    def finished(self, variables: int) -> Factors:
        return Factors(
            variables,
            rule=np.frombuffer(self._rule, np.int64),
            shape=np.frombuffer(self._shape, np.int8),
            scale=np.broadcast_to(1.0, self.size),
            constant=np.frombuffer(self._constant),
            start=np.frombuffer(self._start, np.int64),
            variable=np.frombuffer(self._variable, np.int64),
            coefficient=np.frombuffer(self._coefficient),
        )
