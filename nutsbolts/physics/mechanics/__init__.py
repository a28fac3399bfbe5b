"""Answering from statements, by laws that are data."""
