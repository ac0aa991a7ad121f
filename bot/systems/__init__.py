"""The games' rules, one package each. `cogs/registry.py` lists those the bot plays."""
