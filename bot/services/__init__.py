"""Use cases: each checks who may do it, runs in one transaction, and returns a Reply."""
