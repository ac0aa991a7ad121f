"""`/game`."""

from discord.app_commands import Group

from bot.services.games import browsing, installing
from bot.systems.rulefile import LIMITS
from bot.ui.autocomplete import completer
from cogs.slash import Option, Slash

GAME = Option("The game", completer(browsing.suggest))

GROUP = Group(name="game", description="Games from rule files: the built-in ones, and your own")
Slash("install", "Manager: add a game to this server, or a new version of one", GROUP).imports(
    installing.install, LIMITS, file="A rule file, in TOML"
)
Slash("list", "The games that have a rule file", GROUP).reads(browsing.list_games)
Slash("show", "What a game's rule file holds", GROUP).reads(browsing.show, name=GAME)
Slash("export", "Save a game's rule file, to change or to share", GROUP).reads(
    browsing.export, name=GAME
)
Slash("remove", "Manager: remove one of this server's games; its sheets are kept", GROUP).writes(
    installing.remove, name=Option("The game", completer(browsing.suggest, True))
)
