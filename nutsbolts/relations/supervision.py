"""An example's labels for each stage, and the scores of a prediction against them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from nutsbolts.relations.declaration import RelationType
from nutsbolts.relations.document import UNLINKED, LabelledDocument, Mention, Pair, Relation, unlinked
from nutsbolts.relations.layout import Entity, Layout
from nutsbolts.relations.passage import Passage
from nutsbolts.solver.pipeline.scores import Score

MENTION, PAIR, RELATION = "mention", "pair", "relation"
LINKED_RELATION = "linked_relation"
_BY_NAME = 0.5  # How well a candidate without an identifier agrees with a label that has one.


class Known(NamedTuple):
    """A true relation. Each end has its concept first, and then the unlinked concepts of its names.

    `start` is that of its sentence, if it labels a pair.
    """

    subjects: tuple[str, ...]
    objects: tuple[str, ...]
    symmetric: bool
    start: int | None = None


def true_layout(declared: RelationType, example: LabelledDocument) -> Layout:
    mentions = [m for m in example.best_mentions or () if m.type in declared.entity_types]
    return Layout(declared, Passage(example.document.text), dict.fromkeys(mentions, 1.0))


def true_relations(declared: RelationType, example: LabelledDocument) -> list[Relation]:
    """Each once. The ends of a symmetric one are in order."""
    given = example.relations or ()
    return sorted({Relation(*(sorted(ends) if declared.symmetric else ends)) for ends in given})


def stage_labels(declared: RelationType, example: LabelledDocument) -> dict[str, Any]:
    """A pair is true if its relation is, whatever its sentence says: corpora don't label sentences."""
    layout, labels = true_layout(declared, example), dict[str, Any]()
    if example.mentions is not None:
        labels[MENTION] = list(layout.belief)
    if example.relations is not None:
        known = {relation: _known(layout, relation) for relation in true_relations(declared, example)}
        labels[RELATION] = list(known.values())
        if example.best_mentions is not None:
            true = [pair for pair in layout.meetings if pair.relation in known]
            labels[PAIR] = [known[pair.relation]._replace(start=pair.start) for pair in true]
    return labels


def mention_agreement(label: Mention, candidate: Mention) -> float:
    """Above 0 where they overlap and share a concept, or have one span and the candidate is unlinked."""
    if label.type != candidate.type or not label.overlaps(candidate):
        return 0.0
    exact = (label.start, label.end) == (candidate.start, candidate.end)
    if candidate.concept.startswith(UNLINKED) and candidate.concept != label.concept:
        return exact * _BY_NAME / 2
    ours, theirs = set(label.concepts), set(candidate.concepts)
    return len(ours & theirs) / len(ours | theirs) * (1 + exact) / 2


def relation_agreement(label: Known, candidate: Pair | Relation) -> float:
    """1 for the labelled concepts, and less where an end is only one of their names."""
    if isinstance(candidate, Pair) and candidate.start != label.start:
        return 0.0
    ends = candidate.subject, candidate.object
    for subject, object_ in (ends, ends[::-1]) if label.symmetric else (ends,):
        if subject in label.subjects and object_ in label.objects:
            return 1.0 if (subject, object_) == (label.subjects[0], label.objects[0]) else _BY_NAME
    return 0.0


def scores(
    declared: RelationType, example: LabelledDocument, found: Mapping[str, Sequence[Any]]
) -> dict[str, Score]:
    """The score of each labelled stage, and as `LINKED_RELATION` that of relations between identifiers."""
    result = {}
    for stage, labels in stage_labels(declared, example).items():
        agreement: Callable[[Any, Any], float] = mention_agreement if stage == MENTION else relation_agreement
        table = np.array([[agreement(label, value) for value in found[stage]] for label in labels])
        matched = maximum_bipartite_matching(csr_array(table.reshape(len(labels), len(found[stage]))))
        result[stage] = Score(int((matched >= 0).sum()), len(labels), len(found[stage]))
    if example.relations is not None:
        true = {relation for relation in true_relations(declared, example) if relation.linked}
        given = {relation for relation in found[RELATION] if relation.linked}
        result[LINKED_RELATION] = Score(len(true & given), len(true), len(given))
    return result


def _known(layout: Layout, relation: Relation) -> Known:
    def aliases(entity: Entity) -> tuple[str, ...]:
        names = (layout.passage.text[m.start : m.end] for m in layout.entities.get(entity, ()))
        return tuple(dict.fromkeys([entity.concept, *map(unlinked, names)]))

    subject, object_ = layout.ends(relation)
    return Known(aliases(subject), aliases(object_), layout.declared.symmetric)
