"""Chronicles of Enferia, a duelling game for adults by Meepo, in a setting by cerindclvr."""

from bot.systems.enferia.system import Enferia

SYSTEM = Enferia()
