"""What approximators learn from labelled documents before the joint model is fitted."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from nutsbolts.relations.declaration import RelationType
from nutsbolts.relations.document import Document, LabelledDocument, Mention, Relation
from nutsbolts.relations.layout import Layout
from nutsbolts.relations.linear import Linear, hashed
from nutsbolts.relations.mention.lexicon import Lexicon
from nutsbolts.relations.mention.tagger import word_bags, words_inside
from nutsbolts.relations.passage import Passage
from nutsbolts.relations.supervision import true_layout, true_relations
from nutsbolts.relations.wording import entity_bag, pair_bag

FOLDS = 5
PAIR, SUBJECT, OBJECT = "pair", "subject", "object"
_TAGGER_LOOSENESS, _WORDING_LOOSENESS = 1.0, 0.05

Tallies = Mapping[tuple[str, str], tuple[int, int]]
"""By subject and object: the documents that related them, and those that named both.

With `ANY` for one of the two, it is about the other alone.
"""
ANY = ""


@dataclass(frozen=True)
class Memory:
    """`models` has those of `PAIR`, `SUBJECT`, `OBJECT` and each `tagger_name` that could be fitted.

    `supplied` says whether the documents came with a tagger's mentions.
    """

    lexicon: Lexicon
    models: Mapping[str, Linear]
    tallies: Tallies
    supplied: bool


@dataclass(frozen=True)
class Memories:
    """The memory of all the documents, and one that lacks each fold. A stored model has only the first."""

    whole: Memory
    folds: Sequence[Memory] = ()

    def without(self, document: Document) -> Memory:
        """A memory that has never seen this document's labels."""
        return self.folds[_fold(document)] if self.folds else self.whole


def tagger_name(entity_type: str) -> str:
    return f"tagger/{entity_type}"


def memorise(declared: RelationType, examples: Collection[LabelledDocument], seed: int) -> Memories:
    """Learn from the labelled mentions of each example, or else from its supplied ones."""
    lessons = [_Lesson.of(declared, example) for example in examples if example.best_mentions is not None]
    _check_teaches(declared, lessons)
    supplied = any(example.document.supplied is not None for example in examples)
    whole, *folds = (
        _learn([lesson for lesson in lessons if lesson.fold != left_out], supplied, seed)
        for left_out in (None, *range(FOLDS))
    )
    return Memories(whole, folds)


@dataclass(frozen=True)
class _Lesson:
    """One document's part in a memory. `rows` has the features and the answers, by model."""

    fold: int
    passage: Passage
    mentions: Collection[Mention]
    rows: Mapping[str, tuple[csr_array, NDArray[np.bool_]]]
    outcomes: Mapping[tuple[str, str], bool]

    @classmethod
    def of(cls, declared: RelationType, example: LabelledDocument) -> "_Lesson":
        layout = true_layout(declared, example)
        passage, mentions, outcomes = layout.passage, list(layout.belief), {}
        words = hashed(word_bags(passage))
        rows = {tagger_name(t): (words, words_inside(passage, mentions, t)) for t in declared.entity_types}
        if example.relations is not None:
            true = true_relations(declared, example)
            outcomes = dict(_outcomes(layout, true))
            bags = [pair_bag(layout, pair) for pair in layout.meetings]
            rows[PAIR] = hashed(bags), np.array([pair.relation in true for pair in layout.meetings], bool)
            for role, type_ in ((SUBJECT, declared.subject), (OBJECT, declared.object)):
                own = [entity for entity in layout.entities if entity.type == type_]
                related = _players(declared, true, role)
                bags = [entity_bag(layout, entity) for entity in own]
                rows[role] = hashed(bags), np.array([entity.concept in related for entity in own], bool)
        return cls(_fold(example.document), passage, mentions, rows, outcomes)


def _players(declared: RelationType, relations: Collection[Relation], role: str) -> set[str]:
    roles = (SUBJECT, OBJECT) if declared.symmetric else (role,)
    return {getattr(relation, each) for relation in relations for each in roles}


def _outcomes(layout: Layout, true: Collection[Relation]) -> Iterator[tuple[tuple[str, str], bool]]:
    subjects, objects = (_players(layout.declared, true, role) for role in (SUBJECT, OBJECT))
    for relation in layout.relations():
        yield (relation.subject, relation.object), relation in true
        yield (relation.subject, ANY), relation.subject in subjects
        yield (ANY, relation.object), relation.object in objects


def _learn(lessons: Sequence[_Lesson], supplied: bool, seed: int) -> Memory:
    models = {}
    for name in sorted({name for lesson in lessons for name in lesson.rows}):
        rows, right = zip(*(lesson.rows[name] for lesson in lessons if name in lesson.rows), strict=True)
        looseness = _WORDING_LOOSENESS if name in (PAIR, SUBJECT, OBJECT) else _TAGGER_LOOSENESS
        if model := Linear.fit(vstack(rows), np.concatenate(right), looseness, seed):
            models[name] = model
    named = Counter(key for lesson in lessons for key in lesson.outcomes)
    related = Counter(key for lesson in lessons for key, held in lesson.outcomes.items() if held)
    lexicon = Lexicon.of([(lesson.passage, lesson.mentions) for lesson in lessons])
    return Memory(lexicon, models, {key: (related[key], count) for key, count in named.items()}, supplied)


def _check_teaches(declared: RelationType, lessons: Sequence[_Lesson]) -> None:
    found = {mention.type for lesson in lessons for mention in lesson.mentions}
    if missing := [type_ for type_ in declared.entity_types if type_ not in found]:
        raise ValueError(
            f"no train document has a mention of the type {missing[0]!r}, labelled or supplied; "
            f"is {declared.name!r} the relation that they are about?"
        )
    outcomes = [held for lesson in lessons for held in lesson.outcomes.values()]
    if outcomes and not any(outcomes):
        raise ValueError(
            f"no train document has the relation {declared.name!r} from a {declared.subject!r} to a "
            f"{declared.object!r} that it mentions; check the labels' type, and the order of their concepts"
        )


def _fold(document: Document) -> int:
    """Copies of a text share a fold."""
    return crc32(" ".join(document.text.split()).encode(errors="replace")) % FOLDS
