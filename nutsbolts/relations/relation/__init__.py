"""The third stage: two concepts that the whole document relates."""
