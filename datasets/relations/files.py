"""Reading a file of documents, whichever format it has."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

from nutsbolts.datasets.relations.jsonl import read_jsonl
from nutsbolts.datasets.relations.pubtator import TEXT_LINE, read_mentions, read_pubtator
from nutsbolts.datasets.relations.records import Place, Record, Span, numbered_lines, read_text
from nutsbolts.relations.declaration import RelationType
from nutsbolts.relations.document import Document, LabelledDocument, Mention

JSONL_SUFFIXES = (".jsonl", ".ndjson")
PUBTATOR = "pubtator"
SUFFIXES = (*JSONL_SUFFIXES, f".{PUBTATOR}", ".txt")

Supplied = Mapping[str, Sequence[Span]]
"""A tagger's mentions, by the id of their document."""


def read_documents(
    path: str | Path, relation: RelationType, mentions: str | Path | None = None
) -> list[LabelledDocument]:
    """The documents of a PubTator, JSON Lines or plain text file, with their labels of this relation.

    `mentions` is a file of another tagger's mentions. A fault raises ValueError, with its file and line.
    """
    records = read_records(Path(path))
    supplied = None if mentions is None else read_supplied(Path(mentions), records)
    return [as_labelled(record, relation, supplied) for record in records]


def read_records(path: Path) -> list[Record]:
    """A file is PubTator if its name or any of its lines says so. Plain text is one document."""
    lines = [line for _, line in numbered_lines(path)]
    if path.suffix.lower() in (*JSONL_SUFFIXES, ".json") or (lines and lines[0].lstrip().startswith('{"')):
        return read_jsonl(path)
    if PUBTATOR in path.name.lower() or any(map(TEXT_LINE.fullmatch, lines)):
        return read_pubtator(path)
    return [Record(Place(path, 1), path.stem, read_text(path))] if lines else []


def read_supplied(path: Path, records: Sequence[Record]) -> Supplied:
    """The mentions in a table or a PubTator file, which must have some of these documents."""
    supplied = read_mentions(path)
    if lacking := [record.id for record in records if record.id not in supplied]:
        if len(lacking) == len(records):
            raise ValueError(f"{path} has no mentions for any of the documents, such as {lacking[0]!r}")
        share = f"{len(lacking)} of {len(records)} documents"
        warnings.warn(f"{path} has no mentions for {share}, such as {lacking[0]!r}", stacklevel=3)
    return supplied


def as_labelled(record: Record, relation: RelationType, supplied: Supplied | None) -> LabelledDocument:
    """A document that `supplied` lacks is one in which the tagger found nothing."""
    spans = record.supplied if supplied is None else supplied.get(record.id, record.supplied or ())
    document = Document(record.text, _mentions(spans, record.text), record.id)
    own = (ends for type_, ends in record.relations or () if type_ in (None, relation.name))
    relations = None if record.relations is None else tuple(dict.fromkeys(own))
    return LabelledDocument(document, _mentions(record.mentions, record.text), relations)


def _mentions(spans: Sequence[Span] | None, text: str) -> tuple[Mention, ...] | None:
    return None if spans is None else tuple(dict.fromkeys(span.within(text) for span in spans))
