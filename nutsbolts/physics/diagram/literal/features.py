"""What the learned judge of literals sees."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence

from nutsbolts.physics.contact import box_gap
from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.literal.context import Context, context_of
from nutsbolts.physics.diagram.literal.proposers import RULES
from nutsbolts.physics.diagram.literal.statements import rival_key
from nutsbolts.physics.diagram.literal.vectors import end_gaps, stated_types
from nutsbolts.physics.meaning import VECTORS
from nutsbolts.physics.scene import SEGMENTS, Element, Label, Literal, Text
from nutsbolts.solver.pipeline.candidates import Candidates


def literal_features(
    figure: Figure,
    candidates: Sequence[Literal],
    text: Candidates[Text],
    object: Candidates[Element],
    high_level: Candidates[Element],
    label: Candidates[Label],
) -> list[dict[str, float]]:
    """Each literal's predicate, its rule's score, its lead over its rivals, and its elements' geometry."""
    context = context_of(figure, text, object, high_level, label)
    scores = {literal: RULES[literal.predicate](context).get(literal, 0.0) for literal in candidates}
    weighed = {c: score * math.prod(map(context.support, c.elements[1:])) for c, score in scores.items()}
    rivals: dict[Hashable, list[Literal]] = defaultdict(list)
    for literal in scores:
        rivals[rival_key(literal) or literal].append(literal)

    def features(literal: Literal) -> dict[str, float]:
        others = (weighed[other] for other in rivals[rival_key(literal) or literal] if other != literal)
        return {
            f"is_{'type' if literal.predicate in VECTORS else literal.predicate}": 1.0,
            "rule": scores[literal],
            "lead": weighed[literal] - max(others, default=0.0),
            "least_support": min(map(context.support, literal.elements)),
            **_of_elements(context, literal.elements),
        }

    return [features(literal) for literal in candidates]


def _of_elements(context: Context, elements: tuple[Element, ...]) -> dict[str, float]:
    subject, *others = elements
    features = {f"subject_{subject.kind}": 1.0}
    if subject.kind == "arrow":
        features["labelled"] = max(context.labels[subject].values(), default=0.0)
        features["typed"] = sum(stated_types(context).get(subject, {}).values())
    if len(others) == 1:
        features[f"other_{others[0].kind}"] = 1.0
        features["box_gap"] = box_gap(subject.box, others[0].box)
        if subject.kind in SEGMENTS:
            features["near_end_gap"], features["far_end_gap"] = sorted(end_gaps(subject, others[0]))
    return features
