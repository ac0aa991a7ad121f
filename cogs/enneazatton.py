"""`/ennea`: Enneazatton."""

from typing import Literal

from discord import app_commands
from discord.app_commands import Choice

from bot.systems.enneazatton import SYSTEM, edits, steps, suggest
from bot.systems.enneazatton.attacks import Attack, Hand
from bot.systems.enneazatton.defences import Defend
from bot.systems.enneazatton.odds import Odds, RollSkill
from bot.systems.enneazatton.plans import ClearPlan, Plan, ShowPlan
from bot.systems.enneazatton.skills import ATTRIBUTES
from bot.systems.enneazatton.state import Defence
from bot.ui.client import Interaction
from cogs.game import NPC, GameCog, from_rules, takes_as, takes_as_and_say

DEFENCES = {how.split()[0].lower(): how for how in Defence}
HAND = "The off hand rolls at −1"
MODIFIER = "Added to all three attributes: +1 is easier, -1 harder"
WEAPON = "If not your main weapon"

skills = from_rules(SYSTEM, suggest.skills)
targets = from_rules(SYSTEM, suggest.targets)
weapons = from_rules(SYSTEM, suggest.weapons)


class Commands(GameCog):
    system = SYSTEM
    group = app_commands.Group(name="ennea", description="Enneazatton: 3d6, stamina and a clock")

    @group.command(name="create", description="Make an Enneazatton character")
    @app_commands.describe(
        name="The name",
        hp="Hit points; 10 if left out",
        npc=NPC,
        **{name.lower(): f"{short}: 1 to 6; 3 if left out" for short, name in ATTRIBUTES.items()},
    )
    async def create_character(
        self,
        interaction: Interaction,
        name: str,
        strength: int = 3,
        agility: int = 3,
        dexterity: int = 3,
        fortitude: int = 3,
        instinct: int = 3,
        logic: int = 3,
        empathy: int = 3,
        willpower: int = 3,
        hp: int = 10,
        npc: bool = False,
    ) -> None:
        creation = edits.Create(
            strength=strength,
            agility=agility,
            dexterity=dexterity,
            fortitude=fortitude,
            instinct=instinct,
            logic=logic,
            empathy=empathy,
            willpower=willpower,
            hp=hp,
        )
        await self.create(interaction, name, creation, npc)

    @group.command(description="Set your training in a skill, or add a skill of your own")
    @app_commands.describe(
        skill="A skill, or one of your weapons",
        points="0 to 15. Each lowers one die by 1, on every roll",
        attributes="For a new skill, or Weapons, Dodge or Shields: Str/Agi/Ins. none undoes it",
    )
    @app_commands.autocomplete(skill=from_rules(SYSTEM, suggest.trainable))
    @takes_as(SYSTEM)
    async def train(
        self,
        interaction: Interaction,
        skill: str,
        points: int,
        attributes: str | None = None,
        as_: str | None = None,
    ) -> None:
        training = edits.Train(skill=skill, points=points, attributes=attributes)
        await self.edit(interaction, training, as_)

    @group.command(description="Add, change or remove a weapon")
    @app_commands.describe(
        name="Such as Sword",
        damage="1 to 99; 0 removes the weapon",
        attributes="What it rolls, such as Dex/Agi/Ins, if not the same as your Weapons skill",
    )
    @app_commands.autocomplete(name=weapons)
    @takes_as(SYSTEM)
    async def weapon(
        self,
        interaction: Interaction,
        name: str,
        damage: int,
        attributes: str | None = None,
        as_: str | None = None,
    ) -> None:
        weapon = edits.SetWeapon(name=name, damage=damage, attributes=attributes)
        await self.edit(interaction, weapon, as_)

    @group.command(description="Carry a shield, so that you can Block")
    @app_commands.describe(value="The damage it stops for free; 0 is no shield")
    @takes_as(SYSTEM)
    async def shield(self, interaction: Interaction, value: int, as_: str | None = None) -> None:
        await self.edit(interaction, edits.SetShield(value=value), as_)

    @group.command(description="Roll a skill, in a fight or out of one")
    @app_commands.describe(name="A skill, or attributes such as Str/Agi/Ins", modifier=MODIFIER)
    @app_commands.autocomplete(name=skills)
    @takes_as_and_say(SYSTEM)
    async def skill(
        self,
        interaction: Interaction,
        name: str,
        modifier: int = 0,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        await self.act(interaction, RollSkill(name=name, modifier=modifier), as_, say)

    @group.command(description="Announce an attack: 3 seconds, 3 stamina")
    @app_commands.describe(
        target="Whom, if there is more than one opponent",
        weapon=WEAPON,
        hand=HAND,
        secondary="A second weapon: +1 second, 1 stamina. It can be added until the attack lands",
    )
    @app_commands.autocomplete(target=targets, weapon=weapons, secondary=weapons)
    @takes_as_and_say(SYSTEM)
    async def attack(
        self,
        interaction: Interaction,
        target: str | None = None,
        weapon: str | None = None,
        hand: Hand = "main",
        secondary: str | None = None,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        attack = Attack(target=target, weapon=weapon, hand=hand, secondary=secondary)
        await self.act(interaction, attack, as_, say)

    @group.command(description="Defend against an attack, as it lands or ahead of it")
    @app_commands.describe(
        how="Dodge, Parry and Block cost 3 stamina, paid at impact",
        against="Which attacker, if not the next",
        weapon="What to parry with, if not the first weapon that is free",
    )
    @app_commands.choices(how=[Choice(name=how.value, value=key) for key, how in DEFENCES.items()])
    @app_commands.autocomplete(against=from_rules(SYSTEM, suggest.attackers), weapon=weapons)
    @takes_as_and_say(SYSTEM)
    async def defend(
        self,
        interaction: Interaction,
        how: str,
        against: str | None = None,
        weapon: str | None = None,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        defence = Defend(how=DEFENCES[how], against=against, weapon=weapon)
        await self.act(interaction, defence, as_, say)

    @group.command(description="Breathe deep: 1 second, +2 stamina")
    @app_commands.describe(until="Keep breathing until your stamina reaches this")
    @takes_as_and_say(SYSTEM)
    async def breathe(
        self,
        interaction: Interaction,
        until: int | None = None,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        await self.act(interaction, steps.Breathe(until=until), as_, say)

    @group.command(description="Walk, jog or sprint")
    @app_commands.describe(
        pace="Each second: walk 2 m, +1 stamina; jog 4 m; sprint 1d6 + Agi m, −1 stamina",
        metres="Keep going until you have covered this, up to 100",
    )
    @takes_as_and_say(SYSTEM)
    async def move(
        self,
        interaction: Interaction,
        pace: steps.Pace,
        metres: int | None = None,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        await self.act(interaction, steps.Travel(pace=pace, metres=metres), as_, say)

    @group.command(description="Take out, pick up or store an item (+1 stamina), or drop one")
    @app_commands.describe(
        how="From a belt (1 s), container (6 − Dex s) or the ground (3 s); store (1 s); drop",
        name="The item",
    )
    @app_commands.autocomplete(name=from_rules(SYSTEM, suggest.items))
    @takes_as_and_say(SYSTEM)
    async def item(
        self,
        interaction: Interaction,
        how: Literal["belt", "container", "ground", "store", "drop"] = "belt",
        name: str | None = None,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        step = steps.Drop(item=name) if how == "drop" else steps.Handle(place=how, item=name)
        await self.act(interaction, step, as_, say)

    @group.command(description="Drink: 1 second for each 30 ml")
    @app_commands.describe(ml="How much, in millilitres")
    @takes_as_and_say(SYSTEM)
    async def drink(
        self, interaction: Interaction, ml: int, as_: str | None = None, say: str | None = None
    ) -> None:
        await self.act(interaction, steps.Drink(ml=ml), as_, say)

    @group.command(description="Leave several actions at once, on your turn or ahead of it")
    @app_commands.describe(
        steps="Such as: breathe, breathe, attack Ogre. clear drops your plan; nothing shows it"
    )
    @app_commands.autocomplete(steps=from_rules(SYSTEM, suggest.plan_steps, commas=True))
    @takes_as_and_say(SYSTEM)
    async def plan(
        self,
        interaction: Interaction,
        steps: str | None = None,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        if steps is None:
            await self.ask(interaction, ShowPlan(), as_)
        elif steps.strip().lower() in ("clear", "none", "cancel"):
            await self.act(interaction, ClearPlan(), as_, say)
        else:
            await self.act(interaction, Plan(steps=steps), as_, say)

    @group.command(description="Rest: regain HP and drained attributes")
    @app_commands.describe(days="How many days")
    @takes_as(SYSTEM)
    async def recover(self, interaction: Interaction, days: int, as_: str | None = None) -> None:
        await self.edit(interaction, edits.Recover(days=days), as_)

    @group.command(description="Your exact chances with an attack, a defence or a skill")
    @app_commands.describe(
        target="Whom you would attack",
        weapon=WEAPON,
        hand=HAND,
        skill="A skill, instead of an attack",
        modifier=MODIFIER,
    )
    @app_commands.autocomplete(target=targets, weapon=weapons, skill=skills)
    @takes_as(SYSTEM)
    async def odds(
        self,
        interaction: Interaction,
        target: str | None = None,
        weapon: str | None = None,
        hand: Hand = "main",
        skill: str | None = None,
        modifier: int = 0,
        as_: str | None = None,
    ) -> None:
        question = Odds(target=target, weapon=weapon, hand=hand, skill=skill, modifier=modifier)
        await self.ask(interaction, question, as_)
