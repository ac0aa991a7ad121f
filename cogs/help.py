"""`/help`."""

from bot.services import help
from bot.ui.autocomplete import completer
from cogs.slash import Option, Slash

COMMAND = Slash("help", "How to use Turnkeeper").reads(
    help.show, topic=Option("A game, or a part of the bot", completer(help.suggest_topics))
)
