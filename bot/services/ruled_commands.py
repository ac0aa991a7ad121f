"""The commands that all rule files share. Each first finds which game is meant."""

from collections.abc import Mapping
from typing import Any

from bot.engine import AnySystem, Command, Suggestion
from bot.engine.fight import seats_named
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter import roster
from bot.services.panels import game_tasks
from bot.services.play import moves
from bot.services.reply import Reply
from bot.systems.rulefile import RuledGame
from bot.systems.rulefile.moves.affecting import condition_names
from bot.systems.rulefile.system import CONDITION


async def _game(call: Call, as_: str | None) -> AnySystem:
    """The fight's, for someone in it. Else the character's, and else the table's."""
    here = await fights.here_if_open(call)
    if here is not None and isinstance(here.system, RuledGame):
        seated = seats_named(as_, here.fight.seats) if as_ else here.viewer.seats or here.viewer.gm
        if seated:
            return here.system
    if as_ is not None:
        return call.system((await roster.choose(call, as_, as_gm=True)).system)
    own = await roster.mine(call)
    names = [each.system for each in [await roster.chosen(call, own)] if each]
    names += [here.system.name] if here else []
    names += [call.campaign.system] if call.campaign else []
    names += [each.system for each in [await roster.usual(call, own), *own] if each]
    games = [call.system(name) for name in names if call.allows(name)]
    if not games:
        raise Refusal(await roster.none_yet(call, None))
    return next((game for game in games if isinstance(game, RuledGame)), games[0])


async def _offering(call: Call, command: Command, as_: str | None) -> AnySystem:
    game = await _game(call, as_)
    if not isinstance(game, RuledGame):
        raise Refusal(
            f"`/{command.name}` is for games from a rule file. {game.title} has commands of its "
            "own, which `/menu` shows."
        )
    if command not in game.commands:
        raise Refusal(f"The rule file of {game.title} has nothing for `/{command.name}`.")
    return game


async def run(call: Call, command: Command, values: Mapping[str, Any]) -> Reply:
    game = await _offering(call, command, values.get("as"))
    return await moves.run(call, game.name, command, values)


async def suggest(call: Call, command: Command, option: str, as_: str | None) -> list[Suggestion]:
    if (command, option) == (CONDITION, "name"):  # A GM may have no character to ask through.
        game = await _offering(call, command, as_)
        assert isinstance(game, RuledGame)
        return condition_names(game.book)
    task = game_tasks.task_of(await _offering(call, command, as_), command)
    return await task.suggestions[option](call, {"as": as_})
