"""The typed first-order language that problems are parsed into."""
