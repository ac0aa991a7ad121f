"""Turnkeeper: a Discord bot for tabletop fights played by post."""
