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
        hp = rng.choice([f"{hp}/{hp}", f"2d6+{hp}"])
        init = rng.choice([rng.randint(-2, 5), "1d10", "2d6+ac"])
        return sheet(f"hp={hp} mana={rng.randint(0, mana)}/{mana} ac=12 init={init}{damage}")

    def play(self, table, prompt, rng):
        if prompt.seat is None or rng.random() < 0.4:
            return super().play(table, prompt, rng)
        if rng.random() < 0.6:
            what = moves.Change(value="hp", amount=rng.choice(["-1d8", "+1d4", "-2d6+1", "=3"]))
        else:
            length = {rng.choice(["rounds", "turns"]): rng.randint(1, 3)}
            if rng.random() < 0.6:
                whose = rng.choice(["", "their", rng.choice(table.fight.seats).name])
                length = {"until": f"{rng.choice(['start', 'end'])} {whose}"}
            changes = rng.choice([None, "ac+5", "ac-2 hp+4", "hp-3 mana+1"])
            what = moves.Affect(name=rng.choice(["Blessed", "Slowed"]), changes=changes, **length)
        target = rng.choice(table.fight.seats).name
        table.act(table.fight.seat(prompt.seat).name, moves.Adjust(what=what, target=target))

    def check(self, table):
        for seat in table.fight.seats:
            assert all(0 <= pool.current <= pool.maximum for pool in seat.sheet.pools())
            live, tracker = SYSTEM.live_sheet(table.fight, seat), SYSTEM.standing(table.fight, seat)
            values, effects = live.values(), seat.sheet.condition.effects
            assert values["ac"] == seat.sheet.build.numbers["ac"] + sum(
                effect.changes.get("ac", 0) for effect in effects
            )
            assert not (seat.npc and seat.sheet.pool_dice())
            now = table.fight.state.rounds.number
            assert all(e.until.round in (now, now + 1) for e in effects if e.until)
            assert tracker.pools == live.pools()
            assert all(values[pool.label] == pool.current for pool in tracker.pools)
            for name, number in map(str.split, tracker.values):
                assert name == "Initiative" or "d" in number or values[name] == int(number)
