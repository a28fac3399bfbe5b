"""Lines and arcs."""
