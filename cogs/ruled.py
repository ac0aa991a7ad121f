"""`/check`, `/use`, `/condition` and `/sheet action`, for every game from a rule file."""

from discord.app_commands import Group

from bot.engine import Command, SeatParam
from bot.services import ruled_commands
from bot.systems.rulefile.system import CHECK, CONDITION, OWN_ACTION, USE
from bot.ui.autocomplete import completer
from bot.ui.client import Interaction
from bot.ui.responding import run_write
from cogs import sheet
from cogs.declared import option_of
from cogs.slash import AS, AppCommand, Slash


def _slash(command: Command, group: Group | None = None) -> AppCommand:
    async def handler(interaction: Interaction, /, **options: object) -> None:
        values = {name: value for name, value in options.items() if value is not None}
        await run_write(interaction, ruled_commands.run, command, values)

    options = {}
    for name, param in command.params().items():
        complete = AS.complete if name == "as" else None
        if param.suggest or isinstance(param, SeatParam):
            source = ruled_commands.suggest
            complete = completer(source, command, name, using=("as",), commas=param.commas)
        options[name] = option_of(param, complete)
    return Slash(command.name.split()[-1], command.description, group).build(handler, options)


_slash(OWN_ACTION, sheet.GROUP)
COMMANDS = tuple(map(_slash, (CHECK, USE, CONDITION)))
