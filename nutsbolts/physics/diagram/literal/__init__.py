"""Formal language: the literals that hold in a diagram."""
