"""Objects: blocks, balls, rods and other bodies."""
