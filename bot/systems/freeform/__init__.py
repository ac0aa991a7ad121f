"""A tracker for any game: named numbers, pools, effects and notes, in rounds."""

from bot.systems.freeform.system import Freeform

SYSTEM = Freeform()
