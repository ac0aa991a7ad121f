"""The bounds of a sheet."""

STARTING_RATING = 6
RATING = 20
HP = 999
DAMAGE = 99
REACH = 100
POINTS = 15
"""Enough to turn three 6s into 1s."""
WEAPONS = 8
OWN_SKILLS = 15
DEATH_DICE = 3
STABLE = 4
