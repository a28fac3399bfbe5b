"""Why an atom has its value: the ground rules that pull on it."""

from typing import NamedTuple

import numpy as np

from nutsbolts.solver.psl.engine import Inference
from nutsbolts.solver.psl.factors import Shape
from nutsbolts.solver.psl.grounding.bindings import Bindings
from nutsbolts.solver.psl.grounding.index import MISSING
from nutsbolts.solver.psl.language.rules import Atom


class Pull(NamedTuple):
    """A ground rule. `satisfaction` is 1 less its distance, at least 0. A positive `pull` raises the atom.

    The pulls on an atom that lies inside (0, 1) add up to 0. `weight` is as written; None if hard.
    """

    pull: float
    satisfaction: float
    distance: float
    weight: float | None
    ground_rule: str
    rule: str


def explain(inference: Inference, atom: Atom) -> tuple[float, list[Pull]]:
    """A target's value, and all the ground rules that it is in, the strongest pull first."""
    grounding, factors, solution = inference.grounding, inference.grounding.factors, inference.solution
    predicate, [found] = grounding.atoms[atom], grounding.atoms.find(atom, Bindings(1, {}))
    if found == MISSING:
        raise ValueError(f"there is no atom {atom} in the data")
    if predicate.variable[found] == MISSING:
        raise ValueError(f"{atom} is observed, as {predicate.value[found]}: no rule pulls on it")
    entries = np.flatnonzero(factors.variable == predicate.variable[found])
    rows = np.searchsorted(factors.start, entries, side="right") - 1
    signed = factors.taken(rows).distances(solution.values)
    distances = np.where(factors.shape[rows] == Shape.EQUAL, abs(signed), signed.clip(0))
    forces = -factors.coefficient[entries] * solution.dual[rows]

    merged: dict[tuple[int, str], Pull] = {}  # A weighted equation is two rows.
    for row, distance, force in zip(rows.tolist(), distances.tolist(), forces.tolist(), strict=True):
        rule, text = grounding.rules[factors.rule[row]], grounding.ground_rule(row).text
        earlier = merged.get((factors.rule[row], text))
        pull = force + (earlier.pull if earlier else 0.0)
        worst = max(distance, earlier.distance if earlier else 0.0)
        merged[factors.rule[row], text] = Pull(pull, max(1 - worst, 0.0), worst, rule.weight, text, str(rule))
    value = float(solution.values[predicate.variable[found]])
    return value, sorted(merged.values(), key=lambda each: -abs(each.pull))
