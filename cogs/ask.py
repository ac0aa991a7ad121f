"""`/ask`."""

from bot.services.play import asking
from bot.ui.autocomplete import completer
from cogs.slash import Option, Slash

COMMAND = Slash("ask", "GM: ask for a roll, and have the group's results summed up").writes(
    asking.ask,
    check=Option(
        "A skill, a value, a macro, or dice: 1d20 Perception", completer(asking.suggest_checks)
    ),
    who=Option(
        "Names with commas, or a side; everyone if left out",
        completer(asking.suggest_names, True, commas=True),
    ),
    against=Option(
        "A number to reach, or a character (Ogre, or Ogre: 1d20+3)",
        completer(asking.suggest_names, False),
    ),
    secret="Only the GMs see the results",
)
