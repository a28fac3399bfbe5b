"""The proposers and judges of a document's relations."""

from collections.abc import Sequence

from nutsbolts.relations.document import Mention, Pair, Relation
from nutsbolts.relations.memory import OBJECT, SUBJECT
from nutsbolts.relations.reading import Reading
from nutsbolts.solver.pipeline.candidates import Candidates

_FURTHEST = 20  # The sentences across which two entities may still be related.
_USUAL_RATE = 0.25  # How often two entities of one document are related, before anything is known of them.


def stated(reading: Reading, pair: Candidates[Pair]) -> dict[Relation, float]:
    """The relation of each pair, with the support of its best."""
    return {each.relation: pair.support(each) for each in reversed(pair)}


def nearby(reading: Reading, mention: Candidates[Mention]) -> dict[Relation, float]:
    """Entities that need share no sentence. The vote falls with the sentences between them."""
    said = reading.statements(mention)
    places = {e: {reading.passage.sentence_at(m.start) for m in own} for e, own in said.entities.items()}
    votes = {}
    for relation in said.relations():
        subject, object_ = said.ends(relation)
        apart = min(abs(a - b) for a in places[subject] for b in places[object_])
        if apart <= _FURTHEST:
            votes[relation] = 1 / (1 + apart)
    return votes


def in_title(reading: Reading, relations: Sequence[Relation], mention: Candidates[Mention]) -> list[float]:
    """The share of the two entities that the first sentence names."""
    said, end = reading.statements(mention), reading.passage.sentences[0][1]
    titled = {entity for entity, own in said.entities.items() if own[0].start < end}
    return [len(titled.intersection(said.ends(relation))) / 2 for relation in relations]


def roles(
    reading: Reading, relations: Sequence[Relation], mention: Candidates[Mention]
) -> list[float | None]:
    """Whether the one is written of as subjects are, and the other as objects are."""
    said = reading.statements(mention)
    subjects, objects = said.casting(SUBJECT), said.casting(OBJECT)
    ends = map(said.ends, relations)
    return [subjects[a] * objects[b] if a in subjects and b in objects else None for a, b in ends]


def remembered(reading: Reading, relations: Sequence[Relation]) -> list[float | None]:
    """How often the two were related, in the labelled documents that named both."""
    tallies = map(reading.memory.tallies.get, relations)
    return [(tally[0] + _USUAL_RATE) / (tally[1] + 1) if tally else None for tally in tallies]
