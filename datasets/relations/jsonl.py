"""JSON Lines: a document on each line."""

import warnings
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from nutsbolts.datasets.relations.records import Place, Record, Span, numbered_lines
from nutsbolts.relations.declaration import first_fault
from nutsbolts.relations.document import Relation, unlinked


class _Object(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Mention(_Object):
    start: int
    end: int
    type: str
    text: str | None = None
    concept: str | None = None


class _Relation(_Object):
    subject: str
    object: str
    type: str | None = None


class _Row(_Object):
    text: str
    id: str | None = None
    mentions: list[_Mention] | None = None
    relations: list[_Relation] | None = None
    supplied: list[_Mention] | None = None


def read_jsonl(path: Path) -> list[Record]:
    """A row without an id has its line's number as one."""
    records: dict[str, Record] = {}
    for place, line in numbered_lines(path):
        if line.lstrip().startswith("["):
            raise ValueError(f"{place}: a JSON array; write one object a line, with no brackets or commas")
        try:
            row = _Row.model_validate_json(line)
        except ValidationError as error:
            raise ValueError(f"{place}: {first_fault(error).replace(' at line 1 ', ' at ')}") from None
        id_ = row.id or str(place.line)
        if id_ in records:
            raise ValueError(f"{place}: the id {id_!r} is that of line {records[id_].place.line} too")
        record = records[id_] = Record(place, id_, row.text)
        record.mentions, record.supplied = _spans(place, row.mentions), _spans(place, row.supplied)
        if row.relations is not None:
            concepts = _concepts(record)
            record.relations = [
                (r.type, Relation(*(concepts.get(unlinked(end), end) for end in (r.subject, r.object))))
                for r in row.relations
            ]
            _check_mentioned(record)
    return list(records.values())


def _check_mentioned(record: Record) -> None:
    if record.mentions is None:
        return
    known = {concept for span in record.mentions for concept in span.within(record.text).concepts}
    for _, relation in record.relations or ():
        if strange := [end for end in relation if end not in known]:
            warnings.warn(f"{record.place}: {strange[0]!r} is no mention's concept or text", stacklevel=1)


def _spans(place: Place, given: list[_Mention] | None) -> list[Span] | None:
    if given is None:
        return None
    return [Span(place, m.start, m.end, m.text, m.type, m.concept or "") for m in given]


def _concepts(record: Record) -> dict[str, str]:
    """By a mention's name, its concept, so that a relation may give either."""
    mentions = [span.within(record.text) for span in record.mentions or record.supplied or ()]
    identifiers = {unlinked(concept) for mention in mentions for concept in mention.concepts}
    named = {unlinked(record.text[m.start : m.end]): m.concept for m in mentions}
    return {name: concept for name, concept in named.items() if name not in identifiers}
