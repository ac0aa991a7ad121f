"""Enneazatton played at random."""

import re
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product

from bot.dice.outcomes import percent
from bot.engine import TURN
from bot.errors import Refusal
from bot.systems.enneazatton import SYSTEM
from bot.systems.enneazatton.attacks import Attack
from bot.systems.enneazatton.character import Build, Condition, Weapon
from bot.systems.enneazatton.clash import Defence
from bot.systems.enneazatton.defences import Defend
from bot.systems.enneazatton.odds import Odds, RollSkill
from bot.systems.enneazatton.plans import Plan
from bot.systems.enneazatton.sheet import EnneaSheet
from bot.systems.enneazatton.skills import ATTRIBUTES
from bot.systems.enneazatton.steps import Drink, Drop, Handle, Travel
from tests.kit.random_fights import Autoplayer
from tests.kit.rules_table import RulesTable
from tests.systems.enneazatton.tables import quality

PHRASES = ["breathe", "breathe to 5", "rest and attack", "attack", "sprint 12", "pick up"]


class Player(Autoplayer):
    system = SYSTEM

    def new_table(self, rng, seed):
        options = {
            "dice_needed": rng.choice([1, 2, 2, 3]),
            "ask_defence": rng.choice(["always", "on_hit"]),
            "defences": rng.choice(["strict", "even"]),
        }
        return RulesTable(SYSTEM, options=options, seed=seed)

    def sheet(self, rng, npc):
        weapons = [Weapon(name="Sword", damage=rng.randint(2, 5))]
        if rng.random() < 0.5:
            trio = tuple(rng.choices(list(ATTRIBUTES), k=3))
            weapons.append(Weapon(name="Knife", damage=rng.randint(1, 3), attributes=trio))
        weapons[0].reach = (1, 1, 2, 9)[weapons[0].damage - 2]
        build = Build(
            **{name.lower(): rng.randint(2, 5) for name in ATTRIBUTES.values()},
            hp=rng.randint(6, 14),
            weapons=weapons,
            shield=rng.choice([0, 0, 2, 4]),
            training={name: rng.randint(0, 2) for name in ("Weapons", "Dodge", "Shields")},
        )
        return EnneaSheet(build=build, condition=Condition())

    def play(self, table, prompt, rng):
        if prompt.kind == TURN and rng.random() < 0.4:
            name = table.fight.seat(prompt.seat).name
            with suppress(Refusal):
                return self._improvise(table, name, rng)
        if not prompt.choices:
            with suppress(Refusal):
                table.act(table.fight.seat(prompt.seat).name, Defend(how=rng.choice(list(Defence))))
            return None
        return super().play(table, prompt, rng)

    def _improvise(self, table, name, rng):
        anyone = rng.choice(table.fight.seats).name
        if rng.random() < 0.15:
            field = rng.choice(["HP", "Stamina", "Agi", "For", "Death dice"])
            return table.set(anyone, field, rng.randint(-1, 4))
        moves = [
            Attack(target=anyone, hand=rng.choice(["main", "off"])),
            Attack(target=anyone, secondary="yes"),
            Travel(pace=rng.choice(["walk", "jog", "sprint"]), metres=rng.choice([None, 9])),
            Handle(place=rng.choice(["belt", "container", "ground", "store"])),
            Handle(place="store", item=rng.choice(["Sword", "shield"])),
            RollSkill(name="Law"),
            Drop(item=rng.choice(["Sword", "shield", "torch"])),
            Drink(ml=rng.randint(1, 200)),
            Plan(steps=", ".join(rng.choices(PHRASES, k=3))),
        ]
        if table.fight.board:
            way = rng.choice([f"toward {anyone}", f"away from {anyone}", "to C3"])
            moves += [Plan(steps=f"{pace} {way}, attack anyone") for pace in ("walk", "sprint 9 m")]
        return table.act(name, rng.choice(moves))

    def check(self, table):
        clock = table.fight.state
        assert set(clock.fighters) == {seat.id for seat in table.fight.seats}
        for seat in table.fight.seats:
            sheet, own = seat.sheet, clock.fighters[seat.id]
            assert 0 <= sheet.condition.stamina <= sheet.rating("For") + sheet.rating("Wil")
            assert sheet.hp.current <= sheet.build.hp
            assert (sheet.condition.death_dice is not None) == sheet.down == (own.due is None)
            assert (own.death_roll is not None) == sheet.dying
            assert sheet.down or clock.second <= own.due <= own.shown
            self._check_picture(table.fight, seat)
        if table.fight.begun and (seats := table.fight.seats):
            self._check_odds(table, seats[len(table.history) % len(seats)])
        assert "spared" not in table.kinds

    def _check_picture(self, fight, seat):
        live, standing = SYSTEM.live_sheet(fight, seat), SYSTEM.standing(fight, seat)
        values, away = live.values(), _away(standing)
        assert standing.pools == live.pools()
        assert all(values[pool.label] == pool.current for pool in standing.pools)
        if not live.down:
            assert values["Shield"] == (0 if "shield" in away else live.build.shield)
            for weapon in live.build.weapons:
                assert live.describe_weapon(weapon).endswith(")") == (weapon.name in away)

    def _check_odds(self, table, seat):
        """Of the first weapon that the tracker leaves in hand, from the values that `/roll` has."""
        live = SYSTEM.live_sheet(table.fight, seat)
        away = _away(SYSTEM.standing(table.fight, seat))
        held = [weapon for weapon in live.build.weapons if weapon.name not in away]
        if live.down or not held:
            assert re.search("cannot attack|holds no weapon", table.ask(seat.name, Odds()))
            return
        ratings = tuple(live.values()[name] for name in held[0].attributes or ("Str", "Agi", "Ins"))
        chance = _chance(
            ratings, live.build.training["Weapons"], table.fight.options["dice_needed"]
        )
        assert f" {percent(chance)} of" in table.ask(seat.name, Odds(skill=held[0].name))


def _away(standing):
    return " ".join(note for note in standing.notes if note.startswith(("dropped", "stored")))


@cache
def _chance(ratings, points, needed):
    rolls = product(range(1, 7), repeat=3)
    return Fraction(sum(quality(faces, ratings, points) >= needed for faces in rolls), 216)
