"""The things that figures are made of. Each function draws one on a sketch, and records its truth."""
