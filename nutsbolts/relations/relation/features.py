"""What the learner of relations knows of each: its entities, its sentences, and how it ranks among rivals."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice, permutations

from nutsbolts.relations.document import UNLINKED, Mention, Pair, Relation
from nutsbolts.relations.layout import Entity
from nutsbolts.relations.memory import ANY, OBJECT, SUBJECT
from nutsbolts.relations.pair.statements import Statements
from nutsbolts.relations.passage import name_key
from nutsbolts.relations.reading import Reading
from nutsbolts.solver.pipeline.candidates import Candidates

Row = dict[str, float]
Entities = Mapping[Entity, Sequence[Mention]]

_USUAL_RATE = 0.4  # How often an entity is in some relation, before anything is known of it.
_CLOSING_SENTENCES = 2
_LIST_GAP = len(", and ")
_COMPARED = ("best_wording", "total_wording", "roles")


def features(
    reading: Reading, relations: Sequence[Relation], mention: Candidates[Mention]
) -> list[Row | None]:
    said = reading.statements(mention)
    subjects, objects = (_entity_rows(reading, said, role) for role in (SUBJECT, OBJECT))
    pairs = defaultdict(list)
    for pair in said.meetings:
        pairs[pair.relation].append(pair)
    rows = {}
    for relation in relations:
        subject, object_ = said.ends(relation)
        if subject in subjects and object_ in objects:
            row = rows[relation] = subjects[subject] | objects[object_] | _sentence_row(said, pairs[relation])
            row["roles"] = row["subject/role"] * row["object/role"]
            row["related_before"], row["named_before"] = reading.memory.tallies.get(relation, (0, 0))
    _compare(rows, "same_subject", lambda relation: relation.subject)
    _compare(rows, "same_object", lambda relation: relation.object)
    _compare(rows, "any", lambda relation: ANY)
    return list(map(rows.get, relations))


def _entity_rows(reading: Reading, said: Statements, role: str) -> dict[Entity, Row]:
    own = {e: mentions for e, mentions in said.entities.items() if e.type == getattr(said.declared, role)}
    weight = {entity: sum(map(said.belief.__getitem__, mentions)) for entity, mentions in own.items()}
    parts = (
        _prominence(said, own, weight),
        _company(said, own, role),
        _naming(reading, own, weight),
        {entity: _record(reading, entity, role) for entity in own},
    )
    return {e: {f"{role}/{name}": value for part in parts for name, value in part[e].items()} for e in own}


def _prominence(said: Statements, own: Entities, weight: Mapping[Entity, float]) -> dict[Entity, Row]:
    """How much the document is about each."""
    passage = said.passage
    first = {entity: passage.sentence_at(mentions[0].start) for entity, mentions in own.items()}
    crowd = Counter(passage.sentence_at(m.start) for mentions in own.values() for m in mentions)
    return {
        entity: {
            "weight": weight[entity],
            "share": weight[entity] / max(weight.values()),
            "rank": sum(other > weight[entity] for other in weight.values()),
            "others": len(own) - 1,
            "others_in_title": sum(first[other] == 0 for other in own if other != entity),
            "belief": max(map(said.belief.__getitem__, mentions)),
            "crowd": max(crowd[passage.sentence_at(m.start)] for m in mentions),
            "first_sentence": first[entity],
            "first_place": mentions[0].start / len(passage.text),
            "last_place": mentions[-1].start / len(passage.text),
        }
        for entity, mentions in own.items()
    }


def _company(said: Statements, own: Entities, role: str) -> dict[Entity, Row]:
    """How each is written of, beside the others of its type and those that it is listed with."""
    casting, beside = said.casting(role), _listed(said.belief)
    wording: dict[str, float] = {}
    for pair in said.meetings:
        wording[getattr(pair, role)] = max(said.wording.get(pair, 0), wording.get(getattr(pair, role), 0))
    rows = {}
    for entity, mentions in own.items():
        others = [other for other in own if other != entity]
        rows[entity] = {
            "role": casting.get(entity, _USUAL_RATE),
            "role_lead": casting.get(entity, 0) - max((casting.get(o, 0) for o in others), default=0),
            "listed": sum(mention in beside for mention in mentions) / len(mentions),
            "listed_role": max((casting.get(e, 0) for m in mentions for e in beside.get(m, ())), default=0),
            "met": entity.concept in wording,
            "best_wording": wording.get(entity.concept, 0),
            "other_wording": max((wording.get(other.concept, 0) for other in others), default=0),
        }
    return rows


def _naming(reading: Reading, own: Entities, weight: Mapping[Entity, float]) -> dict[Entity, Row]:
    """A name that has all the words of another, and more, is likely to be a narrower term."""
    names = {e: {frozenset(name_key(reading.name(m)).split()) for m in found} for e, found in own.items()}
    narrower = {(e, o) for e, o in permutations(own, 2) if any(a > b for a in names[e] for b in names[o])}
    return {
        entity: {
            "unlinked": entity.concept.startswith(UNLINKED),
            "name_words": max(map(len, names[entity])),
            "name_letters": max(m.end - m.start for m in mentions),
            "narrower": sum(weight[other] for other in own if (other, entity) in narrower),
            "broader": sum(weight[other] for other in own if (entity, other) in narrower),
        }
        for entity, mentions in own.items()
    }


def _record(reading: Reading, entity: Entity, role: str) -> Row:
    """How often it had this role in the labelled documents that named it."""
    key = (entity.concept, ANY) if role == SUBJECT else (ANY, entity.concept)
    related, named = reading.memory.tallies.get(key, (0, 0))
    return {"rate": (related + _USUAL_RATE) / (named + 1), "named": named}


def _listed(mentions: Iterable[Mention]) -> dict[Mention, list[Entity]]:
    """Each mention's neighbours of its type, with no more between them than a comma and a conjunction."""
    ordered, beside = sorted(mentions), defaultdict[Mention, list[Entity]](list)
    for position, mention in enumerate(ordered):
        for other in islice(ordered, position + 1, None):
            if (gap := other.start - mention.end) > _LIST_GAP:
                break
            if gap > 1 and other.type == mention.type and other.concept != mention.concept:
                beside[mention] += [Entity(other.type, concept) for concept in other.concepts]
                beside[other] += [Entity(mention.type, concept) for concept in mention.concepts]
    return beside


def _sentence_row(said: Statements, pairs: Sequence[Pair]) -> Row:
    wording = [said.wording.get(pair, 0.0) for pair in pairs]
    sentences = [said.passage.sentence_at(pair.start) for pair in pairs]
    row = {
        "sentences": len(pairs),
        "best_wording": max(wording, default=0),
        "total_wording": sum(wording),
        "for": sum(bool(said.supporting[pair]) for pair in pairs),
        "against": sum(bool(said.opposing[pair]) for pair in pairs),
    }
    if pairs:
        row |= {
            "mean_wording": sum(wording) / len(pairs),
            "first_sentence": min(sentences),
            "closing": max(sentences) >= len(said.passage.sentences) - _CLOSING_SENTENCES,
            "gap": min(len(said.words(*said.meetings[pair][0].gap)) for pair in pairs),
        }
    return row


def _compare(rows: Mapping[Relation, Row], group: str, key: Callable[[Relation], str]) -> None:
    """Add each row's lead over the best other of its group."""
    groups = defaultdict(list)
    for relation, row in rows.items():
        groups[key(relation)].append(row)
    for members in groups.values():
        for name in _COMPARED:
            best, second, *_ = *sorted((row[name] for row in members), reverse=True), 0.0
            for row in members:
                row[f"{group}/{name}"] = row[name] - (second if row[name] == best else best)
