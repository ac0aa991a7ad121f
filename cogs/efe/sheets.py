"""Making and growing a character."""

from bot.systems.efe import SYSTEM, edits, suggestions, tables
from bot.systems.efe.approvals import Propose
from bot.ui.autocomplete import Completer
from bot.ui.client import Interaction
from cogs.efe.options import (
    GROUP,
    EfeCog,
    Effect,
    Garments,
    GearKind,
    Rating,
    Theme,
    Trigger,
    filled,
    options,
)
from cogs.game import from_rules

RATINGS = {
    "power": "Strength",
    "speed": "Responses and movement",
    "health": "HP; at least 1",
    "defense": "Shields",
    "will": "SkP, for Responses",
    "magic": "SP, for spells",
}


def _written(noun: str) -> Completer:
    return from_rules(SYSTEM, suggestions.written(noun))


class SheetCommands(EfeCog):
    @GROUP.command(name="create", description="Make a character: 18 points, at most 6 in a Rating")
    @options(
        None,
        name="The name",
        garments="Casual if left out",
        level="1 to 25; more levels, more points",
        npc="An NPC, free of budgets",
        **RATINGS,
    )
    async def create_character(
        self,
        interaction: Interaction,
        name: str,
        power: int | None = None,
        speed: int | None = None,
        health: int | None = None,
        defense: int | None = None,
        will: int | None = None,
        magic: int | None = None,
        garments: Garments | None = None,
        level: int | None = None,
        npc: bool = False,
    ) -> None:
        await self.create(interaction, name, filled(edits.Create, locals()), npc)

    @GROUP.command(description="Gain a level, and spend its Rating points")
    @options(None, **dict.fromkeys(RATINGS, "Points to add"))
    async def levelup(
        self,
        interaction: Interaction,
        power: int = 0,
        speed: int = 0,
        health: int = 0,
        defense: int = 0,
        will: int = 0,
        magic: int = 0,
        as_: str | None = None,
    ) -> None:
        points = zip(tables.Rating, (power, speed, health, defense, will, magic), strict=True)
        await self.edit(interaction, edits.LevelUp(points=dict(points)), as_)

    @GROUP.command(description="Refill HP, Shield, SkP, SP and uses")
    @options()
    async def rest(self, interaction: Interaction, as_: str | None = None) -> None:
        await self.edit(interaction, edits.Rest(), as_)

    @GROUP.command(description="Write, change or equip a Feature")
    @options({"name": _written("Feature")}, equipped="Three at a time")
    async def feature(
        self,
        interaction: Interaction,
        name: str,
        text: str | None = None,
        trigger: Trigger | None = None,
        theme: Theme | None = None,
        cost: int | None = None,
        sustained: bool | None = None,
        rating: Rating | None = None,
        bonus: int | None = None,
        momentum: int | None = None,
        die: int | None = None,
        effect: Effect | None = None,
        source: str | None = None,
        status: str | None = None,
        rounds: int | None = None,
        uses: int | None = None,
        equipped: bool | None = None,
        remove: bool = False,
        as_: str | None = None,
    ) -> None:
        write = edits.WriteFeature(draft=filled(edits.Draft, locals()))
        await self.edit(
            interaction, edits.Remove(noun="Feature", name=name) if remove else write, as_
        )

    @GROUP.command(description="Write a Special, paid for with a Special Point")
    @options({"name": _written("Special")})
    async def special(
        self,
        interaction: Interaction,
        name: str,
        text: str | None = None,
        trigger: Trigger | None = None,
        rating: Rating | None = None,
        bonus: int | None = None,
        momentum: int | None = None,
        die: int | None = None,
        effect: Effect | None = None,
        source: str | None = None,
        status: str | None = None,
        rounds: int | None = None,
        gift: bool | None = None,
        remove: bool = False,
        as_: str | None = None,
    ) -> None:
        write = edits.WriteSpecial(draft=filled(edits.Draft, locals()))
        await self.edit(
            interaction, edits.Remove(noun="Special", name=name) if remove else write, as_
        )

    @GROUP.command(description="Write or change Gear")
    @options({"name": _written("Gear")}, kind="Reusable if left out")
    async def gear(
        self,
        interaction: Interaction,
        name: str,
        kind: GearKind | None = None,
        text: str | None = None,
        trigger: Trigger | None = None,
        theme: Theme | None = None,
        cost: int | None = None,
        rating: Rating | None = None,
        bonus: int | None = None,
        momentum: int | None = None,
        die: int | None = None,
        effect: Effect | None = None,
        source: str | None = None,
        status: str | None = None,
        rounds: int | None = None,
        uses: int | None = None,
        gift: bool | None = None,
        remove: bool = False,
        as_: str | None = None,
    ) -> None:
        write = edits.WriteGear(draft=filled(edits.Draft, locals()))
        await self.edit(interaction, edits.Remove(noun="Gear", name=name) if remove else write, as_)

    @GROUP.command(description="Claim a listed Threshold, or propose your own")
    @options({"name": _written("Threshold")}, text="For one of your own")
    async def threshold(
        self,
        interaction: Interaction,
        name: str,
        text: str | None = None,
        trigger: Trigger | None = None,
        cost: int | None = None,
        rating: Rating | None = None,
        bonus: int | None = None,
        momentum: int | None = None,
        die: int | None = None,
        effect: Effect | None = None,
        source: str | None = None,
        status: str | None = None,
        rounds: int | None = None,
        uses: int | None = None,
        remove: bool = False,
        as_: str | None = None,
    ) -> None:
        draft = filled(edits.Draft, locals())
        if remove:
            await self.edit(interaction, edits.Remove(noun="Threshold", name=name), as_)
        elif listed := draft.listed_threshold():
            await self.edit(interaction, edits.Claim(threshold=listed), as_)
        else:
            await self.act(interaction, Propose(draft=draft), as_)
