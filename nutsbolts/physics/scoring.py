"""Scoring a parse against a gold scene. The counts equal those of the reference scorer."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial

from nutsbolts.physics.matching import element_cost, pair, spelling, text_cost
from nutsbolts.physics.scene import BODIES, SYMMETRIC_FROM, Element, Literal, Scene
from nutsbolts.solver.pipeline.scores import Score, summed

_Canonical = tuple[str, ...]


def score_scene(gold: Scene, found: Scene) -> dict[str, Score]:
    """Scores by stage, by `kind/<kind>` and by `predicate/<predicate>`."""
    cost = partial(element_cost, diagonal=math.hypot(*gold.size))
    pairs = pair(gold.elements, found.elements, cost)
    scores = _element_scores(gold, found, pairs) | _text_scores(gold, found, pairs)
    scores |= _literal_scores(gold, found, pairs)
    for stage, expected, given in (
        ("line", gold.lines, found.lines),
        ("corner", gold.corners, found.corners),
    ):
        if expected is not None:
            scores[stage] = Score(len(pair(expected, given or (), cost)), len(expected), len(given or ()))
    return scores


def score_scenes(pairs: Iterable[tuple[Scene, Scene]]) -> dict[str, Score]:
    """Totals over (gold, found) pairs."""
    return summed(score_scene(gold, found) for gold, found in pairs)


def _element_scores(gold: Scene, found: Scene, pairs: list[tuple[Element, Element]]) -> dict[str, Score]:
    groups = [
        Counter("body" if e.kind in BODIES else e.kind for e in elements)
        for elements in ([g for g, _ in pairs], gold.elements, found.elements)
    ]
    kinds = {f"kind/{name}": Score(*(g[name] for g in groups)) for name in groups[1] | groups[2]}
    bodies = kinds.get("kind/body", Score())
    alike = sum(g.kind == f.kind for g, f in pairs if g.kind in BODIES)
    return {
        "high_level": sum((score for name, score in kinds.items() if name != "kind/body"), Score()),
        "object": bodies,
        "object_kind": Score(alike, bodies.gold, bodies.predicted),
        **kinds,
    }


def _text_scores(gold: Scene, found: Scene, pairs: list[tuple[Element, Element]]) -> dict[str, Score]:
    texts = pair(gold.texts, found.texts, text_cost)
    expected, given = ({label.text: label.element for label in scene.labels} for scene in (gold, found))
    read = sum(spelling(g.text) == spelling(f.text) for g, f in texts)
    joined = sum((expected.get(g), given.get(f)) in pairs for g, f in texts)
    return {
        "text_found": Score(len(texts), len(gold.texts), len(found.texts)),
        "text_read": Score(read, len(gold.texts), len(found.texts)),
        "label": Score(joined, len(expected), len(given)),
    }


def _literal_scores(gold: Scene, found: Scene, pairs: list[tuple[Element, Element]]) -> dict[str, Score]:
    gold_ids = {element: f"gold {i}" for i, element in enumerate(gold.elements)}
    found_ids = {element: f"found {i}" for i, element in enumerate(found.elements)}
    found_ids |= {f: gold_ids[g] for g, f in pairs}
    expected = {_canonical(literal, gold_ids) for literal in gold.literals}
    given = {_canonical(literal, found_ids) for literal in found.literals}
    groups = [Counter(literal[0] for literal in side) for side in (expected & given, expected, given)]
    predicates = {f"predicate/{name}": Score(*(g[name] for g in groups)) for name in groups[1] | groups[2]}
    return {"parse": sum(predicates.values(), Score()), **predicates}


def _canonical(literal: Literal, ids: Mapping[Element, str]) -> _Canonical:
    words = [spelling(a) if isinstance(a, str) else ids[a] for a in literal.arguments]
    fixed = SYMMETRIC_FROM.get(literal.predicate, len(words))
    return literal.predicate, *words[:fixed], *sorted(words[fixed:])
