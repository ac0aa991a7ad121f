"""Exact odds of a parsed roll."""
