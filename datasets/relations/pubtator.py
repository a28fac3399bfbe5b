"""PubTator files, and tables of mentions, which are their mention lines alone."""

import re
from collections import defaultdict
from pathlib import Path

from nutsbolts.datasets.relations.records import Place, Record, Span, numbered_lines
from nutsbolts.relations.document import Relation

TEXT_LINE = re.compile(r"\s*(?P<id>[^|\t]+)\|(?P<part>[ta])\|(?P<text>.*)")
_QUOTED = re.compile(r'"(.*)"')
_MENTION = "a mention (id, start, end, text, type, concept)"
_MENTION_FIELDS, _RELATION_FIELDS = 5, 4  # at least


def read_pubtator(path: Path) -> list[Record]:
    """A file with any mention line labels the mentions of all its documents, and likewise for relations."""
    records: dict[str, Record] = {}
    with_abstract = set()
    mentions, relations = defaultdict(list), defaultdict[str, list[tuple[str | None, Relation]]](list)
    for place, line in numbered_lines(path):
        text, fields = TEXT_LINE.fullmatch(line), _fields(line)
        id_ = text["id"].strip() if text else fields[0]
        if text and text["part"] == "t":
            if id_ in records:
                raise ValueError(f"{place}: the document {id_} began on line {records[id_].place.line} too")
            records[id_] = Record(place, id_, text["text"])
            continue
        if text:
            if id_ in with_abstract:
                raise ValueError(f"{place}: the document {id_} has an abstract already")
        elif span := _span(place, fields):
            mentions[id_].append(span)
        elif len(fields) >= _RELATION_FIELDS and all(fields[:_RELATION_FIELDS]) and not _is_offset(fields):
            relations[id_].append((fields[1], Relation(*fields[2:_RELATION_FIELDS])))
        else:
            raise ValueError(
                f"{place}: expected id|t|title, id|a|abstract, or, with tabs between the fields, {_MENTION} "
                "or a relation (id, type, subject, object)"
            )
        if id_ not in records:
            raise ValueError(f"{place}: no line {id_}|t|title comes before it")
        if text:
            with_abstract.add(id_)
            records[id_].text += f" {text['text']}"
    for id_, record in records.items():
        record.mentions = mentions[id_] if mentions else None
        record.relations = relations[id_] if relations else None
    return list(records.values())


def read_mentions(path: Path) -> dict[str, list[Span]]:
    """By document. A header, and a PubTator file's texts and relations, are passed over."""
    found: dict[str, list[Span]] = {}
    for number, (place, line) in enumerate(numbered_lines(path)):
        fields = _fields(line)
        if text := TEXT_LINE.fullmatch(line):
            found.setdefault(text["id"].strip(), [])
        elif span := _span(place, fields):
            found.setdefault(fields[0], []).append(span)
        elif len(fields) < _RELATION_FIELDS or _is_offset(fields) or (number and fields[0] not in found):
            raise ValueError(f"{place}: expected {_MENTION}, with tabs between the fields")
    return found


def _fields(line: str) -> list[str]:
    """Without the quotation marks that R and spreadsheets put around them."""
    fields = (field.strip() for field in line.rstrip().split("\t"))
    return [quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(f)) else f for f in fields]


def _is_offset(fields: list[str]) -> bool:
    """Whether a line was meant as a mention: a relation has a type and few fields."""
    return (
        fields[1][:1].isdigit()
        or fields[1].startswith("-")
        or (len(fields) > _MENTION_FIELDS and fields[2].isdigit())
    )


def _span(place: Place, fields: list[str]) -> Span | None:
    if len(fields) < _MENTION_FIELDS or not (fields[1].isdecimal() and fields[2].isdecimal() and fields[4]):
        return None
    _, start, end, name, type_, concept, *_ = *fields, ""
    return Span(place, int(start), int(end), name, type_, concept)
