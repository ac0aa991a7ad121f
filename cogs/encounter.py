"""`/encounter`."""

from typing import Literal

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.services import suggestions
from bot.services.play import answers, ending, gm, history, leaving, lobby, undo
from bot.ui import files
from bot.ui.autocomplete import completer
from bot.ui.client import Interaction
from bot.ui.responding import run_read, run_write
from cogs.game import takes_as_and_say

SEATS = completer(suggestions.seats)
SIDES = completer(suggestions.sides)
INITIATIVE = "A number to use instead of rolling, in games with initiative"


class Encounters(commands.Cog):
    encounter = app_commands.Group(name="encounter", description="The fight in this channel")

    @encounter.command(description="Open a lobby in this channel or thread")
    @app_commands.describe(
        system="The game; a campaign's by default",
        order="In games with rounds: by initiative, a side at a time, or as the GM says",
        exhibition="A practice fight that changes no sheet",
    )
    @app_commands.autocomplete(system=completer(suggestions.systems))
    async def start(
        self,
        interaction: Interaction,
        system: str | None = None,
        order: Literal["initiative", "sides", "gm"] | None = None,
        exhibition: bool = False,
    ) -> None:
        await run_write(interaction, lobby.start, system, order, exhibition)

    @encounter.command(description="Seat one of your characters")
    @app_commands.rename(as_="as")
    @app_commands.describe(as_="Which character", side="Whose side", initiative=INITIATIVE)
    @app_commands.autocomplete(as_=completer(suggestions.seatable, False), side=SIDES)
    async def join(
        self,
        interaction: Interaction,
        as_: str | None = None,
        side: str | None = None,
        initiative: Range[int, -999, 999] | None = None,
    ) -> None:
        await run_write(interaction, lobby.join, as_, side, initiative)

    @encounter.command(description="GM: seat NPC copies of one of your sheets")
    @app_commands.describe(
        character="The sheet to copy",
        count="How many",
        side="Whose side",
        hidden="Keep its numbers from the players",
        initiative=INITIATIVE,
    )
    @app_commands.autocomplete(character=completer(suggestions.seatable, True), side=SIDES)
    async def add(
        self,
        interaction: Interaction,
        character: str,
        count: Range[int, 1] = 1,
        side: str | None = None,
        hidden: bool = False,
        initiative: Range[int, -999, 999] | None = None,
    ) -> None:
        await run_write(interaction, lobby.add, character, count, side, hidden, initiative)

    @encounter.command(description="GM: set a rule option for this fight, in the lobby")
    @app_commands.describe(name="The option", value="Its value")
    @app_commands.autocomplete(
        name=completer(suggestions.option_names, False),
        value=completer(suggestions.option_values, False, using=("name",)),
    )
    async def option(self, interaction: Interaction, name: str, value: str) -> None:
        await run_write(interaction, lobby.set_option, name, value)

    @encounter.command(description="GM: begin the fight")
    async def begin(self, interaction: Interaction) -> None:
        await run_write(interaction, lobby.begin)

    @encounter.command(description="Show where things stand, and repost the open prompts")
    async def status(self, interaction: Interaction) -> None:
        await run_write(interaction, history.status)

    @encounter.command(name="pass", description="End your turn")
    @takes_as_and_say()
    async def pass_turn(
        self, interaction: Interaction, as_: str | None = None, say: str | None = None
    ) -> None:
        await run_write(interaction, answers.pass_turn, as_, say)

    @encounter.command(description="Answer a prompt, as its button would")
    @app_commands.describe(choice="The button's label")
    @app_commands.autocomplete(choice=completer(answers.suggest_answers, using=("as",)))
    @takes_as_and_say()
    async def answer(
        self, interaction: Interaction, choice: str, as_: str | None = None, say: str | None = None
    ) -> None:
        await run_write(interaction, answers.answer, choice, as_, say)

    @encounter.command(description="Take your character out of a fight, from any channel")
    @app_commands.rename(as_="as")
    @app_commands.describe(
        as_="Which character", write_back="False keeps your sheet as it was (not in a campaign)"
    )
    @app_commands.autocomplete(as_=completer(suggestions.leavers))
    async def leave(
        self, interaction: Interaction, as_: str | None = None, write_back: bool = True
    ) -> None:
        await run_write(interaction, leaving.leave, as_, write_back)

    @encounter.command(description="What has happened since your last move")
    async def recap(self, interaction: Interaction) -> None:
        await run_read(interaction, history.recap)

    @encounter.command(description="The whole fight, as a Markdown file")
    async def log(self, interaction: Interaction) -> None:
        await files.produce(interaction, history.show_log, room=files.upload_limit(interaction))

    @encounter.command(description="GM: take the default for whoever is awaited")
    @app_commands.describe(character="Only this one")
    @app_commands.autocomplete(character=SEATS)
    async def skip(self, interaction: Interaction, character: str | None = None) -> None:
        await run_write(interaction, gm.skip, character)

    @encounter.command(description="GM: give someone the turn")
    @app_commands.describe(character="One name, several with commas, or all for every player")
    @app_commands.autocomplete(character=completer(suggestions.seats, commas=True))
    async def turn(self, interaction: Interaction, character: str) -> None:
        await run_write(interaction, gm.give_turn, character)

    @encounter.command(description="GM: take someone out of the fight")
    @app_commands.describe(character="Who")
    @app_commands.autocomplete(character=SEATS)
    async def remove(self, interaction: Interaction, character: str) -> None:
        await run_write(interaction, gm.remove, character)

    @encounter.command(name="set", description="GM: change a value on a seat")
    @app_commands.describe(character="Whose", field="What to change", value="Its new value")
    @app_commands.autocomplete(
        character=SEATS, field=completer(suggestions.seat_fields, using=("character",))
    )
    async def override(
        self, interaction: Interaction, character: str, field: str, value: str
    ) -> None:
        await run_write(interaction, gm.override, character, field, value)

    @encounter.command(name="undo", description="GM: take back the last action")
    async def take_back(self, interaction: Interaction) -> None:
        await run_write(interaction, undo.undo)

    @encounter.command(description="GM: stop moves and deadlines")
    async def pause(self, interaction: Interaction) -> None:
        await run_write(interaction, gm.pause)

    @encounter.command(description="GM: go on after a pause")
    async def resume(self, interaction: Interaction) -> None:
        await run_write(interaction, gm.resume)

    @encounter.command(description="GM: end the fight and write wounds back to the sheets")
    async def end(self, interaction: Interaction) -> None:
        await run_write(interaction, ending.end)
