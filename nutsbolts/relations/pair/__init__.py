"""The second stage: two concepts that one sentence relates."""
