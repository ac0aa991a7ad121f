"""Declaring commands: as data, and with decorators as the first release's guide did."""

import pytest
from discord import app_commands

from bot import app
from bot.services import settings, suggestions
from bot.systems.freeform import SYSTEM, moves
from bot.systems.freeform.sheet import NewCharacter
from bot.ui.autocomplete import completer
from bot.ui.client import Interaction
from cogs.game import NPC, GameCog, from_list, takes_as_and_say, targets
from cogs.slash import Slash
from tests.kit.setups import done, sheet


@pytest.mark.parametrize(
    ("options", "complaint"),
    [({"name": "A"}, "enabled"), ({"name": "A", "enabled": "B", "game": "C"}, "game")],
)
def test_options_that_do_not_fit_the_use_case_fail_when_declared(options, complaint):
    with pytest.raises(TypeError, match=complaint):
        Slash("system", "Switch a game").writes(settings.switch_system, **options)


def test_a_completer_that_lacks_an_argument_fails_when_declared():
    with pytest.raises(TypeError, match="npc"):
        completer(suggestions.seatable)


class Commands(GameCog):
    system = SYSTEM

    @app_commands.command(description="Make a character")
    @app_commands.describe(npc=NPC)
    async def make(self, interaction: Interaction, name: str, npc: bool = False):
        await self.create(interaction, name, NewCharacter(values="hp=12/12"), npc)

    @app_commands.command(description="Lose 5")
    @app_commands.autocomplete(value=from_list(SYSTEM, "hp"), target=targets(SYSTEM))
    @takes_as_and_say(SYSTEM)
    async def lose(
        self,
        interaction: Interaction,
        value: str,
        target: str | None = None,
        as_: str | None = None,
        say: str | None = None,
    ):
        move = moves.Adjust(what=moves.Change(value=value, amount="-5"), target=target)
        await self.act(interaction, move, as_, say)


async def test_a_game_cog_written_with_decorators_still_runs(table, monkeypatch):
    monkeypatch.setattr(app, "GAMES", (Commands,))
    await table.run("restart\nana: /make name:Kira")
    assert await table.complete("ana", "lose", "value", "") == ["hp"]
    assert "Ouch" in (await done(table, "ana: /lose value:hp as:Kira say:Ouch")).text
    assert "7/12" in await sheet(table, "ana")
