"""Costs, rolls and effects: what the moves and the passing turns set off."""
