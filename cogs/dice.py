"""`/roll`, `/odds`, `/macro`, `/rolls`, `/say`, and the menu that rolls a post's dice."""

import discord
from discord import app_commands
from discord.app_commands import AppCommandContext, AppInstallationType, Range
from discord.ext import commands

from bot.services.rolls import history as roll_history
from bot.services.rolls import inline, macros, roll
from bot.ui import files, odds, readable
from bot.ui.autocomplete import completer
from bot.ui.client import Interaction
from bot.ui.responding import run_read, run_write
from cogs.game import takes_as

ANY_CONTEXT = {"guilds": True, "dms": True, "private_channels": True}
ANY_INSTALL = {"guilds": True, "users": True}
DICE = completer(macros.suggest_dice, using=("dice", "as"))
MACRO = completer(macros.suggest_names, using=("as",))
Page = Range[int, 1, 10_000]


@app_commands.context_menu(name="Roll inline dice")
async def roll_post(interaction: Interaction, message: discord.Message) -> None:
    at = int(message.created_at.timestamp())
    post = inline.Post(message.id, message.author.id, at, message.content, message.jump_url)
    await run_write(interaction, inline.roll_post, post)


class Dice(commands.Cog):
    macro = app_commands.Group(
        name="macro",
        description="Saved rolls",
        allowed_contexts=AppCommandContext(guild=True, dm_channel=True, private_channel=True),
        allowed_installs=AppInstallationType(guild=True, user=True),
    )

    def __init__(self) -> None:
        # A menu cannot be declared in a cog's body, but the cog adds whatever is in this list.
        self.__cog_app_commands__.append(roll_post)  # type: ignore[arg-type]

    @app_commands.command(description="Roll dice")
    @app_commands.describe(
        dice="Such as 1d20+5, 4d6kh3, 3d6 vs Agi or a macro. /help dice has more",
        secret="Only you and the GM see the result, until it is revealed",
    )
    @app_commands.autocomplete(dice=DICE)
    @app_commands.allowed_contexts(**ANY_CONTEXT)
    @app_commands.allowed_installs(**ANY_INSTALL)
    @takes_as()
    async def roll(
        self, interaction: Interaction, dice: str, as_: str | None = None, secret: bool = False
    ) -> None:
        await run_write(interaction, roll.roll, dice, as_, secret)

    @app_commands.command(name="odds", description="The exact chances of a roll, with a chart")
    @app_commands.describe(dice="Anything that /roll takes, such as 1d20+5 vs 15")
    @app_commands.autocomplete(dice=DICE)
    @app_commands.allowed_contexts(**ANY_CONTEXT)
    @app_commands.allowed_installs(**ANY_INSTALL)
    @takes_as()
    async def show_odds(self, interaction: Interaction, dice: str, as_: str | None = None) -> None:
        await files.produce(interaction, odds.answer, text=dice, as_=as_)

    @app_commands.command(description="This server's rolls, even if their messages are gone")
    @app_commands.describe(
        user="Only theirs",
        here="Only this channel's",
        page="Further back",
        number="One roll, by its number",
        reveal="Show that secret roll to the channel",
    )
    async def rolls(
        self,
        interaction: Interaction,
        user: discord.User | None = None,
        here: bool = False,
        page: Page = 1,
        number: Range[int, 1] | None = None,
        reveal: bool = False,
    ) -> None:
        channels = readable.in_cache(interaction)
        if reveal:
            await run_write(interaction, roll_history.reveal, number)
        elif number is not None:
            await run_read(interaction, roll_history.show, channels, number)
        else:
            whose = user.id if user else None
            await run_read(interaction, roll_history.list_rolls, channels, whose, here, page)

    @app_commands.command(description="Post in character, with dice rolled in place")
    @app_commands.describe(text="Such as: I leap the gap [[1d20+3]] and draw my sword")
    @takes_as()
    async def say(self, interaction: Interaction, text: str, as_: str | None = None) -> None:
        await run_write(interaction, inline.say, text, as_)

    @macro.command(name="set", description="Save a roll under a name")
    @app_commands.describe(
        name="Such as sword",
        dice="Such as 1d20+Power; 1d8+3",
        scope="Yours everywhere (the default), your character's, or as GM the campaign's",
    )
    @takes_as()
    async def set_macro(
        self,
        interaction: Interaction,
        name: str,
        dice: str,
        scope: macros.Scope | None = None,
        as_: str | None = None,
    ) -> None:
        await run_write(interaction, macros.save, name, dice, scope, as_)

    @macro.command(name="list", description="The macros that you can roll here")
    @app_commands.describe(page="Further down the list")
    @takes_as()
    async def list_macros(
        self, interaction: Interaction, page: Page = 1, as_: str | None = None
    ) -> None:
        await run_read(interaction, macros.list_macros, page, as_)

    @macro.command(name="remove", description="Remove a macro")
    @app_commands.describe(name="Which", scope="Whose, if several have that name")
    @app_commands.autocomplete(name=MACRO)
    @takes_as()
    async def remove_macro(
        self,
        interaction: Interaction,
        name: str,
        scope: macros.Scope | None = None,
        as_: str | None = None,
    ) -> None:
        await run_write(interaction, macros.remove, name, scope, as_)
