"""The Tactile and Generic TTRPG, from the blog Lizard Man Diaries."""

from bot.systems.tactile.system import Tactile

SYSTEM = Tactile()
