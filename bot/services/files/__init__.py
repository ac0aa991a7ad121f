"""Importing and exporting sheets and campaigns."""
