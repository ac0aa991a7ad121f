"""`/sheet`."""

import discord
from discord.app_commands import Group

from bot.engine.commands import NPC
from bot.services import suggestions
from bot.services.characters import changing, ownership, sheets
from bot.services.encounter import roster
from bot.services.files import sheets as sheet_files
from bot.services.files.schemas import SHEET_LIMITS
from bot.services.panels import new_character, sheet_panel
from bot.services.party import undoing
from bot.services.play import lending
from bot.ui import files
from bot.ui.autocomplete import completer
from cogs.slash import AS, Option, Slash

OWN = Option("One of your characters", completer(suggestions.characters, roster.mine), "character")
OWN_OR_USUAL = Option(AS.description, OWN.complete, "character")
ANY_OR_USUAL = Option(AS.description, completer(suggestions.sheets), "character")
FIELD = Option("What to change", completer(suggestions.sheet_fields, using=("character",)))
DELETED = completer(suggestions.characters, ownership.deleted)

GROUP = Group(name="sheet", description="Your characters in this server")
Slash("create", "Make a character for any game. With no name, it opens a form", GROUP).writes(
    new_character.create,
    name="The name",
    system=Option("The game, if not this channel's", completer(suggestions.systems)),
    archetype=Option(
        "A ready character to start from",
        completer(new_character.suggest_archetypes, using=("system",)),
    ),
    values="Your own numbers, as name=value pairs",
    npc=NPC.help,
    adult="For a game that is for adults: confirm that this character is an adult",
)
Slash("show", "Show a sheet, with live values during a fight", GROUP).reads(
    sheet_panel.show, name=ANY_OR_USUAL, public="Show it to the channel"
)
Slash("list", "List your characters", GROUP).reads(sheets.list_sheets)
Slash("use", "Choose who you play in this channel or campaign", GROUP).writes(sheets.use, name=OWN)
Slash("set", "Change one value on a sheet", GROUP).writes(
    changing.set_field,
    field=FIELD,
    value="Its new value",
    name=ANY_OR_USUAL,
)
Slash("change", "Add to a value on a sheet, or take from it", GROUP).writes(
    changing.change,
    field=FIELD,
    amount="3 adds, -3 takes away. Dice work too: -1d6",
    name=ANY_OR_USUAL,
)
Slash("undo", "Take back the last edit of a sheet, gift or award", GROUP).writes(
    undoing.undo_last,
    name=Option("Whose, if not the one you last edited", ANY_OR_USUAL.complete, "character"),
)
Slash("rename", "Rename a character", GROUP).writes(
    ownership.rename,
    new_name=Option("The new name", name="name"),
    name=Option(AS.description, completer(suggestions.own_or_shared), "character"),
)
Slash("portrait", "Give a character a picture, for their sheet and posts", GROUP).calls(
    files.portrait,
    file="A PNG, JPEG, WebP or GIF",
    name=ANY_OR_USUAL,
    remove="Take the picture away",
)
Slash("transfer", "Offer a character to someone else", GROUP).writes(
    ownership.offer,
    receiver_id=Option(
        "Who may take it; yourself withdraws the offer", name="user", type=discord.User
    ),
    name=OWN_OR_USUAL,
)
Slash("lend", "Let someone else play a character for you", GROUP).writes(
    lending.lend,
    borrower_id=Option("Who plays them; yourself takes them back", name="user", type=discord.User),
    name=OWN_OR_USUAL,
)
Slash("accept", "Take, or decline, a character offered to you", GROUP).writes(
    ownership.accept,
    character=Option("Which offer", completer(suggestions.characters, roster.offers)),
    decline="Turn it down instead",
)
Slash("delete", "Delete a character; /sheet restore brings it back", GROUP).writes(
    ownership.delete, name=OWN
)
Slash("restore", "Bring back a deleted character", GROUP).writes(
    ownership.restore,
    character=Option("Which, if not the last you deleted", DELETED),
)
Slash("export", "Save a character as a file", GROUP).reads_in_worker(
    sheet_files.export_sheet, name=ANY_OR_USUAL
)
Slash("import", "Make a character from a JSON or TOML file", GROUP).imports(
    sheet_files.import_sheet,
    SHEET_LIMITS,
    file="From /sheet export, or typed by hand",
    name="Another name for the character",
    overwrite=Option("Overwrite your character of that name", name="replace"),
    adult=files.ADULT,
)
