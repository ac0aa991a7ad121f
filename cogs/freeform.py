"""`/freeform`: the tracker for any other game."""

from discord import app_commands
from discord.app_commands import Range

from bot.systems.freeform import SYSTEM, moves, suggestions
from bot.systems.freeform.sheet import NewCharacter, Note
from bot.ui.client import Interaction
from cogs.game import NPC, GameCog, from_rules, takes_as, takes_as_and_say, targets

WHO = "Who, if not yourself; several with commas"


class Commands(GameCog):
    system = SYSTEM
    group = app_commands.Group(name="freeform", description="Track any other game")

    @group.command(name="create", description="Make a character from named numbers and pools")
    @app_commands.describe(name="The name", values="Such as hp=12/12 ac=15 init=2", npc=NPC)
    async def create_character(
        self, interaction: Interaction, name: str, values: str = "", npc: bool = False
    ) -> None:
        await self.create(interaction, name, NewCharacter(values=values), npc)

    @group.command(description="Change a number or pool, by an amount or by dice")
    @app_commands.describe(
        value="Which, such as hp", amount="-5, +1d8+2, -2d6+3 (takes 2d6+3) or =7", target=WHO
    )
    @app_commands.autocomplete(
        value=from_rules(SYSTEM, suggestions.values), target=targets(SYSTEM, commas=True)
    )
    @takes_as_and_say(SYSTEM)
    async def change(
        self,
        interaction: Interaction,
        value: str,
        amount: str,
        target: str | None = None,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        change = moves.Change(value=value, amount=amount)
        await self._adjust(interaction, change, target, as_, say)

    @group.command(description="Put an effect on someone, or take it off")
    @app_commands.describe(
        name="Such as Blessed",
        target=WHO,
        rounds="Ends when this many rounds have ended, counting this one",
        turns="Ends when its bearer has finished this many turns",
        remove="Take it off",
    )
    @app_commands.autocomplete(
        name=from_rules(SYSTEM, suggestions.effects), target=targets(SYSTEM, commas=True)
    )
    @takes_as_and_say(SYSTEM)
    async def effect(
        self,
        interaction: Interaction,
        name: str,
        target: str | None = None,
        rounds: Range[int, 1, 999] | None = None,
        turns: Range[int, 1, 999] | None = None,
        remove: bool = False,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        effect = moves.Affect(name=name, rounds=rounds, turns=turns, remove=remove)
        await self._adjust(interaction, effect, target, as_, say)

    @group.command(description="Add a note to your sheet, or remove one")
    @app_commands.describe(text="The note, or the start of the one to remove", remove="Remove it")
    @takes_as(SYSTEM)
    async def note(
        self, interaction: Interaction, text: str, remove: bool = False, as_: str | None = None
    ) -> None:
        await self.edit(interaction, Note(text=text, remove=remove), as_)

    async def _adjust(
        self,
        interaction: Interaction,
        what: moves.Change | moves.Affect,
        target: str | None,
        as_: str | None,
        say: str | None,
    ) -> None:
        ruling = moves.GmAdjust(what=what, target=target) if target else None
        await self.act(interaction, moves.Adjust(what=what, target=target), as_, say, ruling)
