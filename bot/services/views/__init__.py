"""Renders an encounter as replies. Nothing here changes anything."""
