"""Stages, approximators, trust and joint learning."""
