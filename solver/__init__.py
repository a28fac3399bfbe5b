"""Probabilistic soft logic, and pipelines learned with it."""
