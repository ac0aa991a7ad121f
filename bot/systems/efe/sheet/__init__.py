"""A character: its numbers, what is on it, and the edits that need no fight."""
