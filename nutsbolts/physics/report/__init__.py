"""A solved problem written out: as text for a person, as a JSON row, or as a web page."""

from nutsbolts.physics.report.page import as_page
from nutsbolts.physics.report.rows import as_row
from nutsbolts.physics.report.text import as_text

__all__ = ["as_page", "as_row", "as_text"]
