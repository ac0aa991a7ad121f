"""`/sheet`."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.services import suggestions
from bot.services.characters import ownership, sheets
from bot.services.files import sheets as sheet_files
from bot.services.files.schemas import SHEET_LIMITS
from bot.ui import files
from bot.ui.autocomplete import completer
from bot.ui.client import Interaction
from bot.ui.responding import run_read, run_write

WHICH = "Which character, if not your usual one"
OWN = completer(suggestions.own_characters)
OWN_OR_IN_CHARGE = completer(suggestions.sheets)


class Sheets(commands.Cog):
    sheet = app_commands.Group(name="sheet", description="Your characters in this server")

    @sheet.command(description="Show a sheet, with live values during a fight")
    @app_commands.describe(character=WHICH, public="Show it to the channel")
    @app_commands.autocomplete(character=OWN_OR_IN_CHARGE)
    async def show(
        self, interaction: Interaction, character: str | None = None, public: bool = False
    ) -> None:
        await run_read(interaction, sheets.show, character, public)

    @sheet.command(name="list", description="List your characters")
    async def list_sheets(self, interaction: Interaction) -> None:
        await run_read(interaction, sheets.list_sheets)

    @sheet.command(description="Choose who you play in this channel or campaign")
    @app_commands.describe(character="One of your characters")
    @app_commands.autocomplete(character=OWN)
    async def use(self, interaction: Interaction, character: str) -> None:
        await run_write(interaction, sheets.use, character)

    @sheet.command(name="set", description="Change one value on a sheet")
    @app_commands.describe(field="What to change", value="Its new value", character=WHICH)
    @app_commands.autocomplete(
        field=completer(suggestions.sheet_fields, using=("character",)), character=OWN_OR_IN_CHARGE
    )
    async def set_field(
        self, interaction: Interaction, field: str, value: str, character: str | None = None
    ) -> None:
        await run_write(interaction, sheets.set_field, field, value, character)

    @sheet.command(description="Rename a character")
    @app_commands.describe(name="The new name", character=WHICH)
    @app_commands.autocomplete(character=OWN)
    async def rename(
        self, interaction: Interaction, name: str, character: str | None = None
    ) -> None:
        await run_write(interaction, ownership.rename, name, character)

    @sheet.command(description="Offer a character to someone else")
    @app_commands.describe(user="Who may take it; yourself withdraws the offer", character=WHICH)
    @app_commands.autocomplete(character=OWN)
    async def transfer(
        self, interaction: Interaction, user: discord.User, character: str | None = None
    ) -> None:
        await run_write(interaction, ownership.offer, user.id, character)

    @sheet.command(description="Take, or decline, a character offered to you")
    @app_commands.describe(character="Which offer", decline="Turn it down instead")
    @app_commands.autocomplete(character=completer(suggestions.offered))
    async def accept(
        self, interaction: Interaction, character: str | None = None, decline: bool = False
    ) -> None:
        await run_write(interaction, ownership.accept, character, not decline)

    @sheet.command(description="Delete a character; /sheet restore brings it back")
    @app_commands.describe(character="One of your characters")
    @app_commands.autocomplete(character=OWN)
    async def delete(self, interaction: Interaction, character: str) -> None:
        await run_write(interaction, ownership.delete, character)

    @sheet.command(description="Bring back a deleted character")
    @app_commands.describe(character="Which, if not the last you deleted")
    @app_commands.autocomplete(character=completer(suggestions.deleted))
    async def restore(self, interaction: Interaction, character: str | None = None) -> None:
        await run_write(interaction, ownership.restore, character)

    @sheet.command(description="Save a character as a file")
    @app_commands.describe(character=WHICH)
    @app_commands.autocomplete(character=OWN_OR_IN_CHARGE)
    async def export(self, interaction: Interaction, character: str | None = None) -> None:
        await files.produce(interaction, sheet_files.export_sheet, name=character)

    @sheet.command(name="import", description="Make a character from a JSON or TOML file")
    @app_commands.describe(
        file="From /sheet export, or typed by hand",
        name="Another name for the character",
        replace="Overwrite your character of that name",
        adult=files.ADULT,
    )
    async def import_sheet(
        self,
        interaction: Interaction,
        file: discord.Attachment,
        name: str | None = None,
        replace: bool = False,
        adult: bool = False,
    ) -> None:
        await files.receive(
            interaction, file, SHEET_LIMITS, sheet_files.import_sheet, name, replace, adult
        )
