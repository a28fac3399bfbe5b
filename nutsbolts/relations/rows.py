"""A document's prediction as a row of JSON. `docs/schemas/relations.schema.json` is its schema."""

from pydantic import BaseModel, ConfigDict

from nutsbolts.relations.declaration import RelationType
from nutsbolts.relations.document import Document
from nutsbolts.relations.layout import Entity
from nutsbolts.relations.supervision import MENTION, PAIR, RELATION
from nutsbolts.solver.pipeline.prediction import Prediction

FORMAT_VERSION = 1
_DIGITS = 4


class _Closed(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Origin(_Closed):
    """Where the document begins."""

    file: str
    line: int


class Span(_Closed):
    """The characters from `start` up to `end`, counted from 0."""

    start: int
    end: int
    text: str
    confidence: float


class FoundMention(Span):
    """`concept` is an identifier, several joined by `|`, or `text:` and a name."""

    type: str
    concept: str


class FoundRelation(_Closed):
    """`sentences` name both concepts. There are none where the relation spans sentences."""

    type: str
    subject: str
    object: str
    subject_name: str
    object_name: str
    confidence: float
    sentences: list[Span]


class Row(_Closed):
    """What was found in one document. `warnings` has the error of each approximator that failed."""

    id: str
    origin: Origin
    status: str
    reason: str | None
    relations: list[FoundRelation]
    mentions: list[FoundMention]
    warnings: list[str]
    model_version: str
    format_version: int


def as_row(
    declared: RelationType, document: Document, found: Prediction, origin: Origin, version: str
) -> Row:
    confidence = {value: round(p, _DIGITS) for stage in found for value, p in found.candidates(stage).items()}
    text, pairs = document.text, found[PAIR]
    mentions = [
        FoundMention(**m._asdict(), text=text[m.start : m.end], confidence=confidence[m])
        for m in sorted(found[MENTION])
    ]
    names = {
        Entity(m.type, c): text[m.start : m.end]
        for m in sorted(found[MENTION], reverse=True)
        for c in m.concepts
    }
    relations = [
        FoundRelation(
            type=declared.name,
            subject=relation.subject,
            object=relation.object,
            subject_name=names[Entity(declared.subject, relation.subject)],
            object_name=names[Entity(declared.object, relation.object)],
            confidence=confidence[relation],
            sentences=[
                Span(start=p.start, end=p.end, text=text[p.start : p.end], confidence=confidence[p])
                for p in pairs
                if p.relation == relation
            ],
        )
        for relation in found[RELATION]
    ]
    return Row(
        id=document.id,
        origin=origin,
        status=found.status,
        reason=found.reason,
        relations=relations,
        mentions=mentions,
        warnings=[f"{name}: {error}" for name, error in found.failures.items()],
        model_version=version,
        format_version=FORMAT_VERSION,
    )
