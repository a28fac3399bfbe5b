"""The bodies, ropes and surfaces of a diagram, and the equations that they obey."""
