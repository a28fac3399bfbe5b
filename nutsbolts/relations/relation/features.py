"""What the learner of relations knows of each: its entities, its sentences, and how it ranks among rivals."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from nutsbolts.relations.document import UNLINKED, Mention, Pair, Relation
from nutsbolts.relations.layout import Entity
from nutsbolts.relations.memory import ANY, OBJECT, SUBJECT
from nutsbolts.relations.pair.statements import Statements
from nutsbolts.relations.passage import name_key
from nutsbolts.relations.reading import Reading
from nutsbolts.solver.pipeline.candidates import Candidates

Row = dict[str, float]

_USUAL_RATE = 0.4  # How often an entity is in some relation, before anything is known of it.
_CLOSING_SENTENCES = 2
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
    names = {
        e: {frozenset(name_key(reading.name(m)).split()) for m in mentions} for e, mentions in own.items()
    }
    casting, passage, rows = said.casting(role), said.passage, {}
    for entity, mentions in own.items():
        key = (entity.concept, ANY) if role == SUBJECT else (ANY, entity.concept)
        related, named = reading.memory.tallies.get(key, (0, 0))
        others = [other for other in own if other != entity]
        row = {
            "role": casting.get(entity, _USUAL_RATE),
            "role_lead": casting.get(entity, 0) - max((casting.get(o, 0) for o in others), default=0),
            "weight": weight[entity],
            "share": weight[entity] / max(weight.values()),
            "rank": sum(weight[other] > weight[entity] for other in others),
            "others": len(others),
            "belief": max(map(said.belief.__getitem__, mentions)),
            "first_sentence": passage.sentence_at(mentions[0].start),
            "first_place": mentions[0].start / len(passage.text),
            "last_place": mentions[-1].start / len(passage.text),
            "others_in_title": sum(passage.sentence_at(own[other][0].start) == 0 for other in others),
            "rate": (related + _USUAL_RATE) / (named + 1),
            "named": named,
            "unlinked": entity.concept.startswith(UNLINKED),
            "name_words": max(map(len, names[entity])),
            "name_letters": max(m.end - m.start for m in mentions),
            "narrower": sum(weight[o] for o in others if any(a < b for a in names[entity] for b in names[o])),
            "broader": sum(weight[o] for o in others if any(a > b for a in names[entity] for b in names[o])),
        }
        rows[entity] = {f"{role}/{name}": value for name, value in row.items()}
    return rows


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
