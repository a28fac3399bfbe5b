"""One joint inference aligns a problem's text and figure, so that each completes and corrects the other."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from nutsbolts.physics.arrangement.drawing import Drawing
from nutsbolts.physics.arrangement.evidence import VECTOR_UNITS, Atoms, evidence
from nutsbolts.physics.arrangement.filling import figure_statements
from nutsbolts.physics.arrangement.labels import is_in, read_quantity, read_symbol, same, tag
from nutsbolts.physics.arrangement.mending import mended, plausible
from nutsbolts.physics.language.statements import Quantity, Statement
from nutsbolts.physics.notation import read_notation
from nutsbolts.physics.scene import BODIES, Element, Literal, Scene
from nutsbolts.solver.psl.grounding import ground
from nutsbolts.solver.psl.inference import solve_map
from nutsbolts.solver.psl.language.parser import parse_rules
from nutsbolts.solver.psl.language.rules import Rule

ACCEPTED = 0.55
"""Above a half, so that neither of two equal rivals is taken."""

_Found = dict[tuple[Any, ...], float]


@dataclass(frozen=True)
class Reconciled:
    """A text and its figure, aligned.

    `scene` has the text's values, spellings and kinds of arrow. `depicts` and `statements`, which are what
    only the figure says, come with their confidences. `bodies` has the element that depicts each body.
    `symbols` has the named values of the text and of the figure's legend.
    """

    scene: Scene
    text: tuple[Statement, ...]
    bodies: Mapping[str, Element]
    depicts: Mapping[Statement, float]
    statements: Mapping[Statement, float]
    symbols: Mapping[str, Quantity]

    @property
    def unread(self) -> list[Quantity]:
        """The figure's amounts that no statement gives. Laws that see only the statements may miss them."""
        said = [s.amount for s in (*self.text, *self.statements) if isinstance(s.amount, Quantity)]
        said += [Quantity(math.pi / 2 - angle.si, "rad") for angle in said if is_in(angle, "rad")]
        labels = [str(each.arguments[-1]) for each in self.scene.literals if each.predicate == "value"]
        shown = dict.fromkeys(filter(None, map(read_quantity, labels)))
        return [amount for amount in shown if not any(same(amount, other) for other in said)]


def reconcile(
    scene: Scene,
    statements: Sequence[Statement],
    symbols: Mapping[str, Quantity] | None = None,
    confidence: Mapping[object, float] | None = None,
) -> Reconciled:
    """Align a scene with the text's statements and named values. `confidence` is a `Parse`'s.

    `statements` are those in force for one question. One with an `Unknown` only names its body, and
    keeps the figure from giving that amount.
    """
    text, confidence = tuple(statements), confidence or {}
    scene = mended(scene)
    drawing, symbols = Drawing(scene, text), _legend(scene) | dict(symbols or {})
    found = _infer(evidence(drawing, symbols, confidence))
    bodies = {body: element for element, body in found["Depicts"]}
    scene = _corrected(drawing, found, symbols)
    sure = {element: value for (element, _), value in found["Depicts"].items()}
    return Reconciled(
        scene,
        text,
        bodies,
        {Statement("depicts", (drawing.ids[e], body)): sure[e] for body, e in bodies.items()},
        figure_statements(Drawing(scene, text), bodies, sure, confidence),
        symbols,
    )


@cache
def _rules() -> list[Rule]:
    path = Path(__file__).with_suffix(".psl")
    return parse_rules(path.read_text("utf-8"), path.name)


def _infer(atoms: Mapping[str, Atoms]) -> dict[str, _Found]:
    """The accepted targets of the MAP state, by predicate."""
    codes: dict[Hashable, int] = {}
    arities = {name: arity for rule in _rules() for name, arity in rule.predicates.items()}
    tables = {}
    for name, table in atoms.items():
        kept = {key: value for key, value in table.items() if value is None or value > 0}
        columns = [[0] * len(kept)]
        columns += [
            [codes.setdefault(key[i], len(codes)) for key in kept] for i in range(arities[name.lower()])
        ]
        values = pa.array([value and float(value) for value in kept.values()], pa.float64())
        headings = ["item", *"ab"[: len(columns) - 1], "value"]
        tables[name] = pa.table([*(pa.array(column, pa.int64()) for column in columns), values], headings)
    targets = [(name, key) for name, table in atoms.items() for key, value in table.items() if value is None]
    found: dict[str, _Found] = {name: {} for name in atoms}
    if targets:
        weights = np.array([rule.weight or 0.0 for rule in _rules()])
        state = solve_map(ground(_rules(), tables, partitioned=True), weights)
        for (name, key), value in zip(targets, state.values.tolist(), strict=True):
            found[name] |= {key: value} if value > ACCEPTED else {}
    return found


def _legend(scene: Scene) -> dict[str, Quantity]:
    """The values of lines such as `F_1 = 10 N`."""
    notes = [read_notation(text.text) for text in scene.texts]
    pairs = [(n.symbols[0], n.measures[0].text) for n in notes if len(n.symbols) == len(n.measures) == 1]
    return {symbol: quantity for symbol, measure in pairs if (quantity := read_quantity(measure))}


def _corrected(drawing: Drawing, found: Mapping[str, _Found], symbols: Mapping[str, Quantity]) -> Scene:
    """A named value outweighs a body's mass, which outweighs a likely amount, and all outweigh a label."""
    reads = {pair[0]: pair[1] for pair in found["Reads"]}
    labels = {e: read_symbol(drawing.symbol(e)) for e in drawing.scene.elements if drawing.symbol(e)}
    values = {e: said.amount for e, said in found["Takes"] if isinstance(said.amount, Quantity)}
    for element, body in found["Depicts"]:
        for said in drawing.text:
            if (
                said.body == body
                and said.predicate in ("mass", "weight")
                and isinstance(said.amount, Quantity)
            ):
                placed = any(same(said.amount, value) for e, value in values.items() if e.kind in BODIES)
                values |= {} if placed and drawing.words("value", element) else {element: said.amount}
    worth = {
        labels[e].name: Quantity(q.value / labels[e].times, q.unit) for e, q in values.items() if e in labels
    }
    worth |= {label: symbols[name] for label, name in reads.items() if name in symbols}
    for element, label in labels.items():
        fellows = [e for e in labels if labels[e].name == label.name and e in values]
        own = (
            element in values
            or drawing.words("value", element)
            or all(e.kind != element.kind for e in fellows)
        )
        if label.name in worth and (reads.get(label.name, "") in symbols or not own):
            values[element] = Quantity(worth[label.name].value * label.times, worth[label.name].unit)
    spellings = {
        e: reads[label.name]
        for e, label in labels.items()
        if label.name in reads and label.times == 1 and label.name.lower() != tag(label.name)
    }

    def stands(literal: Literal) -> bool:
        element, word = literal.elements[0], str(literal.arguments[-1])
        if literal.predicate == "value" and (old := read_quantity(word)):
            return not is_in(old, values[element].unit) if element in values else plausible(element, old)
        return literal.predicate not in VECTOR_UNITS and (
            literal.predicate != "symbol" or element not in spellings
        )

    literals = [
        *filter(stands, drawing.scene.literals),
        *(Literal(kind, (arrow,)) for arrow, kind in found["Kind"]),
        *(Literal("symbol", spelt) for spelt in spellings.items()),
        *(Literal("value", (element, str(value))) for element, value in values.items()),
    ]
    return replace(drawing.scene, literals=tuple(literals))
