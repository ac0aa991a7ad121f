"""Dice outside any game's rules, their macros and their history."""
