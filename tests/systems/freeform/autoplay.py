"""Freeform, played at random."""

from bot.engine import EditContext
from bot.systems.freeform import SYSTEM, moves
from bot.systems.freeform.sheet import NewCharacter
from tests.kit.random_fights import Autoplayer
from tests.kit.rules_table import RulesTable


def sheet(values):
    return NewCharacter(values=values).make(EditContext({}))


class Player(Autoplayer):
    system = SYSTEM

    def new_table(self, rng, seed):
        return RulesTable(SYSTEM, seed=seed, order=rng.choice(SYSTEM.turn_orders))

    def sheet(self, rng, npc):
        hp, mana = rng.randint(8, 30), rng.randint(0, 9)
        damage = rng.choice(["", " damage=4"])
        return sheet(
            f"hp={hp}/{hp} mana={rng.randint(0, mana)}/{mana} init={rng.randint(-2, 5)}{damage}"
        )

    def play(self, table, prompt, rng):
        if prompt.seat is None or rng.random() < 0.4:
            return super().play(table, prompt, rng)
        if rng.random() < 0.6:
            what = moves.Change(value="hp", amount=rng.choice(["-1d8", "+1d4", "-2d6+1", "=3"]))
        else:
            length = {rng.choice(["rounds", "turns"]): rng.randint(1, 3)}
            what = moves.Affect(name=rng.choice(["Blessed", "Slowed"]), **length)
        target = rng.choice(table.fight.seats).name
        table.act(table.fight.seat(prompt.seat).name, moves.Adjust(what=what, target=target))

    def check(self, table):
        for seat in table.fight.seats:
            assert all(0 <= pool.current <= pool.maximum for pool in seat.sheet.pools())
            live, tracker = SYSTEM.live_sheet(table.fight, seat), SYSTEM.standing(table.fight, seat)
            values = live.values()
            assert tracker.pools == live.pools()
            assert all(values[pool.label] == pool.current for pool in tracker.pools)
            for name, number in map(str.split, tracker.values):
                assert name == "Initiative" or values[name] == int(number)
