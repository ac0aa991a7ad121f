"""Makes a game's cog from the commands that its system declares."""

from inspect import Parameter, Signature
from typing import Any

from discord import app_commands

from bot.engine.actions import Question, Ruling
from bot.engine.commands import Command
from bot.engine.params import GuestsParam, Param, SeatParam
from bot.engine.system import AnySystem
from bot.services import suggestions
from bot.services.play import commands, moves
from bot.ui.autocomplete import Completer, completer
from bot.ui.client import Interaction
from bot.ui.responding import run_read, run_write
from cogs.game import GameCog, from_list, from_rules


def game_cog(system: AnySystem) -> type[GameCog]:
    members: dict[str, Any] = {"system": system}
    for command in system.commands:
        *group, name = command.name.split()
        slash: app_commands.Command[Any, ..., None] = app_commands.Command(
            name=name,
            description=command.description,
            callback=_callback(system, command),
            nsfw=system.adults_only,
        )
        if not group:
            members[f"{name}_command"] = slash
            continue
        about = system.summary or system.title
        parent = app_commands.Group(name=group[0], description=about, nsfw=system.adults_only)
        members.setdefault(f"{group[0]}_group", parent).add_command(slash)
    return type("Commands", (GameCog,), members)


def _callback(system: AnySystem, command: Command) -> Any:
    """discord.py reads a command's options from its callback's signature."""
    run = run_read if issubclass(command.form, Question) else run_write

    async def callback(self: GameCog, interaction: Interaction, **options: Any) -> None:
        values = {k.removesuffix("_"): v for k, v in options.items() if v is not None}
        await run(interaction, commands.run, system.name, command, values)

    signature = [Parameter(name, Parameter.POSITIONAL_ONLY) for name in ("self", "interaction")]
    for name, param in command.params().items():
        key = f"{name}_"  # `as` is a keyword.
        signature.append(_parameter(key, param))
        app_commands.rename(**{key: param.option or name})(callback)
        app_commands.describe(**{key: param.help})(callback)
        if param.choices:
            choices = [app_commands.Choice(name=k, value=v) for k, v in param.choices.items()]
            app_commands.choices(**{key: choices})(callback)
        elif complete := _completer(system, command, name, param):
            app_commands.autocomplete(**{key: complete})(callback)
    callback.__signature__ = Signature(signature)  # type: ignore[attr-defined]
    callback.__qualname__ = "Commands.callback"  # So that it is taken for a method.
    return callback


def _parameter(name: str, param: Param) -> Parameter:
    kind: Any = param.type
    if param.range and param.in_picker:
        kind = app_commands.Range[int, param.range[0], param.range[1]]
    default = Parameter.empty if param.required else None
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=kind)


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
