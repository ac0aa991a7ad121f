"""`/enferia`, `/strip`, `/grapple`, `/exhaust` and `/escape`, all age-restricted."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from discord import app_commands
from discord.app_commands import Range

from bot.engine import Suggestion
from bot.services import encounter as fights
from bot.services.call import Call
from bot.systems.enferia import SYSTEM, advice, dressing, moves
from bot.systems.enferia.garments import MAX_COST, MAX_SECURITY, Layer, Zone
from bot.systems.enferia.rolls import MAX_BOOST
from bot.systems.enferia.sheet import MAX_STAT, Stat
from bot.ui.autocomplete import Completer, completer
from bot.ui.client import Interaction
from cogs.game import NPC, SAY, GameCog, from_list, from_rules, takes_as, takes_as_and_say

T = TypeVar("T")

Rating = Range[int, 0, MAX_STAT]
Boost = Range[int, 0, MAX_BOOST]
Difficulty = Range[int, 1, moves.MAX_DIFFICULTY]

STAT = "Which stat to roll; your best if left out"
BOOST = "Energy to spend, hit or miss: +1 to the roll for each"
TARGET = "Who, if you have several opponents"
DIFFICULTY = "The GM's number, which a check must reach"
OUTFIT = "Garments, with commas between; robe+1 adds Extra Security"


def rolls(command: T) -> T:
    anyway = "Roll even if it cannot succeed"
    command = app_commands.describe(stat=STAT, boost=BOOST, anyway=anyway)(command)
    return takes_as_and_say(SYSTEM)(command)


def aims(command: T) -> T:
    command = app_commands.autocomplete(target=from_rules(SYSTEM, advice.opponents))(command)
    return app_commands.describe(target=TARGET)(command)


def aims_at_garment(attack: type[moves.Strip | moves.Damage]) -> Callable[[T], T]:
    def decorate(command: T) -> T:
        suggest = partial(advice.garments_in_reach, attack)
        complete = from_rules(SYSTEM, suggest, "target", "stat", "boost")
        command = app_commands.autocomplete(garment=complete)(command)
        return aims(app_commands.describe(garment="Which garment")(command))

    return decorate


def blocked_garments() -> Completer:
    """Unlike `from_rules`, it serves a GM who has no character."""

    async def source(call: Call) -> list[Suggestion]:
        here = await fights.here(call)
        return advice.blocked_garments(here.fight) if here.system is SYSTEM else []

    return completer(source)


class Commands(GameCog):
    system = SYSTEM
    group = app_commands.Group(
        name="enferia", description="Chronicles of Enferia, a duelling game for adults", nsfw=True
    )

    @app_commands.command(description="Attack a garment: the margin must reach its cost", nsfw=True)
    @aims_at_garment(moves.Strip)
    @rolls
    async def strip(
        self,
        interaction: Interaction,
        garment: str,
        target: str | None = None,
        stat: Stat | None = None,
        boost: Boost = 0,
        anyway: bool = False,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        strip = moves.Strip(garment=garment, target=target, stat=stat, boost=boost, anyway=anyway)
        await self.act(interaction, strip, as_, say)

    @app_commands.command(description="Take a hold: the margin is their penalty", nsfw=True)
    @aims
    @rolls
    async def grapple(
        self,
        interaction: Interaction,
        target: str | None = None,
        stat: Stat | None = None,
        boost: Boost = 0,
        anyway: bool = False,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        grapple = moves.Grapple(target=target, stat=stat, boost=boost, anyway=anyway)
        await self.act(interaction, grapple, as_, say)

    @app_commands.command(description="Attack Energy: they lose the margin", nsfw=True)
    @aims
    @rolls
    async def exhaust(
        self,
        interaction: Interaction,
        target: str | None = None,
        stat: Stat | None = None,
        boost: Boost = 0,
        anyway: bool = False,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        exhaust = moves.Exhaust(target=target, stat=stat, boost=boost, anyway=anyway)
        await self.act(interaction, exhaust, as_, say)

    @app_commands.command(description="Break a hold: the roll must reach its penalty", nsfw=True)
    @app_commands.describe(counter="Make the free Grapple if you break free (on by default)")
    @rolls
    async def escape(
        self,
        interaction: Interaction,
        stat: Stat | None = None,
        boost: Boost = 0,
        counter: bool = True,
        anyway: bool = False,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        escape = moves.Escape(stat=stat, boost=boost, counter=counter, anyway=anyway)
        await self.act(interaction, escape, as_, say)

    @group.command(name="create", description="Make an adult character, with 4 points of stats")
    @app_commands.describe(
        name="The name",
        body="Strength and speed",
        magic="Spells",
        cunning="Tricks and traps",
        adult="Needed: confirm that this character is an adult",
        outfit=OUTFIT,
        npc=NPC,
    )
    @app_commands.autocomplete(outfit=from_list(SYSTEM, *advice.catalogue(), commas=True))
    async def create_character(
        self,
        interaction: Interaction,
        name: str,
        body: Rating = 0,
        magic: Rating = 0,
        cunning: Rating = 0,
        adult: bool = False,
        outfit: str | None = None,
        npc: bool = False,
    ) -> None:
        creation = dressing.Create(
            body=body, magic=magic, cunning=cunning, adult=adult, outfit=outfit
        )
        await self.create(interaction, name, creation, npc)

    @group.command(description="Add garments to your outfit, paying for them in Energy")
    @app_commands.describe(
        garment=OUTFIT,
        cost="For a garment of your own, or to change one",
        covers="Its zones, with commas between",
        layer="Higher layers block lower ones; a loose garment blocks nothing",
        security="Layers of Extra Security, each at half the garment's cost",
    )
    @app_commands.autocomplete(
        garment=from_rules(SYSTEM, advice.garments_to_wear, "garment", commas=True),
        covers=from_list(SYSTEM, *Zone, commas=True),
    )
    @takes_as(SYSTEM)
    async def wear(
        self,
        interaction: Interaction,
        garment: str,
        cost: Range[int, 0, MAX_COST] | None = None,
        covers: str | None = None,
        layer: Layer | None = None,
        security: Range[int, 0, MAX_SECURITY] | None = None,
        as_: str | None = None,
    ) -> None:
        wear = dressing.Wear(
            garment=garment, cost=cost, covers=covers, layer=layer, security=security
        )
        await self.edit(interaction, wear, as_)

    @group.command(description="Drop garments from your outfit, for their Energy")
    @app_commands.describe(garment="Garments, with commas between, or all")
    @app_commands.autocomplete(garment=from_rules(SYSTEM, advice.garments_to_drop, commas=True))
    @takes_as(SYSTEM)
    async def unwear(self, interaction: Interaction, garment: str, as_: str | None = None) -> None:
        await self.edit(interaction, dressing.Unwear(garment=garment), as_)

    @group.command(description="Restore your Energy and your outfit, between duels")
    @takes_as(SYSTEM)
    async def rest(self, interaction: Interaction, as_: str | None = None) -> None:
        await self.edit(interaction, dressing.Rest(), as_)

    @group.command(description="Split a garment into two cheaper parts (the damaging variant)")
    @app_commands.describe(part="The cost of one part; half if left out")
    @aims_at_garment(moves.Damage)
    @rolls
    async def damage(
        self,
        interaction: Interaction,
        garment: str,
        target: str | None = None,
        stat: Stat | None = None,
        boost: Boost = 0,
        part: Range[int, 1, MAX_COST - 1] | None = None,
        anyway: bool = False,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        damage = moves.Damage(
            garment=garment, target=target, stat=stat, boost=boost, part=part, anyway=anyway
        )
        await self.act(interaction, damage, as_, say)

    @group.command(description="Defeat a target at 0 Energy in one attack (the finisher variant)")
    @aims
    @rolls
    async def finisher(
        self,
        interaction: Interaction,
        target: str | None = None,
        stat: Stat | None = None,
        boost: Boost = 0,
        anyway: bool = False,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        finisher = moves.Finisher(target=target, stat=stat, boost=boost, anyway=anyway)
        await self.act(interaction, finisher, as_, say)

    @group.command(description="Outside a duel: d6 + a stat, against the GM's number")
    @app_commands.describe(difficulty=DIFFICULTY)
    @rolls
    async def check(
        self,
        interaction: Interaction,
        stat: Stat | None = None,
        difficulty: Difficulty | None = None,
        boost: Boost = 0,
        anyway: bool = False,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        check = moves.Check(stat=stat, difficulty=difficulty, boost=boost, anyway=anyway)
        await self.act(interaction, check, as_, say)

    @group.command(description="Privately, the chance of each of your moves, or of a check")
    @app_commands.describe(stat=STAT, boost="One boost, in place of all", difficulty=DIFFICULTY)
    @aims_at_garment(moves.Strip)
    @takes_as(SYSTEM)
    async def odds(
        self,
        interaction: Interaction,
        garment: str | None = None,
        target: str | None = None,
        stat: Stat | None = None,
        boost: Boost | None = None,
        difficulty: Difficulty | None = None,
        as_: str | None = None,
    ) -> None:
        odds = advice.Odds(
            garment=garment, target=target, stat=stat, boost=boost, difficulty=difficulty
        )
        await self.ask(interaction, odds, as_)

    @group.command(description="GM: let the next attack on a garment ignore the layers over it")
    @app_commands.describe(garment="Which garment", target="Whose, if several wear one", say=SAY)
    @app_commands.autocomplete(garment=blocked_garments())
    async def waive(
        self,
        interaction: Interaction,
        garment: str,
        target: str | None = None,
        say: str | None = None,
    ) -> None:
        await self.act(interaction, moves.Waive(garment=garment, target=target), say=say)
