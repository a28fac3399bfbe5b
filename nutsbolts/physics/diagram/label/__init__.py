"""Label association: which element each text names."""
