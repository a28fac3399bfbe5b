"""Relations between the entities that a text names. The names in `__all__` are public."""

from nutsbolts.relations.declaration import RelationType
from nutsbolts.relations.document import Document, LabelledDocument, Mention, Pair, Relation
from nutsbolts.relations.extractor import RelationExtractor

__all__ = ["Document", "LabelledDocument", "Mention", "Pair", "Relation", "RelationExtractor", "RelationType"]
