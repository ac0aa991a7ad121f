"""A game written to the first release's guide still runs."""

import inspect

import pytest

from bot import app
from bot.dice.source import SeededDice
from bot.engine import driver
from bot.engine.budget import Budget
from bot.engine.legal import legal_moves
from bot.engine.params import GuestsParam
from tests.kit.discord_table import open_table
from tests.kit.rules_table import RulesTable
from tests.released.coin_game import SYSTEM, Commands, Gambler


@pytest.fixture
async def coins(tmp_path, migrated_database, monkeypatch):
    monkeypatch.setattr(app, "GAMES", (*app.GAMES, Commands))
    async with open_table(tmp_path / "coins.db", template=migrated_database) as table:
        yield table


async def test_it_plays_by_command_button_and_queue(coins):
    out = await coins.run("""
        ana: /coins create name:Kira
        gm: /coins create name:Rook npc:true
        ana: /sheet set field:purse value:5
        gm: /encounter start system:coins
        ana: [Join]
        gm: /encounter add character:Rook hidden:true
        gm: [Begin]
        gm: /orders queue move:Toss at Kira
        dice 1 2
        ana: /coins toss
    """)
    assert "⛔" not in out.text
    assert "Coins 3/5" in out.last.public and "Coins 2/3" not in out.public
    assert "Only one side" in (await coins.run("dice 2\nana: [Toss at Rook]")).public
    await coins.run("gm: [End encounter]")
    assert "Coins 3/5" in (await coins.run("ana: /sheet show")).plain
    assert "Coins 3/5" in (await coins.run("ana: /sheet export\nana: /sheet show")).plain


def test_it_gets_legal_moves_and_the_driver_unasked():
    table = RulesTable(SYSTEM)
    table.join("Kira", Gambler(build={"purse": 9}))
    table.join("Rook", Gambler(), npc=True)
    table.begin()
    assert (table.legal("Kira"), table.legal("Rook")) == (["Toss at Rook", "Pass"], [])

    def first(fight, prompt):
        return legal_moves(SYSTEM, fight, fight.seat(prompt.seat))[0]

    # Rook lasts three tosses at most, and can take at most 4 of Kira's 9 meanwhile.
    assert driver.play_out(SYSTEM, table.fight, SeededDice(0), first).outcome.winner == "party"


@pytest.mark.parametrize(
    ("model", "start", "released"),
    [
        (Budget, 3, ["played", "attempts", "copied", "logged"]),
        (GuestsParam, 11, ["read", "type", "required", "guest", "suggest_all"]),
    ],
)
def test_arguments_keep_their_places(model, start, released):
    assert list(inspect.signature(model).parameters)[start:][: len(released)] == released
