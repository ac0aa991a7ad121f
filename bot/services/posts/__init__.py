"""Posts in character."""
