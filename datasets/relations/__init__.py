"""Documents and their labels, from PubTator, JSON Lines and plain text. The names in `__all__` are public."""

from nutsbolts.datasets.relations.files import read_documents

__all__ = ["read_documents"]
