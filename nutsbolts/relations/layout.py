"""Where a document names each entity, and which entities meet in a sentence."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import product
from typing import NamedTuple

from nutsbolts.relations.declaration import RelationType
from nutsbolts.relations.document import Mention, Pair, Relation
from nutsbolts.relations.passage import Passage


class Entity(NamedTuple):
    type: str
    concept: str


class Meeting(NamedTuple):
    """A mention of a pair's subject, and one of its object."""

    subject: Mention
    object: Mention

    @property
    def gap(self) -> tuple[int, int]:
        """The span between the two."""
        return min(self.subject.end, self.object.end), max(self.subject.start, self.object.start)


class Layout:
    """`belief` is how likely each mention is. `entities` has each one's mentions, in the text's order."""

    def __init__(self, declared: RelationType, passage: Passage, belief: Mapping[Mention, float]) -> None:
        self.declared, self.passage, self.belief = declared, passage, belief
        self.entities: dict[Entity, list[Mention]] = {}
        for mention in sorted(belief):
            for concept in mention.concepts:
                self.entities.setdefault(Entity(mention.type, concept), []).append(mention)

    def ends(self, relation: Relation | Pair) -> tuple[Entity, Entity]:
        return Entity(self.declared.subject, relation.subject), Entity(self.declared.object, relation.object)

    def relations(self) -> Iterator[Relation]:
        """Every relation that the entities could have."""
        subjects = [e.concept for e in self.entities if e.type == self.declared.subject]
        objects = [e.concept for e in self.entities if e.type == self.declared.object]
        return filter(self._allowed, map(Relation._make, product(subjects, objects)))

    @cached_property
    def meetings(self) -> dict[Pair, list[Meeting]]:
        """Each pair's meetings, the closest first."""
        by_sentence = defaultdict(list)
        for mention in sorted(self.belief):
            by_sentence[self.passage.sentence_at(mention.start)].append(mention)
        found = defaultdict(list)
        for sentence, mentions in by_sentence.items():
            subjects = [m for m in mentions if m.type == self.declared.subject]
            objects = [m for m in mentions if m.type == self.declared.object]
            for subject, object_ in product(subjects, objects):
                for relation in map(Relation._make, product(subject.concepts, object_.concepts)):
                    if self._allowed(relation) and not subject.overlaps(object_):
                        pair = Pair(*self.passage.sentences[sentence], *relation)
                        found[pair].append(Meeting(subject, object_))
        return {pair: sorted(own, key=lambda m: m.gap[1] - m.gap[0]) for pair, own in found.items()}

    @cached_property
    def masked(self) -> list[str]:
        """The words in lower case. A mention is one word, its type in brackets, and then empty ones."""
        words = list(self.passage.lower)
        for mention in sorted(self.belief, key=self.belief.__getitem__):
            own = self.passage.words_in(mention.start, mention.end)
            for position in own:
                words[position] = f"<{mention.type}>" if position == own.start else ""
        return words

    def words(self, start: int, end: int) -> list[str]:
        """The masked words in a span of characters."""
        own = self.passage.words_in(start, end)
        return list(filter(None, self.masked[own.start : own.stop]))

    def _allowed(self, relation: Relation) -> bool:
        if self.declared.symmetric:
            return relation.subject < relation.object
        return self.declared.subject != self.declared.object or relation.subject != relation.object
