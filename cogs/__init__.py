"""Slash commands: one file per game, one per shared area."""
