"""Java PSL's files: its runtime JSON, its options and its data."""
