"""A network that finds elements and text."""
