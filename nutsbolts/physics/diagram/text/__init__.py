"""Text: where each label is, and what it says."""
