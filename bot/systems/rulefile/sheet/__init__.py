"""A sheet under a rule file: its values, checks and wording. It knows nothing of fights."""
