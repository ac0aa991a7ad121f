"""What a rule file may say, and the checks that it must pass."""
