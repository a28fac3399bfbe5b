"""The systems that the paper compares with, written from their published descriptions."""
