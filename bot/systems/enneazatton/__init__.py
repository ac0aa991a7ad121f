"""Enneazatton, the fantasy game of GURLS: 3d6 under three attributes, on a count-up clock."""

from bot.systems.enneazatton.system import Enneazatton

SYSTEM = Enneazatton()
