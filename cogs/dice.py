"""`/roll`, `/odds`, `/macro`, `/rolls`, `/say`, and the menu that rolls a post's dice."""

import discord
from discord.app_commands import Group, Range, context_menu

from bot.services.panels import narrating
from bot.services.posts import voices
from bot.services.rolls import history, inline, macros, roll
from bot.ui import odds, readable
from bot.ui.autocomplete import completer
from bot.ui.client import Interaction
from bot.ui.responding import handle, run_read, run_write
from cogs.slash import AS, Option, Slash, anywhere

DICE = completer(macros.suggest_dice, using=("dice", "as"))
Page = Range[int, 1, 10_000]


@context_menu(name="Roll inline dice")
async def roll_post(interaction: Interaction, message: discord.Message) -> None:
    at = int(message.created_at.timestamp())
    post = inline.Post(message.id, message.author.id, at, message.content, message.jump_url)
    await run_write(interaction, inline.roll_post, post)


async def _rolls(
    interaction: Interaction,
    user: int | None = None,
    here: bool = False,
    page: Page = 1,
    number: Range[int, 1] | None = None,
    reveal: bool = False,
) -> None:
    channels = readable.in_cache(interaction)
    if reveal:
        await run_write(interaction, history.reveal, number)
    elif number is not None:
        await run_read(interaction, history.show, channels, number)
    else:
        await run_read(interaction, history.list_rolls, channels, user, here, page)


async def _say(
    interaction: Interaction, text: str | None = None, as_: str | None = None, to: str | None = None
) -> None:
    services = interaction.client.services
    await handle(interaction, lambda caller: narrating.say(services, caller, text, as_, to))


ROLL = Slash("roll", "Roll dice").writes(
    roll.roll,
    text=Option("Such as 1d20+5, 4d6kh3, 3d6 vs Agi or a macro. /help dice has more", DICE, "dice"),
    as_=AS,
    secret="Only you and the GM see the result, until it is revealed",
)
ODDS = Slash("odds", "The exact chances of a roll, with a chart").reads_in_worker(
    odds.answer,
    text=Option("Anything that /roll takes, such as 1d20+5 vs 15", DICE, "dice"),
    as_=AS,
)
ROLLS = Slash("rolls", "This server's rolls, even if their messages are gone").calls(
    _rolls,
    user=Option("Only theirs", type=discord.User),
    here="Only this channel's",
    page="Further back",
    number="One roll, by its number",
    reveal="Show that secret roll to the channel",
)
SAY = Slash("say", "Post in character, with dice rolled in place").calls(
    _say,
    text="Such as: I leap the gap [[1d20+3]]. Leave it out for a form with paragraphs",
    as_=Option("Who speaks. A GM may give any name", AS.complete, "as"),
    to=Option(
        "Whisper it to these characters, @users or the GM",
        completer(voices.suggest_hearers, commas=True),
    ),
)

MACRO = Group(name="macro", description="Saved rolls")
Slash("set", "Save a roll under a name", MACRO).writes(
    macros.save,
    name="Such as sword",
    text=Option("Such as 1d20+Power; 1d8+3", name="dice"),
    scope="Yours everywhere (the default), your character's, or as GM the campaign's",
    as_=AS,
)
Slash("list", "The macros that you can roll here", MACRO).reads(
    macros.list_macros, page=Option("Further down the list", type=Page), as_=AS
)
Slash("remove", "Remove a macro", MACRO).writes(
    macros.remove,
    name=Option("Which", completer(macros.suggest_names, using=("as",))),
    scope="Whose, if several have that name",
    as_=AS,
)

COMMANDS = (anywhere(MACRO), anywhere(ROLL), anywhere(ODDS), ROLLS, SAY, roll_post)
