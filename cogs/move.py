"""`/move`."""

from bot.services.play import walking
from bot.ui.autocomplete import completer
from cogs.slash import AS, SAY, Option, Slash

PLACES = completer(walking.suggest, using=("as",))

COMMAND = Slash("move", "Move on the map, by the game's own rules").writes(
    walking.move,
    to=Option(walking.WHERE, PLACES),
    after="Wait until you have acted this turn",
    as_=AS,
    say=SAY,
)
