"""`/practice`."""

from bot.services.play import practice
from bot.ui.autocomplete import completer
from cogs.slash import Option, Slash

COMMAND = Slash("practice", "Learn a game against a foe that plays itself").writes(
    practice.start,
    system_name=Option(
        "The game; a campaign's by default", completer(practice.suggest_games), "system"
    ),
)
