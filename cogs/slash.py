"""The one way to make a slash command: from its words, its options and what it runs."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from inspect import Parameter, Signature, signature
from typing import Any, TypeVar

import discord
from discord import app_commands

from bot.engine import commands
from bot.parsing import Limits
from bot.services import suggestions
from bot.services.reply import Reply
from bot.ui.autocomplete import Completer, completer
from bot.ui.files import receive, run_in_worker
from bot.ui.responding import run_read, run_write

T = TypeVar("T")
AppCommand = app_commands.Command[Any, ..., None]
UseCase = Callable[..., Awaitable[Reply]]
Handler = Callable[..., Awaitable[None]]
"""Gets the interaction, and the options by keyword."""


@dataclass(frozen=True)
class Option:
    description: str
    complete: Completer | None = None
    name: str = ""
    """What users see, if not the parameter's name."""
    type: Any = None
    """If not the parameter's. A user or a role is passed on as its id."""
    default: object = Parameter.empty
    choices: Mapping[str, Any] = field(default_factory=dict)


AS = Option(commands.AS.help, completer(suggestions.actors, None), "as")
SAY = commands.SAY.help


@dataclass(frozen=True)
class Slash:
    """Each method makes the command. Its keywords name the parameters that become options."""

    name: str
    description: str
    group: app_commands.Group | None = None

    def reads(self, use_case: UseCase, /, **options: Option | str) -> AppCommand:
        return self.build(partial(run_read, use_case=use_case), _typed(use_case, options))

    def writes(self, use_case: UseCase, /, **options: Option | str) -> AppCommand:
        return self.build(partial(run_write, use_case=use_case), _typed(use_case, options))

    def reads_in_worker(self, use_case: UseCase, /, **options: Option | str) -> AppCommand:
        return self.build(partial(run_in_worker, use_case=use_case), _typed(use_case, options))

    def imports(
        self, importer: UseCase, limits: Limits, /, file: str, **options: Option | str
    ) -> AppCommand:
        """The importer gets the services, the caller and the file's bytes before its options."""
        typed = _typed(partial(importer, "the services", "the caller"), options)
        attachment = Option(file, type=discord.Attachment)
        return self.build(partial(receive, importer, limits), {"file": attachment, **typed})

    def calls(self, handler: Handler, /, **options: Option | str) -> AppCommand:
        return self.build(handler, _typed(handler, options))

    def build(self, handler: Handler, options: Mapping[str, Option]) -> AppCommand:
        """From options that state their own types and defaults."""
        callback = _callback(handler, options)
        command = AppCommand(name=self.name, description=self.description, callback=callback)
        if self.group is not None:
            self.group.add_command(command)
        return command


def anywhere(command: T) -> T:
    """Opens a top-level command or group to DMs, and to users who install the bot themselves."""
    app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)(command)
    return app_commands.allowed_installs(guilds=True, users=True)(command)


def _typed(function: Callable[..., object], given: Mapping[str, Option | str]) -> dict[str, Option]:
    """Takes the options' types and defaults from the function's signature."""
    declared = signature(function)
    declared.bind("the first argument", **given)  # A wrong or missing name fails at import.
    options = {}
    for name, each in given.items():
        option, found = Option(each) if isinstance(each, str) else each, declared.parameters[name]
        options[name] = replace(option, type=option.type or found.annotation, default=found.default)
    return options


def _callback(handler: Handler, options: Mapping[str, Option]) -> Any:
    """discord.py reads a command's options from its callback's signature."""

    async def callback(*context: object, **values: object) -> None:
        interaction = context[-1]  # A cog passes itself first.
        await handler(interaction, **{k.removesuffix("_"): _id_of(v) for k, v in values.items()})

    parameters = [Parameter("interaction", Parameter.POSITIONAL_ONLY)]
    for name, option in options.items():
        key = f"{name}_"  # A parameter cannot be named `as`.
        parameters.append(
            Parameter(key, Parameter.KEYWORD_ONLY, default=option.default, annotation=option.type)
        )
        app_commands.rename(**{key: option.name or name})(callback)
        app_commands.describe(**{key: option.description})(callback)
        if option.choices:
            choices = [app_commands.Choice(name=k, value=v) for k, v in option.choices.items()]
            app_commands.choices(**{key: choices})(callback)
        elif option.complete:
            app_commands.autocomplete(**{key: option.complete})(callback)
    callback.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return callback


def _id_of(value: object) -> object:
    return value.id if isinstance(value, discord.User | discord.Member | discord.Role) else value
