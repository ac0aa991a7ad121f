"""What every game's cog builds on: ways to run an action, and the options that games share."""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from discord import app_commands
from discord.ext import commands

from bot.engine import commands as declared
from bot.engine.actions import AnyAction, Question, Ruling, Suggestion
from bot.engine.sheet import Creation, Edit
from bot.engine.system import AnySystem
from bot.services import suggestions
from bot.services.call import Call
from bot.services.characters import sheets
from bot.services.play import moves
from bot.ui.autocomplete import Completer, completer
from bot.ui.client import Interaction
from bot.ui.responding import run_read, run_write

T = TypeVar("T")

SAY = declared.SAY.help
NPC = declared.NPC.help


class GameCog(commands.Cog):
    system: ClassVar[AnySystem]

    def __init__(self) -> None:
        self.__cog_name__ = self.system.name  # Every game calls its cog `Commands`.

    async def create(
        self, interaction: Interaction, name: str, creation: Creation[Any], npc: bool
    ) -> None:
        await run_write(interaction, sheets.create, self.system.name, name, creation, npc)

    async def edit(self, interaction: Interaction, edit: Edit[Any], as_: str | None) -> None:
        await run_write(interaction, sheets.edit, self.system.name, edit, as_)

    async def act(
        self,
        interaction: Interaction,
        action: AnyAction,
        as_: str | None = None,
        say: str | None = None,
        ruling: Ruling[Any, Any] | None = None,
    ) -> None:
        await run_write(interaction, moves.act, self.system.name, action, as_, say, ruling)

    async def ask(
        self, interaction: Interaction, question: Question[Any, Any], as_: str | None
    ) -> None:
        await run_read(interaction, moves.ask, self.system.name, question, as_)


def takes_as(system: AnySystem | None = None) -> Callable[[T], T]:
    """Describes and completes the parameter `as_`, which users see as `as`."""

    def decorate(command: T) -> T:
        complete = completer(suggestions.actors, system.name if system else None)
        command = app_commands.autocomplete(as_=complete)(command)
        command = app_commands.describe(as_=declared.AS.help)(command)
        return app_commands.rename(as_="as")(command)

    return decorate


def takes_as_and_say(system: AnySystem | None = None) -> Callable[[T], T]:
    def decorate(command: T) -> T:
        return takes_as(system)(app_commands.describe(say=SAY)(command))

    return decorate


def targets(system: AnySystem, commas: bool = False) -> Completer:
    return completer(suggestions.targets, system.name, commas=commas)


def from_rules(
    system: AnySystem,
    suggest: Callable[..., list[Suggestion]],
    *using: str,
    commas: bool = False,
) -> Completer:
    """`suggest` gets the scene, the actor's seat, and what is typed in the options `using`.

    Someone with no character gets no suggestions.
    """
    return completer(moves.suggest, system.name, suggest, using=("as", *using), commas=commas)


def from_list(system: AnySystem, *values: str | Suggestion, commas: bool = False) -> Completer:
    """Fixed suggestions, shown only where the game is allowed."""

    async def source(call: Call) -> list[Suggestion]:
        call.system(system.name)
        return [Suggestion(value) if isinstance(value, str) else value for value in values]

    return completer(source, commas=commas)
