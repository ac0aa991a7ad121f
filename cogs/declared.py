"""Makes a game's cog from the commands that its system declares."""

from inspect import Parameter
from typing import Any

from discord.app_commands import Group, Range

from bot.engine.actions import Question, Ruling
from bot.engine.commands import Command
from bot.engine.params import GuestsParam, Param, SeatParam
from bot.engine.system import AnySystem
from bot.services import suggestions
from bot.services.play import moves
from bot.ui.autocomplete import Completer, completer
from bot.ui.client import Interaction
from bot.ui.responding import run_read, run_write
from cogs.game import GameCog, from_list, from_rules
from cogs.slash import Handler, Option, Slash


def game_cog(system: AnySystem) -> type[GameCog]:
    members: dict[str, Any] = {"system": system}
    for command in system.commands:
        group_name, _, name = command.name.rpartition(" ")
        group = None
        if group_name:
            about = system.summary or system.title
            group = Group(name=group_name, description=about, nsfw=system.adults_only)
            group = members.setdefault(f"{group_name}_group", group)
        options = {
            key: option_of(param, _completer(system, command, key, param))
            for key, param in command.params().items()
        }
        slash = Slash(name, command.description, group).build(_handler(system, command), options)
        slash.nsfw = system.adults_only
        if group is None:
            members[f"{name}_command"] = slash
    return type("Commands", (GameCog,), members)


def _handler(system: AnySystem, command: Command) -> Handler:
    run = run_read if issubclass(command.form, Question) else run_write

    async def handler(interaction: Interaction, /, **options: object) -> None:
        values = {name: value for name, value in options.items() if value is not None}
        await run(interaction, moves.run, system.name, command, values)

    return handler


def option_of(param: Param, complete: Completer | None) -> Option:
    kind: Any = param.type
    if param.range and param.in_picker:
        kind = Range[int, param.range[0], param.range[1]]
    default = Parameter.empty if param.required else None
    return Option(param.help, complete, param.option, kind, default, param.choices)


def _completer(system: AnySystem, command: Command, name: str, param: Param) -> Completer | None:
    suggest, using, commas = param.suggest, param.using, param.commas
    if name == "as":
        return completer(suggestions.actors, system.name)
    if callable(suggest) and issubclass(command.form, Ruling):
        return completer(moves.suggest_to_gm, system.name, suggest, using=using, commas=commas)
    if callable(suggest):
        return from_rules(system, suggest, *using, commas=commas)
    if suggest:
        return from_list(system, *suggest, commas=commas)
    if isinstance(param, SeatParam):
        with_all = isinstance(param, GuestsParam) and param.suggest_all
        return completer(suggestions.targets, system.name, with_all, commas=commas)
    return None
