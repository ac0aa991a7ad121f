"""Plays the game at random, through its buttons and its commands."""

from contextlib import suppress

from bot.errors import Refusal
from bot.systems.tactile import SYSTEM
from bot.systems.tactile.calls import AskForRoll, Threaten, Trade, Withdraw
from bot.systems.tactile.cards import Draw
from bot.systems.tactile.odds import Odds
from bot.systems.tactile.possessions import Item
from bot.systems.tactile.rolls import Roll
from bot.systems.tactile.sacrifice import Sacrifice
from bot.systems.tactile.sessions import Advance, SetChits
from bot.systems.tactile.sheet import Build, TactileSheet
from bot.systems.tactile.terms import Difficulty
from bot.systems.tactile.tokens import MODE, referee_tokens
from tests.kit.random_fights import Autoplayer
from tests.kit.rules_table import RulesTable


class Player(Autoplayer):
    system = SYSTEM

    def new_table(self, rng, seed):
        options = {"mode": rng.choice(MODE.choices), "approvals": rng.random() < 0.5}
        return RulesTable(SYSTEM, seed=seed, options=options)

    def sheet(self, rng, npc):
        build = Build(tokens=0 if npc else rng.randint(0, 5), chits=rng.randint(1, 6))
        sheet = TactileSheet(build=build)
        sheet.condition.possessions = rng.sample(["rope", "lamp", "coin"], rng.randint(0, 3))
        if npc and rng.random() < 0.5:
            sheet.set_hit("2d6 medium")
            sheet.set_threat("2d6 hard")
        return sheet

    def play(self, table, prompt, rng):
        typed = prompt.kind in ("next", "turn") and rng.random() < 0.7
        if table.fight.seats and (typed or rng.random() < 0.15):
            with suppress(Refusal):
                table.act(*self._command(table, prompt, rng))
                return
        if prompt.choices:
            super().play(table, prompt, rng)

    def _command(self, table, prompt, rng):
        someone, other = (rng.choice(table.fight.seats).name for _ in range(2))
        terms = {
            "dice": rng.randint(1, 4),
            "difficulty": rng.choice(list(Difficulty)),
            "needed": rng.choice([1, 1, 2]),
        }
        if prompt.kind == "turn":
            roll = Roll(**terms, tokens=rng.randint(0, 1), target=rng.choice([None, someone]))
            return table.fight.seat(prompt.seat).name, roll
        who = rng.choice(["all", someone])
        return rng.choice(
            [
                *[(None, Threaten(characters=who, **terms))] * 4,
                (None, Threaten(characters=who)),
                (None, AskForRoll(characters=who, target=rng.choice([None, other]), **terms)),
                (None, Trade(characters=someone, gain="map", give="coin", **terms)),
                (None, Draw(character=someone, cards=rng.randint(1, 3))),
                (None, SetChits(characters=someone, amount=rng.choice(["+1", "-1", "full"]))),
                (None, Advance(character=someone, note="climbing")),
                (None, Withdraw(characters=someone)),
                (someone, Item(names="rope", remove=rng.random() < 0.3)),
                (someone, Sacrifice()),
            ]
        )

    def check(self, table):
        fight = table.fight
        assert referee_tokens(fight) >= 0
        for seat in fight.seats:
            assert seat.sheet.tokens >= 0 and 0 <= seat.sheet.chits <= seat.sheet.build.chits
            if fight.state.is_dying(seat.id):
                assert seat.sheet.chits == 1
            live, shown = (
                SYSTEM.live_sheet(fight, seat),
                " ".join(SYSTEM.standing(fight, seat).values),
            )
            for pool in live.pools():
                assert str(pool) in shown and live.values()[pool.label] == pool.current
        assert "spared" not in table.kinds
        for prompt in fight.prompts:
            assert prompt.seat is None or not fight.seat(prompt.seat).sheet.dead
            if prompt.kind in ("asked", "threatened"):
                chance = prompt.text.rpartition("(")[2].removesuffix(" chance)")
                odds = table.ask(fight.seat(prompt.seat).name, Odds(tokens=0))
                assert f"No token: {chance}" in odds
