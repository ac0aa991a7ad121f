"""Enneazatton played at random."""

from contextlib import suppress

from bot.engine import TURN
from bot.errors import Refusal
from bot.systems.enneazatton import SYSTEM
from bot.systems.enneazatton.attacks import Attack
from bot.systems.enneazatton.character import Build, Condition, Weapon
from bot.systems.enneazatton.clash import Defence
from bot.systems.enneazatton.defences import Defend
from bot.systems.enneazatton.plans import Plan
from bot.systems.enneazatton.sheet import EnneaSheet
from bot.systems.enneazatton.skills import ATTRIBUTES
from bot.systems.enneazatton.steps import Drink, Drop, Handle, Travel
from tests.kit.random_fights import Autoplayer
from tests.kit.rules_table import RulesTable

PHRASES = ["breathe", "breathe to 5", "rest and attack", "attack", "sprint 12", "pick up"]


class Player(Autoplayer):
    system = SYSTEM

    def new_table(self, rng, seed):
        options = {
            "dice_needed": rng.choice([1, 2, 2, 3]),
            "ask_defence": rng.choice(["always", "on_hit"]),
        }
        return RulesTable(SYSTEM, options=options, seed=seed)

    def sheet(self, rng, npc):
        weapons = [Weapon(name="Sword", damage=rng.randint(2, 5))]
        if rng.random() < 0.5:
            trio = tuple(rng.choices(list(ATTRIBUTES), k=3))
            weapons.append(Weapon(name="Knife", damage=rng.randint(1, 3), attributes=trio))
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
        # A hidden NPC's buttons ignore its stamina, so some of them may be refused.
        if prompt.seat is not None and table.fight.seat(prompt.seat).hidden:
            for choice in rng.sample(prompt.choices, len(prompt.choices)):
                with suppress(Refusal):
                    return table.choose(prompt, choice)
            assert prompt.optional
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
            Drop(item=rng.choice(["Sword", "shield", "torch"])),
            Drink(ml=rng.randint(1, 200)),
            Plan(steps=", ".join(rng.choices(PHRASES, k=3))),
        ]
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
