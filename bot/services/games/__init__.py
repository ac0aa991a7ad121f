"""`/game`: the rule files that a server installs."""
