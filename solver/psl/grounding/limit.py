"""The limit on the size of a grounding."""

from collections.abc import Sequence

from nutsbolts.solver.psl.grounding.bindings import Bindings
from nutsbolts.solver.psl.grounding.joins import Condition, Join

MAX_GROUND_RULES = 30_000_000
"""About 8 GB, to ground and solve."""

_WORK_PER_RULE = 50  # Rows that a join may pass through, most to be discarded, for each one that is allowed.


class TooLargeError(ValueError):
    """A program would have more ground rules than the limit allows."""


def check_size(size: float, limit: int, what: str) -> None:
    if size > limit:
        raise TooLargeError(
            f"{what} comes to about {size:,.0f}, and the limit is {limit:,}: "
            "narrow the rule with an observed predicate, or raise max_ground_rules"
        )


def check_work(work: float, limit: int) -> None:
    check_size(work, max(limit, MAX_GROUND_RULES) * _WORK_PER_RULE, "the number of rows to join")


def join_within(limit: int, tables: Sequence[Bindings], conditions: Sequence[Condition] = ()) -> Bindings:
    """A whole join, refused beforehand if it would not fit."""
    join = Join(tables, conditions)
    check_size(join.size, max(limit, MAX_GROUND_RULES), "the number of atoms to combine")
    check_work(join.work, limit)
    return join.whole()
