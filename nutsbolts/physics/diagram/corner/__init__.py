"""Corners: where strokes end, meet or turn."""
