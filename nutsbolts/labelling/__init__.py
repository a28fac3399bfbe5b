"""Labelling with weak supervision: votes, and the texts that they were cast on."""
