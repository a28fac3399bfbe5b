"""Parsing of physics problems."""
