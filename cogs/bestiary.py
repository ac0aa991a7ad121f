"""`/bestiary`."""

from discord.app_commands import Group, Range

from bot.services import suggestions
from bot.services.bestiary import browsing, keeping
from bot.services.files import bestiary as beast_files
from bot.services.files import npc_files
from bot.ui import files
from bot.ui.autocomplete import completer
from cogs.slash import Option, Slash

BEAST = Option("An NPC of the bestiary", completer(suggestions.shared), "character")

GROUP = Group(name="bestiary", description="NPCs that a campaign's GMs share")
Slash("add", "GM: move one of your NPCs to the campaign's bestiary", GROUP).writes(
    keeping.add,
    character=Option("One of your sheets", completer(keeping.suggest_own)),
    name="Another name for it",
)
Slash("import", "GM: add NPCs from a spreadsheet or a file of monsters", GROUP).imports(
    beast_files.import_beasts,
    npc_files.LIMITS,
    file="CSV with a row for each NPC, or Fifth Edition monsters as JSON",
    existing="What to do with names that the bestiary has already (default: skip)",
    adult=files.ADULT,
)
Slash("list", "GM: list or search the bestiary", GROUP).reads(
    browsing.list_beasts,
    search="Words in a name or in the notes",
    page=Option("Which page", type=Range[int, 1, keeping.MAX_BEASTS // browsing.PAGE]),
)
Slash("show", "GM: show an NPC and its notes", GROUP).reads(browsing.show, name=BEAST)
Slash("notes", "GM: write an NPC's notes, in a form", GROUP).reads(browsing.open_notes, name=BEAST)
Slash("remove", "GM: take an NPC out; /bestiary restore brings it back", GROUP).writes(
    keeping.remove, name=BEAST
)
Slash("restore", "GM: bring back a removed NPC", GROUP).writes(
    keeping.restore,
    name=Option("Which, if not the last removed", completer(keeping.suggest_removed), "character"),
)
