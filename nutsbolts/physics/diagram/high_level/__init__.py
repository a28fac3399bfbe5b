"""High-level elements: arrows, grounds, ropes and all else that is no body."""
