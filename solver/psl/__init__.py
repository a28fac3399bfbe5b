"""Probabilistic soft logic: language, grounding and inference."""
