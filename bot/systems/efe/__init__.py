"""EFE: opposed d20s, in rounds of Intentions, Continuations and Responses."""

from bot.systems.efe.system import Efe

SYSTEM = Efe()
